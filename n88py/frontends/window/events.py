"""pygame's events, and those that it or the system leaves out."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import suppress

import pygame

_LONG_COMPOSITION = 0x305
"""This is SDL_TEXTEDITING_EXT, sent for more than ten kana. pygame drops its text."""
_PEEK = 1
_MOST_AT_ONCE = 64
_MODE_KEYS = (pygame.KSCAN_GRAVE, pygame.KSCAN_CAPSLOCK, pygame.KSCAN_INTERNATIONAL2)


class _Composition(ctypes.Structure):
    """An SDL_TextEditingExtEvent, in the 56 bytes of an SDL_Event."""

    _fields_ = (
        ("head", ctypes.c_uint32 * 3),
        ("text", ctypes.c_void_p),
        ("rest", ctypes.c_char * (32 if sys.maxsize > 2**32 else 40)),
    )


class Events:
    def __init__(self) -> None:
        self._sdl = sdl()
        self._peeked = (_Composition * _MOST_AT_ONCE)()
        if self._sdl:
            os.environ.setdefault("SDL_IME_SUPPORT_EXTENDED_TEXT", "1")

    def take(self) -> Iterator[pygame.Event]:
        pygame.event.pump()
        compositions = iter(self._long_compositions())
        for event in pygame.event.get(pump=False):
            if event.type != _LONG_COMPOSITION:
                yield event
            elif text := next(compositions, ""):
                yield pygame.Event(pygame.TEXTEDITING, text=text)
            if event.type == pygame.KEYDOWN and _never_comes_up(event.scancode):
                yield pygame.Event(pygame.KEYUP, event.dict)

    def _long_compositions(self) -> list[str]:
        """Returns the texts of the queued long compositions, and frees them as SDL requires."""
        if not self._sdl:
            return []
        kinds = _LONG_COMPOSITION, _LONG_COMPOSITION
        count = self._sdl.SDL_PeepEvents(self._peeked, _MOST_AT_ONCE, _PEEK, *kinds)
        texts = []
        for event in self._peeked[: max(count, 0)]:
            texts.append((ctypes.c_char_p(event.text).value or b"").decode(errors="replace"))
            self._sdl.SDL_free(ctypes.c_void_p(event.text))
        return texts


def _never_comes_up(scancode: int) -> bool:
    """Windows reports no release of the keys that switch a Japanese keyboard's input method."""
    return sys.platform == "win32" and scancode in _MODE_KEYS


def sdl() -> ctypes.CDLL | None:
    """Returns the SDL 2 that pygame has loaded. Except on Windows, a pygame module leads to it."""
    with suppress(OSError, AttributeError):
        library = ctypes.CDLL("SDL2.dll" if sys.platform == "win32" else pygame.event.__file__)
        if pygame.get_sdl_version()[0] == 2 and library.SDL_PeepEvents:
            return library
    return None
