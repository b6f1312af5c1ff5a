"""The keys that are for the front end, and not for the machine."""

from enum import Enum, auto
from typing import NamedTuple

GUIDE = """\
 THE WINDOW  (on a Mac, Cmd serves for Ctrl+Shift, but not with Space)
  Ctrl+V          Paste               Ctrl+Shift+C    Copy the selection
  Ctrl+Shift+S    Save a PNG          Ctrl+Shift+F    Full screen (F11)
  Ctrl+Shift+R    Reset the screen and the sound; the program stays
  Shift+PgUp/PgDn Scroll back through the text, as the mouse wheel does
  Drag to select text. Drop a file or a folder on the window to open it.
  Ctrl+Shift+L    Back to the list of a folder's programs
 THE SPEED
  Ctrl+Shift+Up   Faster              Ctrl+Shift+Down Slower
  Ctrl+Shift+T    Full speed, back    Ctrl+Shift+E    Period speed, back
  Ctrl+Shift+A    Normal (auto)       Ctrl+Shift+Space, Ctrl+S  Pause
 THE PC-98'S KEYS
  Ctrl+C, Pause   STOP                End, Ctrl+A     HELP: go to the error
  Left Alt        GRPH                Home            Clear (Shift: home)
  PgUp, PgDn      Earlier, later program lines
  Ctrl+O          Text output off, on
  Arrows          Also keypad 2 4 6 8 in games that scan the keys
 THE EDITOR  (move to any line, change it and press Return)
  Insert, Ctrl+R  Insert mode         Ctrl+X          End of the line
  Ctrl+B, Ctrl+F  Word left, right    Ctrl+D          Delete a word
  Ctrl+E          Erase to the end    Ctrl+U          Erase the line
  Ctrl+J          Join two lines; in insert mode, split one"""


class Shortcut(Enum):
    HELP = auto()
    FULL_SCREEN = auto()
    COPY = auto()
    PASTE = auto()
    PICTURE = auto()
    FASTER = auto()
    SLOWER = auto()
    FULL_SPEED = auto()
    PERIOD_SPEED = auto()
    USUAL_SPEED = auto()
    RESET = auto()
    PICKER = auto()
    BACK = auto()
    FORWARD = auto()
    PAUSE = auto()
    MUTE = auto()


class Keystroke(NamedTuple):
    """One of the user's keys, as it goes down."""

    code: object
    """The code tells this key from any other."""
    key: str | None
    """The PC-98 has this key in the same place."""
    label: str = ""
    """The label is in upper case: a letter, or a name such as F12 or PAGEUP."""
    control: bool = False
    shift: bool = False
    command: bool = False
    is_modifier: bool = False

    @property
    def shortcut(self) -> Shortcut | None:
        if self.control and self.shift:
            return _WITH_CTRL_SHIFT.get(self.label)
        if self.command:
            return None if self.label in _SYSTEM_COMMANDS else _WITH_CTRL_SHIFT.get(self.label)
        table = _WITH_CTRL if self.control else _WITH_SHIFT if self.shift else _ALONE
        return table.get(self.label)


_SYSTEM_COMMANDS = ("H", "SPACE")
"""With Cmd these hide the window and open Spotlight."""
_ALONE = {"F12": Shortcut.HELP, "F11": Shortcut.FULL_SCREEN}
_WITH_SHIFT = {"INSERT": Shortcut.PASTE, "PAGEUP": Shortcut.BACK, "PAGEDOWN": Shortcut.FORWARD}
_WITH_CTRL = {"V": Shortcut.PASTE, "S": Shortcut.PAUSE, "O": Shortcut.MUTE}
_WITH_CTRL_SHIFT = {
    "H": Shortcut.HELP,
    "F": Shortcut.FULL_SCREEN,
    "C": Shortcut.COPY,
    "V": Shortcut.PASTE,
    "S": Shortcut.PICTURE,
    "R": Shortcut.RESET,
    "L": Shortcut.PICKER,
    "UP": Shortcut.FASTER,
    "DOWN": Shortcut.SLOWER,
    "T": Shortcut.FULL_SPEED,
    "E": Shortcut.PERIOD_SPEED,
    "A": Shortcut.USUAL_SPEED,
    "SPACE": Shortcut.PAUSE,
}
