"""Turns the user's characters into the machine's keys."""

import re
from collections.abc import Iterable

from n88py.hardware import charset
from n88py.hardware.computer import Computer
from n88py.hardware.keyboard import KEYS

LONGEST_PASTE = 2_000_000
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


def paste(pc: Computer, text: str) -> str:
    """Returns what went wrong, if anything."""
    if len(text) > LONGEST_PASTE:
        return f"Nothing was pasted: the limit is {LONGEST_PASTE:,} characters"
    data, problem = to_machine(text.removeprefix("\ufeff"), pc.text.graphic)
    pc.keyboard.type(data)
    return problem


def to_machine(text: str, graphic: bool) -> tuple[bytes, str]:
    """The keys for a text, and a report of any characters that had to become question marks."""
    text = re.sub(r"\r?\n", "\r", text)
    codes, lacking = {}, []
    for character in dict.fromkeys(text):
        try:
            codes[character] = charset.encode(character, graphic)
        except UnicodeEncodeError:
            codes[character] = b"?"
            lacking.append(character)
    data = b"".join(map(codes.__getitem__, text))
    if not lacking:
        return data, ""
    first, count = lacking[0], len(lacking)
    line = text.count("\r", 0, text.index(first)) + 1
    where = f" on line {line} of the pasted text" if "\r" in text else ""
    others = f" and {count - 1} more" if count > 1 else ""
    problem = f"Typed ? for {first} (U+{ord(first):04X}){where}{others}: "
    try:
        charset.encode(first, not graphic)
    except UnicodeEncodeError:
        return data, problem + "the PC-98 has no such character"
    return data, problem + f"that needs CONSOLE ,,,,{int(not graphic)} first"
