import io
import subprocess
import sys
from html.parser import HTMLParser

import pytest
from PIL import Image

from n88py import Machine, folders
from n88py.commands import gallery
from n88py.frontends.trial import try_out
from tests.storage.packing import zip_of
from tests.storage.test_archives import GAME, disk_of

VANDAL = (
    b'10 OPEN "HI.DAT" FOR APPEND AS 1:PRINT #1,9:CLOSE:OPEN "HI.DAT" AS 1:PUT 1:CLOSE\n'
    b'20 MKDIR "NEW":SAVE "NEW\\ME":NAME "HI.DAT" AS "NEW\\HI":SET "NEW\\HI","P":KILL "V.BAS"\n'
    b'30 LPRINT "PAGE":COPY:BSAVE "B",0,9:FILES "NEW\\"\n'
)


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize(
    ("text", "verdict", "detail"),
    [
        ("10 PRINT 1", "runs", ""),
        ("10 FOR I=1 TO 1E7:X=X+SQR(I):IF INKEY$=CHR$(27) THEN END ELSE NEXT", "runs", ""),
        ('10 X=X+1:LOCATE 0,0:PRINT X:IF INKEY$<>"4" THEN 10 ELSE 10', "runs", ""),
        ("10 CLS\n20 INPUT A", "waits", "for a key in line 20"),
        ('10 IF INKEY$="" THEN 10', "waits", "for a key in line 10"),
        ("10 WHILE INP(&HE9)=255:WEND", "waits", "for a key in line 10"),
        ("10 MOTOR", "needs", "the cassette recorder (line 10)"),
        ('10 RUN "PART2"', "needs", "the file PART2.BAS (line 10)"),
        ("10 FILES 2", "needs", "drive 2; --drive 2=FOLDER makes one (line 10)"),
        ("10 ERROR 53", "fails", "File not found in 10: the statement ERROR 53 raised it"),
        ("10 GOTO 5", "fails", "Undefined line number in 10: there is no line 5"),
    ],
)
def test_verdicts(tmp_path, text, verdict, detail):
    (tmp_path / "A.BAS").write_text(text)
    assert try_out(tmp_path / "A.BAS", seconds=0.5)[:2] == (verdict, detail)


def test_the_picture(tmp_path):
    (tmp_path / "A.BAS").write_text("10 PSET(600,300),2:ERROR 5")
    picture = Image.open(io.BytesIO(try_out(tmp_path / "A.BAS").picture))
    assert (picture.size, picture.getpixel((600, 300))) == ((640, 400), (255, 0, 0))


@pytest.mark.parametrize("place", ["", "D.FDI", "A.ZIP", "A.ZIP/D.FDI"])
def test_writes_are_seen_by_the_program_and_by_nobody_else(tmp_path, monkeypatch, place):
    files = {"V.BAS": VANDAL, "HI.DAT": b"5\r\n"}
    files["D.FDI"] = disk_of({name.encode(): data for name, data in files.items()})
    for name, data in {**files, "A.ZIP": zip_of(files)}.items():
        (tmp_path / name).write_bytes(data)
    monkeypatch.chdir(tmp_path)
    before = contents(tmp_path)
    result = try_out(tmp_path / place / "V.BAS", seconds=300)
    assert result.verdict == "runs" and {"HI", "ME.BAS"} <= set(result.text.split())
    assert contents(tmp_path) == before
    assert {path.name for path in folders.data().glob("*")} <= {"locks"}


def test_it_starts_from_what_a_game_has_saved(tmp_path):
    (path := tmp_path / "A.ZIP").write_bytes(zip_of({"G.BAS": GAME, "HI.DAT": "5"}))
    machine = Machine()
    machine.load(path)
    machine.run()
    assert [try_out(path / "G.BAS").text.strip() for _ in range(2)] == ["6", "6"]


def test_the_command_and_its_gallery(tmp_path):
    (tmp_path / "A.ZIP").write_bytes(zip_of({"X&amp;'.BAS": '10 PRINT "<script>":INPUT A'}))
    (tmp_path / "B.BAS").write_text('10 OPEN "<i>" AS 1')
    (tmp_path / "C.HDM").write_text("")
    command = [sys.executable, "-m", "n88py", "survey", ".", "B.BAS", "--html", "g.html"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert result.stdout.replace("\\", "/").splitlines() == [
        "waits  A.ZIP/X&amp;'.BAS  for a key in line 10",
        "fails  B.BAS  Bad file name in 10: <i>: a file cannot have such a name",
        "fails  C.HDM  no raw floppy disk image has 0 bytes; it may be cut short",
        "3 programs: 0 runs, 1 waits, 0 needs, 2 fails",
    ]
    tags, texts, page = [], [], HTMLParser()
    page.handle_starttag, page.handle_data = lambda tag, _: tags.append(tag), texts.append
    page.feed((tmp_path / "g.html").read_text("utf-8"))
    assert tags.count("img") == 2 and not {"script", "i"} & set(tags)
    assert all(text in "".join(texts) for text in ("X&amp;'.BAS", "<script>", "<i>"))


def test_the_gallery_leaves_out_the_report_of_an_internal_error(tmp_path, monkeypatch):
    def load(_machine, path):
        raise KeyError(path)

    monkeypatch.setattr(Machine, "load", load)
    result = try_out(path := tmp_path / "A.BAS")
    assert "KeyError" in result.detail
    assert "KeyError" not in gallery.page([(path, result)], [tmp_path])
