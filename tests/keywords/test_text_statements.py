import pytest
from PIL import Image

from n88py.runtime.errors import BasicError


@pytest.mark.parametrize(
    ("program", "place"),
    [
        ("LOCATE 7,3", (7, 3)),
        ("LOCATE 7,3:LOCATE ,5", (0, 5)),
        ("LOCATE 7,3:LOCATE 9", (9, 3)),
        ("LOCATE 200,200", (79, 23)),
        ("CONSOLE ,,0:LOCATE 200,200", (79, 24)),
        ("WIDTH 40,20:LOCATE 200,200", (39, 18)),
        ("WIDTH 80,20:WIDTH 40:LOCATE 200,200", (39, 18)),
        ("CONSOLE 5,10:CLS", (0, 5)),
        ("CONSOLE 5,10:CONSOLE ,2:CLS:PRINT:PRINT:PRINT", (0, 6)),
        ("CONSOLE 5,10:WIDTH 80:CLS", (0, 0)),
    ],
)
def test_where_the_cursor_goes(run, program, place):
    machine = run(program + ":X=POS(0):Y=CSRLIN")
    assert (machine.evaluate("X"), machine.evaluate("Y")) == place


@pytest.mark.parametrize(
    ("statement", "number"),
    [
        ("LOCATE", 22),
        ("LOCATE -1,0", 5),
        ("WIDTH 60", 5),
        ("WIDTH 80,24", 5),
        ("WIDTH", 22),
        ("CONSOLE 25", 5),
        ("CONSOLE 0,0", 5),
        ('KEY 11,"A"', 5),
        ("COLOR@(0,0)-(80,0)", 5),
        ("COLOR@(0,-1E30)-(1,1)", 6),
        ("COLOR@(0,0)-(1,1),8", 5),
    ],
)
def test_bad_arguments(run, statement, number):
    with pytest.raises(BasicError) as raised:
        run(statement)
    assert raised.value.number == number


def test_the_fifth_argument_of_console_chooses_graphic_characters(run):
    machine = run("A$=STRING$(2,&H95):PRINT A$:CONSOLE ,,,,1:PRINT A$")
    assert machine.pc.text.lines()[:2] == ["封", "──"]


def test_key_list(run):
    lines = run('KEY 2,"0123456789ABCDEFGH":KEY LIST').pc.text.lines()
    assert lines[:3] == ['load "', "0123456789ABCDE", "go to"]


def test_width_of_a_file(run, tmp_path):
    run('OPEN "W.TXT" FOR OUTPUT AS #1:WIDTH #1,4:PRINT #1,"ABCDEF":CLOSE')
    assert (tmp_path / "W.TXT").read_bytes().split()[:2] == [b"ABCD", b"EF"]


def test_copy_never_replaces_a_picture(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("COPY:PSET(5,5),2:COPY")
    pictures = [Image.open(path).copy() for path in sorted(tmp_path.glob("*.png"))]
    assert [picture.getpixel((5, 5)) for picture in pictures] == [(0, 0, 0), (255, 0, 0)]
