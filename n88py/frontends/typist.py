"""Presses the machine's keys, for front ends that have characters and no keyboard."""

from collections.abc import Iterable

from n88py.hardware import charset
from n88py.hardware.computer import Computer
from n88py.hardware.keyboard import KEYS

_CONTROL_KEYS = {"\r": "RETURN", "\n": "RETURN", "\t": "TAB", "\b": "BS", "\x1b": "ESC"}


def keys_for(character: str) -> tuple[tuple[str, ...], str]:
    """The keys that go down for a character, and the text that is still to be typed."""
    if character in _CONTROL_KEYS:
        return (_CONTROL_KEYS[character],), ""
    key = "SPACE" if character == " " else character.upper()
    return ((key,) if key in KEYS and character.isascii() else ()), character


def character_of(key: str) -> str:
    """What a key types, if it is a plain character."""
    if key == "SPACE":
        return " "
    return key[-1].lower() if len(key) == 1 or (len(key) == 2 and key[0] == "K") else ""


def press(pc: Computer, keys: Iterable[str], text: str, repeat: bool = False) -> None:
    """The caller releases the keys."""
    for key in keys:
        pc.keyboard.press(key, repeat)
    if text:
        pc.keyboard.strike(charset.encode_lossy(text, pc.text.graphic), repeat)
