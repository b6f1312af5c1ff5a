"""What goes into a page. tests/frontends/test_web.py tries it in a browser."""

import base64
import gzip
import json
import os
import re
import subprocess
import sys
import zipfile
from io import BytesIO
from pathlib import Path

import pytest
from click.testing import CliRunner

from n88py import cli
from n88py.cli import n88py
from n88py.frontends.web.keeping import Keeper


@pytest.fixture
def share(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "maps").mkdir()
    for name in "HI.DAT", "PART2.BAS", "SECRET.TXT", "maps/ONE.MAP", "maps/.hidden":
        (tmp_path / name).write_text("10 REM")
    (tmp_path / "GAME.BAS").write_text('10 OPEN "hi.dat" AS #1:OPEN "NEW" AS #2:CALL A:RUN "PART2"')
    return lambda *arguments: CliRunner().invoke(n88py, ["share", *arguments])


def members(path):
    parts = json.loads(re.search(r'json">(.*?)</script>', path.read_text("utf-8"))[1])
    data = gzip.decompress(base64.b64decode(parts["inside"]["contents.zip"]))
    archive = zipfile.ZipFile(BytesIO(data))
    return {name: archive.read(name) for name in archive.namelist()}


def test_only_what_is_named_goes_in(share, tmp_path):
    result = share("GAME.BAS", "g.html", "--with", "maps")
    found = members(tmp_path / "g.html")
    assert [name for name in found if name.startswith("files/")] == [
        "files/GAME.BAS",
        "files/maps/ONE.MAP",
    ]
    assert re.findall(r"Included (\S+)", result.stdout) == ["GAME.BAS", "maps/ONE.MAP"]
    assert re.findall(r"--with (\S+)", result.stderr) == ["HI.DAT", "PART2.BAS"]
    assert "machine code" in result.stderr


GAMES = {
    "A.BAS": "10 FILES",
    "B.BAS": '10 LPRINT 1:COPY:LOAD "NONE"',
    "C.BAS": "\0\1\2",
    "D.BAS": "10 PRINT DSKI$(1,0,1,1)",
    "E.BAS": '10 RUN "C"',
    "F.BAS": '10 RUN "G.ZIP"',
    "G.ZIP": "PK\3\4 is damaged",
    "H.BAS": '10 MKDIR "X":CHDIR "X":FILES:CHDIR "..":KILL "X"',
}


def as_user(name, tmp_path, *arguments):
    """Runs a command with a home folder of that name, in which `games` holds the programs."""
    home = tmp_path / name
    (home / "games").mkdir(parents=True)
    for file, text in GAMES.items():
        (home / "games" / file).write_text(text)
    folders = {key: str(home / key) for key in ("XDG_CACHE_HOME", "N88PY_DATA", "LOCALAPPDATA")}
    user = {"HOME": str(home), "USER": name, "LOGNAME": name, "PYTHONHASHSEED": str(len(name))}
    env = os.environ | folders | user | {"PYTHONPATH": str(Path(cli.__file__).parents[1])}
    command = [sys.executable, "-m", "n88py", *(part.format(home=home) for part in arguments)]
    subprocess.run([*command, home / "made.html"], env=env, cwd=tmp_path, check=True)
    return home / "made.html"


def test_a_page_tells_nothing_of_its_author(tmp_path):
    arguments = "share", "--with", "{home}/games", "{home}/games/A.BAS"
    first, second = (as_user(name, tmp_path, *arguments) for name in ("kitsune", "tanuki"))
    places = sys.prefix, Path(cli.__file__).parent
    traces = [b"kitsune", *(os.fsencode(f"{place}{os.sep}") for place in places)]
    found = members(first) | {"the page": first.read_bytes()}
    assert [name for name, data in found.items() if any(t in data for t in traces)] == []
    assert first.read_bytes() == second.read_bytes()


@pytest.mark.parametrize("path", ["{home}", "{home}/games/../games", "{home}/games/A.BAS"])
def test_a_gallery_tells_nothing_of_its_author(tmp_path, path):
    first, second = (as_user(n, tmp_path, "survey", path, "--html") for n in ("kitsune", "tanuki"))
    assert b"A.BAS" in first.read_bytes()
    assert b"kitsune" not in first.read_bytes()
    assert first.read_bytes() == second.read_bytes()  # So the pictures show no path either.


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_file_names_in_shift_jis(share, tmp_path):
    program, data = (os.fsdecode(name.encode("cp932")) for name in ("表示.BAS", "maps/得点.DAT"))
    for name in program, data:
        (tmp_path / name).write_text("10 REM")
    assert share(program, "g.html", "--with", "maps").exit_code == 0
    found = members(tmp_path / "g.html")
    assert found.keys() >= {"files/表示.BAS", "files/maps/得点.DAT"}
    assert json.loads(found["settings.json"])["program"] == "表示.BAS"


@pytest.mark.parametrize(
    "arguments", [["GAME.BAS"], ["NONE.BAS", "g.html"], ["GAME.BAS", "g.html", "--with", "NONE"]]
)
def test_a_wrong_call_writes_nothing(share, tmp_path, arguments):
    assert share(*arguments).exit_code == 2
    assert not (tmp_path / "g.html").exists()


def test_a_missing_client_is_one_line(share, tmp_path, monkeypatch):
    monkeypatch.setattr("n88py.folders.cache", lambda: tmp_path / "cache")
    monkeypatch.setenv("PATH", "")
    result = share("g.html", "--offline")
    assert result.exit_code == 2
    assert re.fullmatch(r".*needs npm.*\n", result.stderr)


def test_a_new_edition_of_a_page_spares_what_the_user_changed(tmp_path):
    source, drive = tmp_path / "source", tmp_path / "drive"
    source.mkdir()
    for edition in "12":
        for name in "GAME.BAS", "HI.DAT":
            (source / name).write_text(edition)
        Keeper(None, drive).give(source, "GAME.BAS")
        if edition == "1":
            (drive / "HI.DAT").write_text("MINE")
    assert [(drive / name).read_text() for name in ("GAME.BAS", "HI.DAT")] == ["2", "MINE"]
