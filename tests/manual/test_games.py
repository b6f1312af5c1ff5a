"""The game and the table of keys in games.md, in a real window.

SWARM is stopped and listed in tests/frontends/test_window.py.
"""

import numpy as np

from tests.frontends.window import until
from tests.manual.pages import Page

PAGE = Page.named("docs/games.md")
CYAN = (0, 255, 255)
# Xvfb has an American keyboard. These are its keys in the places of the Japanese ones.
KEYPAD = {
    "0": "Insert", "1": "End", "2": "Down", "3": "Next", "4": "Left", "5": "Begin", "6": "Right",
    "7": "Home", "8": "Up", "9": "Prior", "*": "Multiply", "+": "Add", "-": "Subtract",
    "/": "Divide", ".": "Delete",
}  # fmt: skip
PLACES = {f"keypad {mark}": f"KP_{name}" for mark, name in KEYPAD.items()} | {
    "@": "bracketleft", "[": "bracketright", "]": "backslash", "\\": "grave", "^": "equal",
    "-": "minus", ":": "apostrophe", ";": "semicolon", ",": "comma", ".": "period", "/": "slash",
    "_": "94", "RETURN": "Return", "HOME": "Home", "DEL": "Delete", "SPACE": "space",
    "ESC": "Escape", "TAB": "Tab", "HELP": "End", "ROLLUP": "Next", "ROLLDOWN": "Prior",
    "BS": "BackSpace", "INS": "Insert", **{f"F{n}": f"F{n}" for n in range(1, 11)},
}  # fmt: skip
ALONE = {
    "Shift_L": ["SHIFT"],
    "Control_L": ["CTRL"],
    "Alt_L": ["GRPH"],
    "Up": ["UP", "keypad 8"],
    "Down": ["DOWN", "keypad 2"],
    "Left": ["LEFT", "keypad 4"],
    "Right": ["RIGHT", "keypad 6"],
}


def test_the_game_is_played(window, write):
    write("BAT.BAS", PAGE.blocks("basic")[0])
    window = window("BAT.BAS")

    def bat():
        row = (np.asarray(window.picture())[2 * 380] == CYAN).all(axis=1)
        return np.flatnonzero(row)[0] // 2 if row.any() else None

    def moves_left():
        """A game that was lost before the key went down is started again."""
        if window.text().endswith("MISSED\nOk"):
            window.type("CLS:RUN")
        window.do("keydown", "Left", "sleep", "0.05", "keyup", "Left")
        return (bat() or 280) < 280

    until(moves_left)
    window.shows("MISSED")


def test_the_dump_names_the_games_loop(shell, write):
    write("BAT.BAS", PAGE.blocks("basic")[0])
    assert shell(PAGE.code("n88py run")).stdout.split()[:2] == ["40-100", "paced:"]


def test_every_key_has_its_bit(window, write):
    """The program shows the ports as one row of dots, in which a key that is down is lit."""
    ports = "FOR P=0 TO 12:POKE 80*300+P,255-INP(&HE0+P):NEXT"
    write("KEYS.BAS", f"10 DEF SEG=&HA800:{ports}:GOTO 10")
    window = window("KEYS.BAS")
    rows = [row for row in PAGE.rows() if row[0].startswith("&HE")]
    names = [cell.strip("`") for row in rows for cell in reversed(row[1:])]

    def hold(keys, expected):
        def lit():
            dots = np.asarray(window.picture())[2 * 300, : 2 * len(names) : 2].any(axis=1)
            return {names[index] for index in np.flatnonzero(dots)}

        window.do("keydown", "--delay", "1", *keys)
        until(lambda: lit() == set(expected))
        window.do("keyup", "--delay", "1", *keys)

    places = {name: name.lower() for name in names if len(name) == 1} | PLACES
    # Each key is held in the rounds that its number has bits for, so no two can be swapped.
    for bit in range(len(places).bit_length()):
        held = [name for number, name in enumerate(places, 1) if number >> bit & 1]
        hold([places[name] for name in held], held)
    for key, expected in ALONE.items():
        hold([key], expected)
