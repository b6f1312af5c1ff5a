"""The Python API."""

import gc
import subprocess
import sys

import pytest
from PIL import Image

from n88py import BasicError, Machine
from tests.open_machine import OpenMachine


def test_a_machine_is_suspended_inside_input_and_resumed():
    machine = Machine()
    machine.execute('10 PRINT "HI":INPUT "NAME,AGE";N$,A:PRINT N$;A+1')
    assert machine.run() == "waiting"
    machine.type("AN")
    assert machine.run(seconds=1) == "waiting"
    assert machine.evaluate("1+1") == 2
    machine.type("N,41\n")
    assert machine.run() == "ended"
    assert machine.text() == "HI\nNAME,AGE? ANN,41\nANN 42"


def test_a_machine_is_suspended_inside_a_loop_and_resumed(back_end):
    machine = back_end(OpenMachine())
    machine.execute("10 FOR I=1 TO 30000:S#=S#+I:NEXT:PRINT S#+K")
    assert machine.run(seconds=0.01) == "paused"
    assert 1 < machine.evaluate("I") < 30000
    machine.execute("K=1000")
    assert machine.run() == "ended"
    assert machine.text() == f" {30000 * 30001 // 2 + 1000}"


def test_a_statement_is_not_begun_again_after_waiting_for_a_key():
    machine = Machine()
    machine.execute('10 PRINT "A";INPUT$(2);"B"')
    machine.run()
    machine.type("x")
    machine.run()
    machine.type("y")
    machine.run()
    assert machine.text() == "AxyB"


def test_a_suspended_statement_starts_again_if_its_array_has_gone():
    machine = Machine()
    machine.execute("10 DIM A$(20):LINE INPUT A$(15)")
    machine.run()
    machine.execute("ERASE A$")
    machine.type("x\n")
    with pytest.raises(BasicError, match="Subscript out of range in 10"):
        machine.run()


def test_a_finished_program_starts_again():
    machine = Machine()
    machine.execute("10 N=N+1:PRINT N:END\n20 PRINT 2")
    assert [machine.run(), machine.run()] == ["ended", "ended"]
    assert machine.text() == " 1\n 1"


def test_an_error_has_its_number_message_and_line():
    machine = Machine()
    machine.execute("10 a=1:print b(11)")
    with pytest.raises(BasicError, match=r"^Subscript out of range in 10\nB!") as caught:
        machine.run()
    error = caught.value
    assert (error.number, error.message, error.line) == (9, "Subscript out of range", 10)
    assert error.source[error.column :] == "B(11)"


def test_evaluate_gives_python_values_and_no_handler_takes_its_errors():
    machine = Machine()
    machine.execute("10 ON ERROR GOTO 20:END\n20 RESUME NEXT\nRUN")
    values = [machine.evaluate(text) for text in ("7\\2", "1/4", '"猫"+"ｶ"')]
    assert values == [3, 0.25, "猫ｶ"]
    for text in ("SQR(-1)", "1+", "1:END", '"€"'):
        with pytest.raises(BasicError):
            machine.evaluate(text)


def test_two_machines_share_nothing():
    first, second = Machine(), Machine()
    first.execute('DEFINT A:A=5:X=RND:PSET(1,1):PRINT "ONE"')
    assert [second.evaluate(text) for text in ("A", "POINT(1,1)", "RND")] == [
        0,
        0,
        first.evaluate("X"),
    ]
    assert second.text() == ""


def test_a_failed_load_leaves_the_program_alone(tmp_path):
    machine = Machine()
    machine.execute("10 PRINT 1")
    with pytest.raises(BasicError, match="File not found"):
        machine.load(tmp_path / "MISSING.BAS")
    machine.run()
    assert machine.text() == " 1"


def test_a_file_chooses_the_model_unless_the_caller_has(tmp_path):
    (tmp_path / "OLD.BAS").write_text("10 ' {8801}\n")
    (tmp_path / "NEW.BAS").write_text("10 END\n")
    free, fixed, models = OpenMachine(), OpenMachine("pc98"), []
    for machine, name in ((free, "OLD.BAS"), (free, "NEW.BAS"), (fixed, "OLD.BAS")):
        machine.load(tmp_path / name)
        models.append(machine.pc.model.name)
    assert models == ["pc88", "pc98", "pc98"]


def test_the_screenshot_and_the_notebook_show_the_screen(tmp_path):
    machine = Machine()
    machine.execute("PSET(300,200),2")
    machine.screenshot(tmp_path / "s.png")
    with Image.open(tmp_path / "s.png") as picture:
        assert (picture.size, picture.getpixel((300, 200))) == ((640, 400), (255, 0, 0))
    assert machine._repr_png_() == (tmp_path / "s.png").read_bytes()


def test_a_program_of_9000_lines(run):
    lines = [f"{n} IF N>9999 THEN GOSUB 1" if n % 9 else f"{n} N=N+1" for n in range(1, 9001)]
    assert run("\n".join([*lines, "9001 PRINT N"])).text() == " 1000"


@pytest.mark.parametrize(
    "expression",
    ["1#" + "+A" * 120, "(" * 120 + "1" + ")" * 120, "1" + "*A^0" * 60, "-" * 240 + "1"],
)
def test_the_longest_expressions_work(back_end, expression):
    assert back_end(OpenMachine()).evaluate(expression) == 1


def test_deeper_ones_are_a_basic_error():
    with pytest.raises(BasicError, match="Out of memory"):
        Machine().evaluate("-" * 990 + "A")


def test_editing_and_running_leaves_memory_flat():
    machine = Machine()

    def rounds(numbers):
        for n in numbers:
            machine.execute(f"10 DIM A{n}(99):FOR I{n}=1 TO 3:B{n}$=STR$({n % 9}):NEXT\nRUN")
        gc.collect()
        return len(gc.get_objects())

    early, late = rounds(range(110)), rounds(range(110, 250))  # UNDO keeps 100 edits.
    assert late - early < 50


def test_a_short_text_program_loads_no_heavy_library():
    script = (
        "import sys, n88py; n88py.Machine().execute('FOR I=1 TO 99:PRINT I:NEXT');"
        "print({'llvmlite', 'numpy', 'pygame', 'PIL'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_looking_at_a_paused_program_does_not_change_its_pace():
    machine = Machine()
    machine.execute("10 WAIT &HA0,&H20,&H20:WAIT &HA0,&H20:N=N+1:GOTO 10")
    for _ in range(100):
        machine.run(0.1)
        frames = machine.evaluate("N")
    assert frames == pytest.approx(564.2, abs=1)


def test_wrong_arguments(tmp_path):
    with pytest.raises(BasicError, match="File not found"):
        Machine(drives={2: tmp_path / "absent"})
    for seconds in (-1, float("inf"), float("nan")):
        with pytest.raises(ValueError, match="seconds must"):
            Machine().run(seconds)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("NOT " * 199 + "A", -1),
        ("-" * 900 + "(A+1)", 1),
        ("B(" + "0," * 199 + "0)", 0),
        ("C(" * 200 + "0" + ")" * 200, 0),
        ("(" * 400 + "1" + ")" * 400, 1),
        ("ABS(" * 150 + "A-1" + ")" * 150, 1),
    ],
    ids=["NOT", "minus", "subscripts", "elements", "brackets", "calls"],
)
def test_deep_nesting_works_or_is_a_basic_error(boot, back_end, expression, value):
    machine = back_end(boot())
    try:
        machine.execute(f"R={expression}")
    except BasicError as error:
        assert error.message == "Out of memory"
    else:
        assert machine.evaluate("R") == value


def test_devices_work_without_llvmlite(tmp_path):
    """Their fields are then plain attributes."""
    script = (
        "import sys; sys.modules['llvmlite'] = None; import n88py; m = n88py.Machine();"
        "m.execute(sys.argv[1]); print(m.text())"
    )
    line = (
        'OPEN "R" AS #1:FIELD #1,2 AS A$:FOR I=1 TO 300:LSET A$=MKI$(I):PUT #1:NEXT:GET #1,7:'
        "LINE(0,0)-(9,9),5:POKE 9000,3:LOCATE 2,0:PRINT CVI(A$);POINT(4,4);PEEK(9000)"
    )
    output = subprocess.check_output([sys.executable, "-c", script, line], text=True, cwd=tmp_path)
    assert output == "   7  5  3\n"


def test_execute_takes_the_commands_of_the_prompt():
    machine = Machine()
    machine.execute("10 A=1\n20 A=2\nCHECK\nBREAK 20")
    assert machine.text() == "No faults"
    machine.run()
    assert machine["A"] == 1
