"""What goes into a page. tests/frontends/test_web.py tries it in a browser."""

import base64
import gzip
import json
import re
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


def test_a_page_tells_nothing_of_the_computer_that_made_it(share, tmp_path):
    share("GAME.BAS", "g.html")
    places = [
        str(path).encode() for path in (tmp_path, Path(sys.prefix), Path(cli.__file__).parent)
    ]
    found = members(tmp_path / "g.html")
    assert [
        name for name, data in found.items() if any(place + b"/" in data for place in places)
    ] == []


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
