"""What was not edited is saved as it was read, and the file reads back as the same program."""

import random

import pytest

from n88py.storage.files import loading
from n88py.storage.formats import programs
from n88py.workspace import recovery
from tests.storage import test_brought_listings as brought

GAME = "My game, by José\n\n10 REM café ☕ 한국\n20 GOTO 10 ' – naïve\n"
LONG = "10 A=1:" + "B=B+1:" * 5 + "GOT\nO 20\n20 END\n"
FILES = {
    "title": GAME.encode(),
    "output": b"10 PRINT 1\n20 END\nRUN\n 1\nOk\n",
    "fences": b"```basic\n10 PRINT 1\n20 END\n```\n",
    "blank rows": b"\n\n10 A=1\n \n\n20 END\n\n",
    "indentation": b"  010\tA=1\n\t 20   END  \n",
    "mixed line ends": b"10 A=1\r\n20 B=2\n30 C=3\r40 END\r\n",
    "byte-order mark": GAME.encode("utf-8-sig"),
    "utf-16": ("\ufeff" + GAME + "\x1aold é").encode("utf-16-be"),
    "euc-jp": "迷路\n\n10 ' こんにちは、みなさん café\n20 END\n".encode("euc-jp"),
    "shift-jis": "迷路\r\n\r\n10 ' 漢字\r\n20 END\r\n\x1a".encode("cp932"),
    "jis": b"Maze\r\n10 ' \x1b$B4A;z\x1b(B\r\n20 END\r\n",
    "wrapped": LONG.encode(),
    "wrapped at a space": b"10 IF A THEN\nPRINT 1\n20 END\n",
    "yen and spaces": "10 A=7¥2:\xa0B=1\u200b\n20 END\n".encode(),
    "graphic": "10 PRINT “♠♥”\n20 END\n".encode(),
    "after Ctrl-Z": "10 ' é\n20 END\n\x1a30 STOP\n".encode() + b"\xff\0\x83",
    "padding": b"10 A=1\r\n20 END\r\n\0\0\0",
    "out of order": b"20 END\n10 A=1\n",
    "number used twice": b"10 A=1\n10 A=2\n20 END\n",
    "shebang": b"#!/usr/bin/env n88py\n10 A=1\n20 END\n",
    "no last line end": b"10 A=1\n20 END",
}


@pytest.fixture
def saved(boot, tmp_path):
    """Loads a file, types lines and saves it. The result has to read back as the program."""

    def saved(data, *typed):
        path = tmp_path / "A.BAS"
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        machine = boot()
        machine.execute("\n".join(['LOAD "A"', *typed, 'SAVE "A"']))
        read, typed_in = loading.load(path), machine.parts.workspace.listing
        assert list(read.lines.values()) == list(typed_in.lines.values())
        assert read.form.unnumbered or read.lines == typed_in.lines
        return path.read_bytes().decode() if isinstance(data, str) else path.read_bytes()

    return saved


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(
    "typed",
    [
        "",
        "RENUM 1000\nUNDO",
        "DELETE 10\nUNDO",
        "NEW\nUNDO",
        '15 STOP\nSAVE "A"\n15',
        "RENUM 50\nRENUM",
    ],
)
def test_a_program_that_is_as_it_was_is_saved_byte_for_byte(saved, boot, tmp_path, name, typed):
    path = tmp_path / "A.BAS"
    path.write_bytes(FILES[name])
    keys = f'LOAD "A"\n{typed}\nSAVE "B"\n'
    boot(keys=keys).prompt().converse()
    assert (tmp_path / "B.BAS").read_bytes() == FILES[name]


def test_an_added_line_changes_nothing_else(saved):
    assert saved(GAME, "30 END") == GAME + "30 END\n"
    assert saved(GAME, "5 CLS") == GAME.replace("10 REM", "5 CLS\n10 REM")


@pytest.mark.parametrize("name", FILES)
def test_in_any_file_it_adds_one_row(saved, name):
    codec = "utf-16-be" if name == "utf-16" else "latin-1"
    before, after = (data.decode(codec) for data in (FILES[name], saved(FILES[name], "15 STOP")))
    assert before in [after.replace(f"15 STOP{end}", "") for end in ("\n", "\r\n")]


@pytest.mark.parametrize(
    ("text", "typed", "expected"),
    [
        (GAME, "RENUM 100", "My game, by José\n\n100 REM café ☕ 한국\n110 GOTO 100 ' – naïve\n"),
        (GAME, "DELETE 10", "My game, by José\n\n20 GOTO 10 ' – naïve\n"),
        (GAME, "10 REM cafe ? ?? and more", GAME.replace("한국", "한국 and more")),
        (GAME, '10 PRINT "the end?"', GAME.replace("REM café ☕ 한국", 'PRINT "the end?"')),
        ("10 ' ☕\n20 ' 한\n", "DELETE 10", "20 ' 한\n"),
        ("  10 A=1\n\n  20 B=2 ' é\n", "15 C=3\nRENUM", "  10 A=1\n20 C=3\n\n  30 B=2 ' é\n"),
        (LONG, "RENUM 30", LONG.replace("10 A", "30 A").replace("20", "40")),
        ("10 A=1\r\n20 END", "30 STOP", "10 A=1\r\n20 END\r\n30 STOP\r\n"),
        ("Title é\n\nPRINT 1\n  PRINT 2\n", "15 A=1", "Title é\n\nPRINT 1\nA=1\n  PRINT 2\n"),
        ("Title\n10 END\n", '20 ?"莉子"', 'Title\n10 END\n20 ?"莉子"\n'),
    ],
)
def test_edits(saved, text, typed, expected):
    assert saved(text, typed) == expected


def test_merged_lines_keep_their_spelling_too(saved, tmp_path):
    (tmp_path / "M.BAS").write_text("Its title\n20 END ' à bientôt\n30 ' 你好\n", "utf-8")
    expected = "My game, by José\n\n100 REM café ☕ 한국\n110 END ' à bientôt\n120 ' 你好\n"
    assert saved(GAME, 'MERGE "M"', "RENUM 100") == expected


def test_a_wrapped_line_is_put_on_one_row_if_it_would_now_be_misread(saved):
    wide = "30 '" + "x" * 90
    assert saved(LONG, wide) == LONG.replace("GOT\nO", "GOTO") + wide + "\n"


def test_a_row_that_would_now_join_the_program_moves_behind_ctrl_z(saved):
    assert saved("10 A=1\n10 A=2\n20 END\n", "DELETE 10") == "20 END\n\x1a\n10 A=1\n"


def test_recovered_edits_have_lost_nothing(boot, tmp_path):
    machine = boot(GAME, keys="30 END\n")
    machine.pc.host.realtime = True
    machine.prompt().converse()
    assert len(recovery.leftovers()) == 1
    machine = boot(keys='RECOVER\nSAVE "A"\n')
    machine.pc.host.realtime = True
    machine.prompt().converse()
    assert (tmp_path / "A.BAS").read_text("utf-8") == GAME + "30 END\n"


def test_a_new_program_has_nothing_of_the_last(saved):
    assert saved(GAME, "NEW", "10 REM cafe") == "10 REM cafe\n"


@pytest.mark.parametrize("seed", range(60))
def test_any_pasted_listing_keeps_its_title_through_any_edits(saved, seed):
    chance = random.Random(seed)
    rows = brought.excerpt(chance)
    for change in (brought.curled, brought.wrapped):
        rows = change(rows, chance) if chance.random() < 0.7 else rows
    text = "\n".join(["Jeu de José", "", *rows, "RUN", " 10", "Ok", ""])
    assert saved(text) == text
    number = chance.choice(list(programs.parse(text.encode(), "A").lines))
    edits = [f"{number}", f"{number} STOP", f"{number + 1} STOP", "RENUM 7,,3"]
    assert "Jeu de José" in saved(text, *chance.sample(edits[:3], 1), *edits[3:][: seed % 2])
