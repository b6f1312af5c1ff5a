"""The game and the table of keys in games.md, in a real window."""

import numpy as np

from tests.frontends.window import until
from tests.manual.pages import Page, arguments

PAGE = Page.named("docs/games.md")
CYAN = (0, 255, 255)
# Xvfb has an American keyboard. These are its keys in the places of the Japanese ones.
X_NAMES = """
    0 KP_Insert  1 KP_End  2 KP_Down  3 KP_Next  4 KP_Left  5 KP_Begin  6 KP_Right  7 KP_Home
    8 KP_Up  9 KP_Prior  * KP_Multiply  + KP_Add  - KP_Subtract  / KP_Divide  . KP_Delete
"""
KEYPAD = dict(zip(X_NAMES.split()[::2], X_NAMES.split()[1::2], strict=True))
PLACES = {f"keypad {mark}": name for mark, name in KEYPAD.items()} | {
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


def test_swarm_can_be_read(window):
    window = window(*arguments(PAGE.code("n88py demo")))
    window.shows("SPACE")
    window.press("ctrl+c")
    window.shows("Break in")
    window.type("LIST -1000")
    window.shows("1000 ' SWARM")
