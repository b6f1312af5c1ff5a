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
from tests.frontends.browser import decoded


@pytest.fixture
def share(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "maps").mkdir()
    for name in "HI.DAT", "PART2.BAS", "SECRET.TXT", "maps/ONE.MAP", "maps/.hidden":
        (tmp_path / name).write_text("10 REM")
    (tmp_path / "GAME.BAS").write_text('10 OPEN "hi.dat" AS #1:OPEN "NEW" AS #2:CALL A:RUN "PART2"')
    return lambda *arguments: CliRunner().invoke(n88py, ["share", *arguments])


def members(path):
    parts = json.loads(re.search(r'id="parts".*?>(.*?)</script>', path.read_text("utf-8"))[1])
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


def poster(path):
    found = re.search(r'<img alt="" src="(.*?)"', path.read_text("utf-8"))
    return found and decoded(found[1])


def test_the_poster_is_made_from_copies_of_the_shared_files_alone(share, tmp_path):
    (tmp_path / "GAME.BAS").write_text(
        "10 ' GAME.BAS: a <b> & a $title\n"
        '20 KILL "HI.DAT":OPEN "NEW" FOR OUTPUT AS #1:PRINT #1,1:LPRINT 1:COPY:PSET(600,0),2\n'
        '30 OPEN "SECRET.TXT" FOR INPUT AS #2:PSET(600,0),4\n'
    )
    before = set(tmp_path.rglob("*"))
    assert share("GAME.BAS", "g.html", "--with", "HI.DAT").exit_code == 0
    assert set(tmp_path.rglob("*")) == before | {tmp_path / "g.html"}
    assert poster(tmp_path / "g.html").getpixel((600, 0)) == (255, 0, 0)
    assert members(tmp_path / "g.html")["files/HI.DAT"] == b"10 REM"
    assert ">a &lt;b&gt; &amp; a $title</p>" in (tmp_path / "g.html").read_text("utf-8")


def test_the_poster_of_an_endless_program_is_always_the_same(share, tmp_path):
    (tmp_path / "GAME.BAS").write_text("10 N=N+1:LOCATE 0,0:PRINT N;RND;TIME$;DATE$:GOTO 10")
    for name in "a.html", "b.html":
        share("GAME.BAS", name)
    assert poster(tmp_path / "a.html") == poster(tmp_path / "b.html")
    assert poster(tmp_path / "a.html").crop((0, 0, 640, 16)).getbbox()


def test_machine_code_has_no_poster(share, tmp_path):
    share("GAME.BAS", "g.html")
    assert poster(tmp_path / "g.html") is None


def test_the_pad_has_each_named_key_once(share, tmp_path):
    share("g.html", "--pad", "z, X,space", "--pad", "K5,comma,Z")
    keys = re.search(r'id="keys".*', (tmp_path / "g.html").read_text("utf-8"))[0]
    assert re.findall(r">([^<]+)<", keys) == ["ESC", "Z", "X", "Keypad 5", ",", "RETURN", "SPACE"]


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
@pytest.mark.long("games")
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
    "arguments",
    [
        ["GAME.BAS"],
        ["NONE.BAS", "g.html"],
        ["GAME.BAS", "g.html", "--with", "NONE"],
        ["g.html", "--pad", "Z,FIRE"],
        ["g.html", "--pad", ",".join("ABCDEFGHIJ")],
    ],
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
