import pytest

from n88py.runtime.errors import BasicError, Error
from n88py.storage.media.disks import formats


def failure(run, program, **options):
    with pytest.raises(BasicError) as caught:
        run(program, **options)
    return caught.value.number


@pytest.fixture(params=["folder", "disk"])
def drives(request, tmp_path):
    if request.param == "folder":
        return {1: tmp_path}
    (tmp_path / "D.D88").write_bytes(formats.blank("2d"))
    return {1: tmp_path / "D.D88"}


def test_lines_end_as_on_the_machine(run, tmp_path):
    run('OPEN "T" FOR OUTPUT AS #1:PRINT #1,"A";1:PRINT #1,"B";:CLOSE')
    assert (tmp_path / "T").read_bytes() == b"A 1 \r\nB"


def test_items_lines_and_the_end_mark(run, tmp_path):
    (tmp_path / "T").write_bytes(b' 1  2,"a, b" , c d \r\n\r\n-3\nrest, "x"\r\x1astale')
    m = run('OPEN "t" FOR INPUT AS 1:INPUT #1,A,B,C$,D$,E:LINE INPUT #1,F$')
    values = [m.evaluate(name) for name in ("A", "B", "C$", "D$", "E", "F$", "EOF(1)")]
    assert values == [1, 2, "a, b", "c d", -3, 'rest, "x"', -1]


def test_a_long_line_comes_in_pieces(run, tmp_path):
    (tmp_path / "T").write_bytes(b"x" * 300 + b"\n")
    m = run('OPEN "T" FOR INPUT AS 1:LINE INPUT #1,A$:LINE INPUT #1,B$')
    assert [m.evaluate(e) for e in ("LEN(A$)", "LEN(B$)", "LOF(1)", "LOC(1)")] == [255, 45, 2, 2]


def test_append(run, drives):
    m = run(
        'OPEN "T" FOR OUTPUT AS 1:PRINT #1,"A";CHR$(26);:CLOSE\n'
        'OPEN "T" FOR APPEND AS 1:PRINT #1,"B":CLOSE\n'
        'OPEN "A:T" FOR INPUT AS 1:LINE INPUT #1,A$',
        drives=drives,
    )
    assert (m.evaluate("A$"), m.evaluate("EOF(1)")) == ("AB", -1)


def test_records(run, drives):
    m = run(
        'OPEN "R" AS #1:FIELD #1,3 AS A$,3 AS B$(1):FIELD 1,6 AS ALL$:E=LOF(1)\n'
        'LSET A$="X":RSET B$(1)="Y":PUT #1,3:LSET ALL$="1234567":PUT #1:CLOSE\n'
        'OPEN "R" AS #2:FIELD #2,6 AS R$:GET #2,3:P$=R$:GET #2',
        drives=drives,
    )
    values = [m.evaluate(e) for e in ("E", "P$", "R$", "B$(1)", "LOF(2)", "LOC(2)")]
    assert values == [0, "X    Y", "123456", "456", 4, 4]


def test_an_assignment_detaches_a_field(run):
    m = run('OPEN "R" AS 1:FIELD 1,2 AS A$:LSET A$="AB":PUT 1:A$="FREE":GET 1,1:RSET A$="Z"')
    assert m.evaluate("A$") == "   Z"


def test_the_last_record(run, tmp_path):
    assert run('OPEN "R" AS 1:PUT 1,65000').evaluate("LOF(1)") == 65000


@pytest.mark.parametrize(
    ("program", "number"),
    [
        ('OPEN "T" FOR INPUT AS 1', Error.FILE_NOT_FOUND),
        ('OPEN "T" FOR APPEND AS 1', Error.FILE_NOT_FOUND),
        ('KILL "T"', Error.FILE_NOT_FOUND),
        ('OPEN "T" AS 16', Error.BAD_FILE_NUMBER),
        ('OPEN "" AS 1', Error.BAD_FILE_NAME),
        ('OPEN "7:T" AS 1', Error.BAD_DRIVE_NUMBER),
        ('OPEN "T" FOR READING AS 1', Error.SYNTAX),
        ('OPEN "T" AS 1:OPEN "U" AS 1', Error.FILE_ALREADY_OPEN),
        ('OPEN "T" AS 1:OPEN "t" FOR OUTPUT AS 2', Error.FILE_ALREADY_OPEN),
        ('OPEN "T" AS 1:KILL "T"', Error.FILE_ALREADY_OPEN),
        ('OPEN "T" AS 1:OPEN "U" AS 2:CLOSE:NAME "T" AS "u"', Error.FILE_ALREADY_EXISTS),
        ('OPEN "T" AS 1:FIELD 1,200 AS A$,57 AS B$', Error.FIELD_OVERFLOW),
        ('OPEN "T" AS 1:FIELD 1,2 AS A', Error.TYPE_MISMATCH),
        ('OPEN "T" AS 1:GET 1', Error.INPUT_PAST_END),
        ('OPEN "T" AS 1:PUT 1,0', Error.DISK_FULL),
        ('OPEN "T" AS 1:PUT 1,-1', Error.ILLEGAL_FUNCTION_CALL),
        ('OPEN "T" AS 1:PRINT EOF(1)', Error.ILLEGAL_FUNCTION_CALL),
        ('OPEN "T" FOR OUTPUT AS 1:PUT 1', Error.SEQUENTIAL_ONLY),
        ('OPEN "T" AS 1:CLOSE:SET "T","P":KILL "T"', Error.WRITE_PROTECTED),
        ('OPEN "T" AS 1:CLOSE:SET "T","P":OPEN "T" AS 1:PUT 1', Error.WRITE_PROTECTED),
        ('SET 1,"P":OPEN "T" FOR OUTPUT AS 1', Error.WRITE_PROTECTED),
        ("PRINT #1,1", Error.FILE_NOT_OPEN),
        ('OPEN "com1:N81" AS 1', Error.FEATURE_NOT_AVAILABLE),
        ('LOAD "CAS:X"', Error.FEATURE_NOT_AVAILABLE),
    ],
)
def test_errors(run, drives, program, number):
    assert failure(run, program, drives=drives) == number


@pytest.mark.parametrize("model", ["pc88", "pc98"])
@pytest.mark.parametrize(
    ("program", "number"),
    [
        ('OPEN "T" FOR OUTPUT AS #255', 52),
        ('OPEN "T" FOR OUTPUT AS #256', 5),
        ("CLOSE #256", 5),
        ("PRINT #-1,1", 5),
        ('OPEN "T" FOR OUTPUT AS 1:INPUT #1,A', 55),
        ('OPEN "T" AS 1:CLOSE:OPEN "T" FOR APPEND AS 1:LINE INPUT #1,A$', 55),
    ],
)
def test_errors_of_file_numbers(run, model, program, number):
    """uraraworks/PC88Behavior recorded OPEN with 256, and INPUT#, from the PC-8801's ROM."""
    assert failure(run, program, model=model) == number


def test_names_attributes_and_the_directory(run, drives):
    m = run(
        'OPEN "OLD.DAT" AS 1:PUT 1,3:OPEN "GONE" AS 2:CLOSE:KILL "gone"\n'
        'NAME "old.dat" AS "NEW.DAT":SET "NEW.DAT","P":A$=ATTR$("NEW.DAT")\n'
        'SET "NEW.DAT","":FILES',
        drives=drives,
    )
    assert m.text().split()[-2:] == ["NEW.DAT", "3"]
    assert "GONE" not in m.text()
    assert (m.evaluate("A$"), m.evaluate('ATTR$("NEW.DAT")')) == ("  P", "   ")


def test_folders_and_patterns(run, tmp_path):
    m = run(
        'MKDIR "SUB":MKDIR "能":CHDIR "sub":OPEN "A.X" AS 1:OPEN "\\能\\B.Y" AS 2:OPEN "C.Y" AS 3\n'
        'CHDIR "..":MKDIR "TMP":RMDIR "tmp":FILES "SUB\\*.x"'
    )
    found = {path.relative_to(tmp_path).as_posix() for path in tmp_path.glob("*/*")}
    assert found == {"SUB/A.X", "SUB/C.Y", "能/B.Y"}
    assert m.text().split()[-2:] == ["A.X", "0"]


def test_a_rename_stays_on_its_drive(run, tmp_path):
    drives = {1: tmp_path, 2: tmp_path}
    program = 'OPEN "T" AS 1:CLOSE:NAME "T" AS "B:U"'
    assert failure(run, program, drives=drives) == Error.RENAME_ACROSS_DISKS


def test_screen_and_keyboard(run):
    m = run(
        'OPEN "KYBD:" FOR INPUT AS 1:OPEN "scrn:" FOR OUTPUT AS 2\n'
        "INPUT #1,A,B$:PRINT #2,B$;A;INPUT$(2,#1)",
        keys="7,UP\rxy",
    )
    assert m.text().strip() == "UP 7 xy"


def test_the_printer_appends_utf8_without_control_codes(run, tmp_path):
    run('WIDTH LPRINT 5:LPRINT "漢字";:LPRINT "かな"')
    m = run('OPEN "LPT1:" FOR OUTPUT AS 1:PRINT #1,CHR$(27);"T";CHR$(7):LPRINT "AB";:P=LPOS(0):END')
    assert (tmp_path / "PRINTER.TXT").read_bytes().decode() == "漢字\nかな\n\nAB"
    assert m.evaluate("P") == 2


def test_an_endless_file_stops_at_the_limit(run, monkeypatch):
    monkeypatch.setattr("n88py.storage.os_files.MAX_FILE_BYTES", 5000)
    assert failure(run, '10 OPEN "T" FOR OUTPUT AS 1\n20 PRINT #1,1:GOTO 20') == Error.DISK_FULL


def test_files_keeps_its_columns_after_a_long_name(run, tmp_path):
    for name in ("A_RATHER_LONG_NAME", "B"):
        (tmp_path / name).write_bytes(b"x")
    machine = run("FILES")
    assert f"{'A_RATHER_LONG_NAME':37}1  {'B':17}1" in machine.text()
