"""A browser's keys as the PC-98's, by their position on a Japanese keyboard."""

import re

from n88py.frontends.graphical.shortcuts import Keystroke
from n88py.hardware.keyboard import KEYS

_RENAMED = r"""
    Escape ESC  Backspace BS  Insert INS  Delete DEL  PageDown ROLLUP  PageUp ROLLDOWN  End HELP
    Pause STOP  PrintScreen COPY  CapsLock CAPS  Enter RETURN  NumpadEnter RETURN
    ShiftLeft SHIFT  ShiftRight SHIFT  ControlLeft CTRL  ControlRight CTRL  AltLeft GRPH
    Minus -  Equal ^  BracketLeft @  BracketRight [  Backslash ]  Backquote \
    Semicolon ;  Quote :  Comma ,  Period .  Slash /  IntlBackslash _
    IntlRo _  KanaMode KANA  IntlYen \  Convert XFER  NonConvert NFER
    NumpadMultiply K*  NumpadAdd K+  NumpadEqual K=  NumpadDecimal K.  NumpadSubtract K-
    NumpadDivide K/
""".split()  # noqa: SIM905
_BY_CODE = dict(zip(_RENAMED[::2], _RENAMED[1::2], strict=True))
_NEVER_RELEASED = ("Hankaku", "Zenkaku", "ZenkakuHankaku", "Alphanumeric")
_MODIFIERS = ("Shift", "Control", "Alt", "AltGraph", "Meta")


def keystroke(code: str, key: str, control: bool, shift: bool, meta: bool) -> Keystroke:
    """Makes a keystroke from the fields of a KeyboardEvent. A phone's keys have no code."""
    code = code or key
    plain = re.sub("^(Key|Digit|Arrow)", "", code).replace("Numpad", "K").upper()
    label = "SPACE" if key == " " else key.removeprefix("Arrow").upper()
    own = None if key in _NEVER_RELEASED else _BY_CODE.get(code, plain if plain in KEYS else None)
    return Keystroke(code, own, label, control, shift, meta, is_modifier=key in _MODIFIERS)
