"""SDL's keys as the PC-98's."""

import string

import pygame

from n88py.frontends.graphical.shortcuts import Keystroke
from n88py.hardware.keyboard import KEYS

# By position, as on a Japanese keyboard. The right Alt is left alone: many layouts type with it.
_RENAMED = r"""
    ESCAPE ESC  BACKSPACE BS  INSERT INS  DELETE DEL  PAGEDOWN ROLLUP  PAGEUP ROLLDOWN  END HELP
    PAUSE STOP  PRINTSCREEN COPY  CAPSLOCK CAPS  KP_ENTER RETURN
    LSHIFT SHIFT  RSHIFT SHIFT  LCTRL CTRL  RCTRL CTRL  LALT GRPH
    MINUS -  EQUALS ^  LEFTBRACKET @  RIGHTBRACKET [  BACKSLASH ]  NONUSHASH ]  GRAVE \
    SEMICOLON ;  APOSTROPHE :  COMMA ,  PERIOD .  SLASH /  NONUSBACKSLASH _
    INTERNATIONAL1 _  INTERNATIONAL2 KANA  INTERNATIONAL3 \  INTERNATIONAL4 XFER INTERNATIONAL5 NFER
    KP_MULTIPLY K*  KP_PLUS K+  KP_EQUALS K=  KP_PERIOD K.  KP_MINUS K-  KP_DIVIDE K/
"""
_WORDS = _RENAMED.split()
_KEYPAD = {f"KP_{digit}": f"K{digit}" for digit in string.digits}
_BY_SCANCODE: dict[int, str] = {
    getattr(pygame, f"KSCAN_{name}"): key
    for name, key in (
        *zip(KEYS, KEYS, strict=True),
        *zip(_WORDS[::2], _WORDS[1::2], strict=True),
        *_KEYPAD.items(),
    )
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
