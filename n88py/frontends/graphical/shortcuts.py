"""What the user can ask of the front end itself. The menu and the sheet of keys come from here."""

import string
from collections.abc import Callable
from enum import Enum
from typing import NamedTuple

from n88py.messages import Message


class Shortcut(Enum):
    """Each row has a label, and then its keys. The menu shows the first key."""

    MENU = Message("Menu"), "F12"
    HELP = Message("Keys"), "Ctrl+Shift+H"
    README = Message("The program's text file"), "Ctrl+Shift+F1"
    CODE = Message("Code view"), "Ctrl+Shift+D"
    PICKER = Message("List of programs"), "Ctrl+Shift+L"
    RESET = Message("Reset the screen and the sound"), "Ctrl+Shift+R"
    SAVE_STATE = Message("Save the state"), "Ctrl+Shift+F2"
    LOAD_STATE = Message("Load the state"), "Ctrl+Shift+F9"
    REWIND = Message("Rewind"), "Ctrl+Shift+Z"
    PAUSE = Message("Pause"), "Ctrl+Shift+Space", "Ctrl+S"
    FASTER = Message("Faster"), "Ctrl+Shift+Up"
    SLOWER = Message("Slower"), "Ctrl+Shift+Down"
    USUAL_SPEED = Message("Normal speed"), "Ctrl+Shift+A"
    PERIOD_SPEED = Message("Period speed"), "Ctrl+Shift+E"
    FULL_SPEED = Message("Full speed"), "Ctrl+Shift+T"
    MUTE = Message("Mute"), "Ctrl+Shift+F3"
    FULL_SCREEN = Message("Full screen"), "F11", "Ctrl+Shift+F"
    SCAN_LINES = (Message("Scan lines"),)
    PICTURE = Message("Save a picture"), "Ctrl+Shift+S"
    RECORD = Message("Record picture and sound"), "Ctrl+Shift+F7"
    COPY = Message("Copy"), "Ctrl+Shift+C"
    PASTE = Message("Paste"), "Ctrl+V", "Ctrl+Shift+V", "Shift+Insert"
    BACK = Message("Scroll back"), "Shift+Page Up"
    FORWARD = Message("Scroll forward"), "Shift+Page Down"
    HIDE_OUTPUT = Message("Throw away text output"), "Ctrl+O"

    def __init__(self, label: Message, *keys: str) -> None:
        self._label, self.keys = label, keys

    @property
    def label(self) -> str:
        return self._label.for_user()


OTHER_KEYS: dict[Message, dict[str, str]] = {
    Message("The PC-98's keys"): {
        "Ctrl+C, Pause": "STOP",
        "End, Ctrl+A": Message("HELP: go to the error"),
        Message("Left Alt"): "GRPH",
        "Home": Message("Clear the screen (with Shift: go to its top)"),
        "Page Up, Page Down": Message("Earlier and later program lines"),
        Message("Arrows"): Message("Also keypad 2, 4, 6 and 8 in games that scan keys"),
    },
    Message("The editor: change any line and press Return"): {
        "Insert, Ctrl+R": Message("Insert mode"),
        "Ctrl+B, Ctrl+F": Message("Move a word left or right"),
        "Ctrl+X": Message("Move to the end of the line"),
        "Ctrl+D": Message("Delete a word"),
        "Ctrl+E": Message("Erase to the end of the line"),
        "Ctrl+U": Message("Erase the line"),
        "Ctrl+J": Message("Join two lines (in insert mode: split one)"),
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
