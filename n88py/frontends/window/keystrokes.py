"""SDL's keys as the PC-98's."""

import string

import pygame

from n88py.frontends.graphical.shortcuts import Keystroke
from n88py.hardware.keyboard import KEYS

# Keys go by their place on a Japanese keyboard. The right Alt is unused: many layouts type with it.
_RENAMED = r"""
    ESCAPE ESC  BACKSPACE BS  INSERT INS  DELETE DEL  PAGEDOWN ROLLUP  PAGEUP ROLLDOWN  END HELP
    PAUSE STOP  PRINTSCREEN COPY  CAPSLOCK CAPS  KP_ENTER RETURN
    LSHIFT SHIFT  RSHIFT SHIFT  LCTRL CTRL  RCTRL CTRL  LALT GRPH
    MINUS -  EQUALS ^  LEFTBRACKET @  RIGHTBRACKET [  BACKSLASH ]  NONUSHASH ]  GRAVE \
    SEMICOLON ;  APOSTROPHE :  COMMA ,  PERIOD .  SLASH /  NONUSBACKSLASH _
    INTERNATIONAL1 _  INTERNATIONAL2 KANA  INTERNATIONAL3 \  INTERNATIONAL4 XFER INTERNATIONAL5 NFER
    KP_MULTIPLY K*  KP_PLUS K+  KP_EQUALS K=  KP_PERIOD K.  KP_MINUS K-  KP_DIVIDE K/
""".split()  # noqa: SIM905
_BY_NAME = {key: key for key in KEYS} | dict(zip(_RENAMED[::2], _RENAMED[1::2], strict=True))
_BY_NAME |= {f"KP_{digit}": f"K{digit}" for digit in string.digits}
_BY_SCANCODE: dict[int, str] = {
    getattr(pygame, f"KSCAN_{name}"): key
    for name, key in _BY_NAME.items()
    if hasattr(pygame, f"KSCAN_{name}")
}
_MODIFIERS = range(pygame.KSCAN_LCTRL, pygame.KSCAN_RGUI + 1)
_LABELS = {pygame.K_PAGEUP: "PAGEUP", pygame.K_PAGEDOWN: "PAGEDOWN"}


def keystroke(event: pygame.Event) -> Keystroke:
    return Keystroke(
        event.scancode,
        _BY_SCANCODE.get(event.scancode),
        _LABELS.get(event.key) or pygame.key.name(event.key).upper(),
        control=bool(event.mod & pygame.KMOD_CTRL),
        shift=bool(event.mod & pygame.KMOD_SHIFT),
        command=bool(event.mod & pygame.KMOD_GUI),
        is_modifier=event.scancode in _MODIFIERS,
    )
