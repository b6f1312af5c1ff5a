"""Turns the user's characters into the machine's keys."""

import re
from collections.abc import Iterable

from n88py import charset
from n88py.hardware.computer import Computer
from n88py.hardware.keyboard import KEYS
from n88py.messages import Message
from n88py.messages.characters import MODES, describe_lacking

LONGEST_PASTE = 2_000_000
_CONTROL_KEYS = {"\r": "RETURN", "\n": "RETURN", "\t": "TAB", "\b": "BS", "\x1b": "ESC"}


def keys_for(character: str) -> tuple[tuple[str, ...], str]:
    """Returns the keys that go down for a character, and the text that must still be typed."""
    if character in _CONTROL_KEYS:
        return (_CONTROL_KEYS[character],), ""
    key = "SPACE" if character == " " else character.upper()
    return ((key,) if key in KEYS and character.isascii() else ()), character


def character_of(key: str) -> str:
    """Returns the plain character that a key types, if any."""
    if key == "SPACE":
        return " "
    return key[-1].lower() if len(key) == 1 or (len(key) == 2 and key[0] == "K") else ""


def press(pc: Computer, keys: Iterable[str], text: str, repeat: bool = False) -> None:
    """Presses keys and types their text. The caller releases the keys."""
    for key in keys:
        pc.keyboard.press(key, repeat)
    if text:
        strike(pc, text, repeat)


def strike(pc: Computer, text: str, repeat: bool) -> None:
    """Types the text that came from one keystroke or from an input method."""
    data, problem = to_machine(text, pc.text.graphic)
    if problem:
        pc.host.notify(Message("Typing: {}", problem))
    pc.keyboard.strike(data, repeat and len(data) == 1)


def paste(pc: Computer, text: str) -> None:
    if len(text) > LONGEST_PASTE:
        pc.host.notify(Message("Nothing was pasted: the limit is {:,} characters", LONGEST_PASTE))
        return
    data, problem = to_machine(text, pc.text.graphic)
    pc.keyboard.type(data)
    if problem:
        pc.host.notify(Message("Pasted text: {}", problem))


def to_machine(text: str, graphic: bool) -> tuple[bytes, Message]:
    """Returns a text as key codes, and a report of any characters that the machine lacks."""
    text = re.sub(r"\r?\n", "\r", text)
    data = charset.encode_lossy(text, graphic)
    if not (lacking := charset.lacking(text, graphic)):
        return data, Message()
    line = text.count("\r", 0, text.find(lacking[0])) + 1
    problem = describe_lacking(lacking, graphic)
    if "\r" in text.strip():
        problem = Message("{} (first on line {})", problem, line)
    if len(charset.lacking("".join(lacking), not graphic)) < len(lacking):
        other = not graphic
        problem = Message(
            "{}. CONSOLE ,,,,{} switches to the {}", problem, int(other), MODES[other]
        )
    return data, problem
