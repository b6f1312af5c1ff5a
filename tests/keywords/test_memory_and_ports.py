"""PEEK, POKE, VARPTR, BLOAD, BSAVE, INP, OUT, WAIT and the mouse."""

from functools import partial

import pytest

from n88py import BasicError
from n88py.hardware.host import Host

pytestmark = pytest.mark.long("native")


def values(machine, expressions):
    return [machine.evaluate(expression) for expression in expressions.split()]


def test_planes_are_views_of_the_picture(run):
    m = run(
        "COLOR ,,,,2:PSET(9,1),10\nDEF SEG=&HA800:POKE 81,&HC0:POKE &H8000+81,&H41\n"
        "DEF SEG=&HB800:POKE 81,1:DEF SEG=&HE000"
    )
    assert values(m, "POINT(8,1) POINT(9,1) POINT(15,1) PEEK(81)") == [1, 11, 6, 0x40]


def test_memory_shows_the_active_bank(run):
    m = run("DEF SEG=&HA800:OUT &HA6,1:POKE 0,128:OUT &HA4,1")
    assert m.pc.graphics.displayed()[0] == 1
    m.execute("SCREEN 3,0,0,1")
    assert values(m, "PEEK(0) POINT(0,0)") == [0, 0]


def test_text_memory(run):
    m = run('PRINT "A":DEF SEG=&HA000:POKE 160+2,66:DEF SEG=&HA1FF')
    assert m.text().split() == ["A", "B"]
    assert m.evaluate("PEEK(16)") == 0xE1


def test_the_pc88_has_its_text_and_a_switched_plane_at_the_top_of_memory(run):
    m = run("POKE &HF3C8+121,66:POKE &HC000,9:OUT &H5D,0:POKE &HC000,128:OUT &H5F,0", model="pc88")
    assert m.text().splitlines()[1] == " B"
    assert values(m, "POINT(0,0) PEEK(&HC000)") == [2, 9]


def test_segments_overlap(run):
    m = run("DEF SEG=SEGPTR(2):POKE 17,5:DEF SEG=SEGPTR(2)+1")
    assert m.evaluate("PEEK(1)") == 5


@pytest.mark.parametrize("model", ["pc98", "pc88"])
def test_varptr_shows_variables_in_the_original_format(run, model):
    m = run("A%=258:B=1:P=VARPTR(A%):Q=VARPTR(B):POKE P+1,2:POKE Q+3,&H83", model=model)
    assert values(m, "PEEK(P) A% B PEEK(Q+2)") == [2, 514, 4, 0]


def test_varptr_of_a_string_is_its_descriptor(run):
    m = run('A$="CAT":P=VARPTR(A$):T=PEEK(P+1)+256*PEEK(P+2):POKE T,66', model="pc88")
    assert values(m, 'PEEK(P) PEEK(T+2) A$="BAT"') == [3, ord("T"), -1]


def test_large_arrays_each_lie_within_a_segment(run):
    m = run(
        "DIM A%(30000),B%(30000):A%(30000)=1:B%(30000)=2\n"
        "DEF SEG=VARPTR(A%(0),1):X=PEEK(VARPTR(A%(30000)))\n"
        "DEF SEG=VARPTR(B%(0),1):Y=PEEK(VARPTR(B%(0))+60000)"
    )
    assert values(m, "X Y") == [1, 2]


def test_an_array_of_a_new_size_gets_a_new_address(run):
    m = run("FOR I=1 TO 40:DIM A%(9000+I):P=VARPTR(A%(9000+I)):DEF SEG=VARPTR(A%(0),1)\n"
            "POKE P,I:S=S+A%(9000+I):ERASE A%:NEXT:POKE P,1")  # fmt: skip
    assert m.evaluate("S") == 40 * 41 / 2


def test_a_plane_is_saved_as_bare_bytes_and_loads_into_another(run, tmp_path):
    m = run('PSET(1,399),1:DEF SEG=&HA800:BSAVE "P.BIN",0,&H8000:DEF SEG=&HB800:BLOAD "P.BIN"')
    assert (tmp_path / "P.BIN").read_bytes() == bytes(399 * 80) + b"\x40" + bytes(847)
    assert m.evaluate("POINT(1,399)") == 5


@pytest.mark.parametrize("model", ["pc98", "pc88"])
def test_bload_remembers_the_address_unless_given_one(run, model):
    m = run(
        'POKE &HD000,7:BSAVE "M.BIN",&HD000,1:POKE &HD000,0:BLOAD "M.BIN":BLOAD "M.BIN",&HD001',
        model=model,
    )
    assert values(m, "PEEK(&HD000) PEEK(&HD001) PEEK(&HD002)") == [7, 7, 0]


def test_bytes_that_look_like_a_header_survive(run):
    m = run('POKE 2,1:POKE 4,9:BSAVE "M.BIN",0,5:BLOAD "M.BIN",16')
    assert values(m, "PEEK(16) PEEK(18) PEEK(20)") == [0, 1, 9]


def test_bload_into_an_array(run, tmp_path):
    (tmp_path / "A.BIN").write_bytes(b"\x01\x02\xff\xff")
    m = run('DIM A%(3):DEF SEG=VARPTR(A%(0),1):BLOAD "A.BIN",VARPTR(A%(1),0):BLOAD "@exst*v2"')
    assert values(m, "A%(0) A%(1) A%(2) A%(3)") == [0, 513, -1, 0]


@pytest.mark.parametrize(("model", "port"), [("pc98", "&HE9"), ("pc88", "9")])
def test_a_held_key_reads_0(run, model, port):
    m = run(f"A=INP({port})", model=model)
    m.pc.keyboard.press("SPACE")
    assert values(m, f"A INP({port})") == [255, 191]


def test_the_bios_key_table(run):
    m = run("DEF SEG=0")
    m.pc.keyboard.press("SPACE")
    assert values(m, "PEEK(&H530) PEEK(&H52A) INP(&H41)") == [16, 0, 0x34]


def test_wait_for_a_key_can_be_paused_and_then_ends(run):
    m = run('WAIT &HE9,64,64:PRINT "GO"', seconds=1)
    assert "GO" not in m.text()
    m.pc.keyboard.press("SPACE")
    m.run(seconds=1)
    assert "GO" in m.text()


@pytest.mark.parametrize(
    ("frame", "model"),
    [
        ("WAIT &HA0,&H20,&H20:WAIT &HA0,&H20", "pc98"),
        ("WAIT &H60,32:WAIT &H60,32,32", "pc98"),
        ("WAIT &H40,32,32:WAIT &H40,32", "pc88"),
        ("WHILE INP(&H60) AND 32:WEND:WHILE (INP(&H60) AND 32)=0:WEND", "pc98"),
    ],
)
def test_sync_comes_56_times_a_second(run, frame, model):
    m = run(f"10 {frame}\n20 N=N+1:GOTO 10", seconds=2, model=model)
    assert m.evaluate("N") == pytest.approx(2 * 56.42, abs=2)


def test_the_user_is_told_once_of_memory_that_is_not_the_original(run):
    class Listener(Host):
        def notify(self, message):
            told.append(message)

    told = []
    m = run("DEF SEG=&HF800:A=PEEK(0)+PEEK(1):DEF SEG=0:POKE &H500,1:POKE &H501,1", host=Listener())
    assert m.evaluate("A") == 510
    assert ["ROM" in told[0], "work area" in told[1], len(told)] == [True, True, 2]


def test_the_mouse_reports_positions_and_counts_clicks(run):
    m = run("MOUSE 0:MOUSE 1,10,10,1")
    mouse = m.pc.mouse
    mouse.move(30, 40)
    mouse.button(2, True)
    mouse.move(50, 60)
    mouse.button(2, False)
    mouse.button(2, True)
    mouse.button(1, True)
    mouse.move(70, 80)
    assert mouse.visible
    assert [m.evaluate(f"MOUSE({i},2)") for i in range(11)] == [
        *(70, 80, 1, 2, 50, 60, 1, 50, 60, 60, 70)
    ]
    assert values(m, "MOUSE(3,2) MOUSE(9) MOUSE(3,1) MOUSE(6,1)") == [0, 0, 1, 0]


def test_the_mouse_keeps_to_its_range_in_the_rows_of_the_screen_mode(run):
    m = run("SCREEN 0:MOUSE 0:MOUSE 4,10,20,100,150")
    m.pc.mouse.move(0, 399)
    assert values(m, "MOUSE(0) MOUSE(1)") == [10, 150]


@pytest.mark.parametrize("event", [1, 2, 3, 4, 5])
def test_mouse_events(boot, event):
    m = boot(
        f"10 MOUSE 0:ON MOUSE({event}) GOSUB 30:MOUSE({event}) ON\n20 X=MOUSE(0):GOTO 20\n30 END"
    )
    clock, mouse = m.pc.clock, m.pc.mouse
    clock.at(0.1, partial(mouse.move, 1, 1))
    for tenths, click in enumerate([(1, True), (2, True), (1, False), (2, False)], 2):
        clock.at(tenths / 10, partial(mouse.button, *click))
    m.run(seconds=1)
    assert clock.elapsed() == pytest.approx(event / 10, abs=0.01)


@pytest.mark.parametrize(
    ("program", "number"),
    [
        ("OUT &H4A0,&H80", 33),
        ("OUT &H6A,7", 33),
        ("A=INP(&H30)", 33),
        ("DEF SEG=0:POKE 44,0", 33),
        ("DEF SEG=&HFFFF:POKE -1,0", 33),
        ('BLOAD "X",0,R', 53),
        ('BLOAD "X"', 53),
        ('BSAVE "X",&HFFFF,2', 5),
        ('BSAVE "X",0,9:BLOAD "X",&HFFFF', 5),
        ("POKE 0,256", 5),
        ("A=MOUSE(0)", 254),
        ("MOUSE 0:MOUSE 6:MOUSE 1,0,0", 254),
        ("MOUSE 0:MOUSE 4,0,0,640,9", 5),
        ('MOUSE 0:MOUSE 1,"A"', 13),
    ],
)
def test_errors(run, program, number):
    with pytest.raises(BasicError) as caught:
        run(program)
    assert caught.value.number == number
