import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from n88py.hardware.computer import Computer
from n88py.hardware.host import Host
from n88py.hardware.models import PC98
from n88py.runtime.errors import InputEnded
from tests.rounds import rounds

quick = settings(derandomize=True, max_examples=rounds(150), deadline=None, database=None)


def sjis(text):
    return text.encode("cp932")


def computer(shown=""):
    pc = Computer(PC98, Host())
    pc.text.write(sjis(shown.replace("\n", "\r\n")))
    return pc


def strike(pc, keys):
    """Text, with key names in braces: {UP}, or {^E} for CTRL+E."""
    for name, character in re.findall(r"\{(.+?)\}|(.)", keys):
        if character:
            pc.keyboard.strike(sjis(character))
        elif name.startswith("^"):
            pc.keyboard.strike(bytes([ord(name[1]) - 64]))
        else:
            pc.keyboard.press(name)


def test_a_click_stays_within_the_answer_to_input():
    pc = computer("OTHER\nN? ")
    strike(pc, "123")
    with pytest.raises(InputEnded):
        pc.editor.read_line(pc.await_key, whole_screen=False)
    for click, cursor in [((4, 1), 4), ((1, 0), 4), ((0, 1), 3), ((60, 1), 6)]:
        pc.editor.point_at(*click)
        assert (pc.text.column, pc.text.row) == (cursor, 1)


def enter(pc, keys, whole_screen=True):
    strike(pc, keys + "{RETURN}")
    return pc.editor.read_line(pc.await_key, whole_screen=whole_screen).decode("cp932")


@pytest.mark.parametrize(
    ("shown", "keys", "line"),
    [
        ("", "PRIMT{BS}{BS}NT", "PRINT"),
        ("", "{BS}A", "A"),
        ("10 A=1\n20 B=2\n", "{UP}{UP}{^X}{LEFT}7", "10 A=7"),
        ("10 AC\n", "{UP}{^F}{RIGHT}{INS}B{RIGHT}D", "10 ABCD"),
        ("10 ABC\n", "{UP}{^F}{DEL}", "10 BC"),
        ("ONE TWO THREE\n", "{UP}{^F}{^D}", "ONE THREE"),
        ("ONE TWO THREE\n", "{UP}{^X}{^B}{^E}", "ONE TWO"),
        ("OLD LINE\n", "{UP}{RIGHT}{^U}NEW", "NEW"),
        ("A\nB\n", "{UP}{UP}{^J}", "AB"),
        ("AB\n", "{UP}{RIGHT}{INS}{^J}", "B"),
        ("A\n", "{^K}", "A"),
        ("A\n", "{HOME}", ""),
        ("", "A{TAB}B", "A       B"),
        ("猫と犬\n", "{UP}{RIGHT}{DEL}", "猫犬"),
        ("猫と犬\n", "{UP}{^X}{LEFT}{BS}", "猫犬"),
        ("ABC\n", "{UP}猫", "猫C"),
        ("X" * 100 + "\n", "{UP}Y", "X" * 80 + "Y" + "X" * 19),
        ("X" * 80 + "\nNEXT\n", "{UP}{UP}", "X" * 80),
        ("X" * 79 + "猫\n", "{UP}", "X" * 79 + "猫"),
        ("X" * 79 + "猫\n", "{UP}{UP}{DEL}", "X" * 78 + "猫"),
        ("\n" * 30, "X" * 300, "X" * 300),
    ],
)
def test_return_reads_the_line_as_it_stands(shown, keys, line):
    assert enter(computer(shown), keys) == line


def test_a_line_that_grows_pushes_the_next_one_down():
    pc = computer("A" * 79 + "\nNEXT\n")
    assert enter(pc, "{^K}{INS}123") == "123" + "A" * 79
    assert (pc.text.lines()[1:3], pc.text.row) == (["AA", "NEXT"], 2)


def test_an_answer_starts_at_the_cursor():
    pc = computer("Q" * 85 + "? ")
    assert enter(pc, "{BS}{LEFT}{UP}B{LEFT}{LEFT}{INS}A", whole_screen=False) == "AB"
    assert pc.text.lines()[1] == "QQQQQ? AB"


def test_an_interrupted_line_carries_on_unless_abandoned():
    pc = computer("? ")
    for keys in ("lost", "AB"):
        pc.editor.abandon()
        strike(pc, keys)
        with pytest.raises(InputEnded):
            pc.editor.read_line(pc.await_key, whole_screen=False)
    assert enter(pc, "C", whole_screen=False) == "ABC"


def test_giving_up():
    assert computer().editor.read_line(lambda: False, whole_screen=False) is None


def test_an_offer_is_edited_at_its_cursor():
    pc = computer()
    pc.editor.offer(sjis('10 A$="猫":PRIMT'), 14)
    assert enter(pc, "N") == '10 A$="猫":PRINT'
    pc.editor.offer(b"20 ", 3)
    pc.keyboard.type(b"END\r")
    assert pc.editor.read_line(pc.await_key, whole_screen=True) == b"20 END"


def test_rolling_through_the_listing():
    program = {number: b"%d REM" % number for number in range(10, 310, 10)}

    def listing(number, way):
        number = 10 if number is None else number + 10 * way
        return (number, program[number]) if number in program else None

    pc = computer()
    pc.editor.listing = listing
    assert enter(pc, "{ROLLUP}" * 40 + "{UP}") == "290 REM"
    assert pc.text.lines()[0] == "70 REM"
    assert enter(pc, "{ROLLDOWN}" * 2) == "50 REM"


@quick
@given(st.binary(max_size=300), st.binary(max_size=600), st.booleans(), st.integers(1, 25))
def test_a_pasted_line_arrives_exactly(line, clutter, whole_screen, rows):
    pc = computer()
    pc.text.set_window(0, rows)
    pc.text.write(clutter + b"\v")
    line = line.replace(b"\r", b"")
    pc.keyboard.type(line + b"\r")
    assert pc.editor.read_line(pc.await_key, whole_screen=whole_screen) == line


EDITS = ["A", "猫", "Z" * 35, "{BS}", "{DEL}", "{INS}", "{LEFT}", "{RIGHT}", "{^U}"]


@quick
@given(st.lists(st.sampled_from(EDITS), max_size=25), st.integers(0, 79), st.sampled_from([0, 23]))
def test_editing_an_answer_agrees_with_editing_a_list(edits, column, row):
    line, at, inserting = [], 0, False
    for edit in edits:
        if edit == "{BS}" and at:
            at -= 1
            del line[at]
        elif edit == "{DEL}":
            del line[at : at + 1]
        elif edit == "{INS}":
            inserting = not inserting
        elif edit in ("{LEFT}", "{RIGHT}"):
            at, inserting = max(0, min(at + (edit == "{RIGHT}") * 2 - 1, len(line))), False
        elif edit == "{^U}":
            line, at = [], 0
        elif not edit.startswith("{"):
            for character in edit:
                narrow = len(line) > at and line[at] != "猫"
                line[at : at + (not inserting) * (1 + (character == "猫" and narrow))] = character
                at += len(character)
    pc = computer()
    pc.text.locate(column, row)
    assert enter(pc, "".join(edits), whole_screen=False) == "".join(line)


KEYS = [*EDITS, *(f"{{{key}}}" for key in ["UP", "DOWN", "TAB", "^J", "^K", "^X", "^D", "ROLLUP"])]


@quick
@given(st.lists(st.sampled_from(KEYS), max_size=40), st.integers(0, 24), st.integers(1, 25))
def test_no_keys_take_the_cursor_off_the_screen(keys, top, rows):
    pc = computer("猫" * 900)
    size = len(pc.text.cells)
    pc.editor.listing = lambda number, way: (10, b"10 " + b"X" * 200)
    pc.text.set_window(top, rows)
    enter(pc, "".join(keys))
    assert (pc.text.column, len(pc.text.cells)) == (0, size)
    assert 0 <= pc.text.row <= pc.text.last_row


@pytest.mark.parametrize(
    ("typed", "line"),
    [
        ('load "ga\t', 'load "GAME.BAS'),
        ('load "ga\t\t', 'load "GAMES\\'),
        ('RUN"1:games\\\t', 'RUN"1:games\\OLD.BAS'),
        ('load "x\t', 'load "x'),
        ('PRINT "ga\tX', 'PRINT "ga       X'),
    ],
)
def test_tab_completes_a_file_name(boot, tmp_path, typed, line):
    (tmp_path / "GAMES").mkdir()
    (tmp_path / "GAME.BAS").touch()
    (tmp_path / "GAMES/OLD.BAS").touch()
    machine = boot(host=None)
    prompt = machine.prompt()
    prompt.step()
    machine.pc.keyboard.strike(typed.encode())
    prompt.step()
    assert machine.text().splitlines()[-1].replace("¥", "\\") == line
