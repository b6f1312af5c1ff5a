import pytest

from n88py import keywords


def names(text):
    line = keywords.parser().parse(text.encode())
    return ["?" if statement.fault else statement.name for statement in line.statements]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("IF A THEN 10 ELSE B=1:C=2", ["IF", "GOTO", "ELSE", "LET", "LET"]),
        ("*TOP PRINT:NEXT J,I", ["PRINT", "NEXT", "NEXT"]),
        ("A=SCORE:PRINT ((:END", ["LET", "?", "END"]),
        ("FORK=1", ["LET"]),
        ("FORK=1TO2:TOTAL=1", ["FOR", "LET"]),
        ("FORK=1TO2:PRNT K:NEXTK", ["FOR", "?", "NEXT"]),
        (
            "DRAW(1)=2:DRAW(A$):SYSTEM=1:SYSTEM:COM2 ON",
            ["LET", "DRAW", "LET", "SYSTEM", "EVENT SWITCH"],
        ),
        ("DATAX(1=2", ["?"]),
        ("PLAY=1:PLAY A$:PLAY ALLOC 1:L?1", ["LET", "PLAY", "PLAY ALLOC", "LPRINT"]),
        ('KEY 1,"A":KEY(1) ON:KEY LIST', ["KEY", "EVENT SWITCH", "KEY LIST"]),
        ("GET#1:GET(0,0)-(1,1),A:COLOR=(1,2):COLOR,1", ["GET", "GET@", "COLOR=", "COLOR"]),
        ('DATA "A:B",C:REM :END', ["DATA"]),
    ],
)
def test_statements(text, expected):
    assert names(text) == expected


def test_a_line_that_is_valid_both_ways_stays_whole_if_alone_or_if_its_name_is_read(run):
    assert run("A=1:B=2:ATOB=7\nFORI=ATOB\nPRINT I").text() == " 0"
    assert run("A=1:B=2:ATOB=7\nFORI=ATOB\nPRINTA\nPRINT FORI").text() == " 1\n 7"


@pytest.mark.parametrize("line", [b'PRINTT "A"', b"PRINTT A", b"LPRINTS 1", b"PRINTT CHR$(7)"])
def test_a_misspelt_keyword_is_not_split(line):
    (fault,) = keywords.parser().parse(line).faults
    assert "PRINT?" in fault.detail
