"""What version 0.2.0 stored still opens whole. Commit 7d92857 wrote all of version2.tar.xz.

It holds `data`, which was the data folder, and `work`, which held the user's files.
"""

import hashlib
import json
import shutil
import tarfile
import time
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from n88py import Machine
from n88py.cli import n88py
from n88py.frontends.graphical.dial import Dial
from n88py.storage.files import loading

WRITTEN_IN = "/tmp/sample"
PROGRAM = {10: 'PRINT "漢字 ｶﾅ ○";1.5;.1#:GOTO 20', 20: "' ｽｽﾞｷ"}
SUFFIXES = [
    *("D88", "D98", "FDI", "NFD", "HDM", "XDF", "TFD"),
    *("DD6", "DD9", "DDB", "HD4", "HD5", "HDB"),
]


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    with tarfile.open(Path(__file__).with_name("version2.tar.xz")) as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            (folder / member.name).parent.mkdir(parents=True, exist_ok=True)
            (folder / member.name).write_bytes(archive.extractfile(member).read())
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def stored(samples, tmp_path, monkeypatch):
    """The user is back in their folder, on the day when the samples were written."""
    top = tmp_path.resolve()
    shutil.copytree(samples, top, ignore=shutil.ignore_patterns("images"), dirs_exist_ok=True)
    archives = sorted((top / "data/versions").iterdir())
    for archive in archives:
        move_version(archive, top)
    monkeypatch.setattr(time, "time_ns", lambda: int(archives[-1].name[:20]))
    monkeypatch.setenv("N88PY_DATA", str(top / "data"))
    monkeypatch.chdir(top / "work")


def move_version(archive, top):
    """A version has its file's path in its comment, and a hash of that path in its name."""

    def key(path):
        return hashlib.sha256(path.casefold().encode()).hexdigest()[:16]

    with zipfile.ZipFile(archive, "a") as opened:
        facts = json.loads(opened.comment)
        old, new = facts["path"], str(top / Path(facts["path"]).relative_to(WRITTEN_IN))
        opened.comment = json.dumps(facts | {"path": new}).encode()
    assert key(old) in archive.name
    archive.rename(archive.with_name(archive.name.replace(key(old), key(new))))


def call(*arguments):
    result = CliRunner().invoke(n88py, arguments, catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


def texts(listing):
    return {number: text.decode("cp932") for number, text in listing.lines.items()}


def check_data_files(machine):
    machine.execute('OPEN "T" FOR INPUT AS 1:INPUT #1,A$,A:CLOSE')
    assert (machine["A$"], machine["A"]) == ("漢字", 1)
    machine.execute('OPEN "R" AS 1:FIELD 1,8 AS B$,8 AS C$:GET 1,2')
    # 2^53+1 needs more bits than the host's doubles have.
    assert machine.evaluate("CVD(B$)-9007199254740992#") == 1
    assert machine.evaluate("CVD(C$)=1#/3")


@pytest.mark.parametrize("system", ["ms-dos", "disk-basic"])
@pytest.mark.parametrize("density", ["2d", "2dd", "2hd"])
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_each_kind_of_image(samples, tmp_path, suffix, density, system):
    image = Path(shutil.copy(samples / f"work/images/{density}-{system}.{suffix}", tmp_path))
    Machine(drives={1: image}).execute('10 END\nSAVE "MORE"')
    assert texts(loading.load(image / "MORE")) == {10: "END"}
    assert texts(loading.load(image / "NEW")) == PROGRAM
    check_data_files(Machine(drives={1: image}))
    image.unlink()


def test_doubles_in_data_files_and_programs(stored):
    check_data_files(Machine())
    assert call("run", "DOUBLE.N88").strip() == "9007199254740993"


def test_old_versions(stored):
    assert len(call("restore").splitlines()) == 5
    call("restore", "得点", "SCORES")
    assert (Path("得点").read_bytes(), Path("SCORES").read_bytes()) == (b"deleted", b"second\r\n")
    call("restore", "SCORES", "--version", "3")
    assert Path("SCORES").read_bytes() == b"first\r\n"


def test_what_an_archive_s_program_saved(stored):
    machine = Machine(drives={1: "GAME.ZIP"})
    machine.execute('OPEN "HI" FOR INPUT AS 1:INPUT #1,H:CLOSE:CHDIR "SUB"')
    assert machine["H"] == 500
    check_data_files(machine)
    assert "OLD" not in call("disk", "ls", "GAME.ZIP").split()


def test_a_program_s_speed(stored, boot):
    machine = boot()
    machine.load("NEW.BAS")
    Dial(machine.pc.pace, print, recalls=True).follow(machine.as_loaded)
    assert machine.pc.pace.setting == 3


def test_unsaved_edits(stored, boot):
    machine = boot(keys="RECOVER\n")
    machine.pc.host.realtime = True
    machine.prompt().converse()
    assert texts(machine.parts.workspace.listing) == PROGRAM
