"""What the user can ask of the front end itself. The menu and the sheet of keys come from here."""

import string
from collections.abc import Callable
from enum import Enum
from typing import NamedTuple


class Shortcut(Enum):
    """Each row has a label, and then its keys. The menu shows the first key."""

    MENU = "Menu", "F12"
    HELP = "Keys", "Ctrl+Shift+H"
    README = "The program's text file", "Ctrl+Shift+F1"
    CODE = "Code view", "Ctrl+Shift+D"
    PICKER = "List of programs", "Ctrl+Shift+L"
    RESET = "Reset the screen and the sound", "Ctrl+Shift+R"
    SAVE_STATE = "Save the state", "Ctrl+Shift+F2"
    LOAD_STATE = "Load the state", "Ctrl+Shift+F9"
    REWIND = "Rewind", "Ctrl+Shift+Z"
    PAUSE = "Pause", "Ctrl+Shift+Space", "Ctrl+S"
    FASTER = "Faster", "Ctrl+Shift+Up"
    SLOWER = "Slower", "Ctrl+Shift+Down"
    USUAL_SPEED = "Normal speed", "Ctrl+Shift+A"
    PERIOD_SPEED = "Period speed", "Ctrl+Shift+E"
    FULL_SPEED = "Full speed", "Ctrl+Shift+T"
    MUTE = "Mute", "Ctrl+Shift+F3"
    FULL_SCREEN = "Full screen", "F11", "Ctrl+Shift+F"
    SCAN_LINES = ("Scan lines",)
    PICTURE = "Save a picture", "Ctrl+Shift+S"
    RECORD = "Record picture and sound", "Ctrl+Shift+F7"
    COPY = "Copy", "Ctrl+Shift+C"
    PASTE = "Paste", "Ctrl+V", "Ctrl+Shift+V", "Shift+Insert"
    BACK = "Scroll back", "Shift+Page Up"
    FORWARD = "Scroll forward", "Shift+Page Down"
    HIDE_OUTPUT = "Throw away text output", "Ctrl+O"

    def __init__(self, label: str, *keys: str) -> None:
        self.label, self.keys = label, keys


OTHER_KEYS = {
    "The PC-98's keys": {
        "Ctrl+C, Pause": "STOP",
        "End, Ctrl+A": "HELP: go to the error",
        "Left Alt": "GRPH",
        "Home": "Clear the screen (with Shift: go to its top)",
        "Page Up, Page Down": "Earlier and later program lines",
        "Arrows": "Also keypad 2, 4, 6 and 8 in games that scan keys",
    },
    "The editor: change any line and press Return": {
        "Insert, Ctrl+R": "Insert mode",
        "Ctrl+B, Ctrl+F": "Move a word left or right",
        "Ctrl+X": "Move to the end of the line",
        "Ctrl+D": "Delete a word",
        "Ctrl+E": "Erase to the end of the line",
        "Ctrl+U": "Erase the line",
        "Ctrl+J": "Join two lines (in insert mode: split one)",
    },
}
"""The sheet of keys lists these under their headings, before the shortcuts."""


class Command(NamedTuple):
    """What a host does for a shortcut."""

    do: Callable[[], object]
    is_on: Callable[[], bool | None] = lambda: None
    """A command that switches something says here whether it is on."""
    is_possible: Callable[[], bool] = lambda: True


Commands = dict[Shortcut, Command]
"""A host leaves out the shortcuts that do not apply to it, and the menu then lacks them too."""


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
    text: str = ""
    """A pad's key types this. The text of a real key comes from the system, as another event."""

    @classmethod
    def named(cls, name: str, code: object = None) -> "Keystroke":
        """Returns the keystroke for a name in the table, such as "Shift+Page Up"."""
        *modifiers, label = name.replace(" ", "").upper().split("+")
        return cls(code, None, label, "CTRL" in modifiers, "SHIFT" in modifiers)

    @property
    def is_stop(self) -> bool:
        return self.key == "STOP" or (self.control and self.control_key == "C")

    @property
    def control_key(self) -> str | None:
        """Control keys go by the letter on them, or by position if that is no Latin letter."""
        is_letter = len(self.label) == 1 and self.label in string.ascii_uppercase
        return self.label if self.control and is_letter else self.key

    @property
    def shortcut(self) -> Shortcut | None:
        if self.command and not (self.control and self.shift):
            is_free = self.label not in _SYSTEM_COMMANDS
            return _BY_KEYS.get(Keystroke(None, None, self.label, True, True)) if is_free else None
        return _BY_KEYS.get(Keystroke(None, None, self.label, self.control, self.shift))


_SYSTEM_COMMANDS = ("H", "SPACE")
"""On a Mac, Cmd serves for Ctrl+Shift. With these keys it hides the window and opens Spotlight."""
_BY_KEYS = {Keystroke.named(name): shortcut for shortcut in Shortcut for name in shortcut.keys}
