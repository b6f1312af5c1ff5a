"""What version 0.1.0 stored still opens whole. Commit bbc1307 wrote all of version1.zip."""

import zipfile
from pathlib import Path

import pytest

from n88py import Machine
from n88py.storage.files import loading
from n88py.workspace import recovery

PROGRAM = {10: 'PRINT "漢字 ｶﾅ ○";1.5;.1#:GOTO 20', 20: "' ｽｽﾞｷ"}
ITEMS = ["漢字", "ｽｽﾞｷ", "ﾐｽ", "ﾂｰ"]


@pytest.fixture
def stored(tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name("version1.zip")) as archive:
        archive.extractall(tmp_path)
    return tmp_path


def texts(listing):
    return {number: text.decode("cp932") for number, text in listing.lines.items()}


@pytest.mark.parametrize(
    "name",
    [
        *("NEW.BAS", "TEXT.BAS", "SECRET.BAS", "NEW.BAS.bak", "NEW.BAS.orig"),
        *("D.D88/NEW", "D.D88/SECRET", "jis.n88", "pc98.n88", "pc98-disk.n88", "pc88.n88"),
    ],
)
def test_programs(stored, name):
    assert texts(loading.load(stored / name)).items() >= PROGRAM.items()


@pytest.mark.parametrize("drive", ["", "D.D88"])
def test_data_files(stored, drive):
    machine = Machine(drives={1: stored / drive})
    for index, item in enumerate(ITEMS):
        machine.execute(f'OPEN "T{index}" FOR INPUT AS 1:INPUT #1,A$,A:CLOSE')
        assert (machine.evaluate("A$"), machine.evaluate("A")) == (item, index)
    machine.execute('OPEN "BYTES" FOR INPUT AS 1:A$=INPUT$(4,1)')
    assert machine.evaluate("A$=MKI$(65)+MKI$(66)")
    machine.execute('OPEN "R" AS 2:FIELD 2,4 AS S$,8 AS D$,8 AS E$,4 AS N$:GET 2,2')
    values = [machine.evaluate(e) for e in ("CVS(S$)", "CVD(D$)", "CVD(E$)", "N$")]
    assert values == [1.5, 0.1, 1234567.89, "田中"]


def test_unsaved_edits(stored, boot, monkeypatch):
    monkeypatch.setattr(recovery, "folder", lambda: stored / "unsaved")
    machine = boot(keys="RECOVER\n")
    machine.pc.host.realtime = True
    machine.prompt().converse()
    assert texts(machine.parts.workspace.listing) == PROGRAM
