"""The services of INT 18h that routines commonly ask for: keys, the screens and the speaker."""

from typing import Protocol

from n88py.charset import HALF_WIDTH_ROWS
from n88py.hardware import font
from n88py.hardware.computer import Computer
from n88py.hardware.graphics.bitmaps import cut
from n88py.hardware.keyboard import BIOS_SHIFTS, BIOS_TABLE
from n88py.hardware.memory import TEXT
from n88py.hardware.text.cells import COLUMNS, ROWS
from n88py.runtime.errors import unavailable

INTERRUPT = 0x18
_ATTRIBUTES = TEXT.start + 0x2000
_SMALL, _ONE_BYTE = 0x00, 0x80


class Registers(Protocol):
    def __getitem__(self, name: str) -> int: ...

    def __setitem__(self, name: str, value: int) -> None: ...

    def store(self, address: int, data: bytes) -> None: ...


class NeedsKey(Exception):
    """The routine has to ask for the service again once a key has come."""


def serve(pc: Computer, cpu: Registers) -> None:
    match service := cpu["AH"]:
        case 0x00:
            if (key := pc.keyboard.bios_key(take=True)) is None:
                raise NeedsKey
            cpu["AX"] = key
        case 0x01 | 0x05:
            pc.poll_keys()
            key = pc.keyboard.bios_key(take=service == 0x05)
            cpu["BH"] = int(key is not None)
            if key is not None:
                cpu["AX"] = key
        case 0x02:
            cpu["AL"] = pc.memory.peek(BIOS_SHIFTS)
        case 0x04:
            cpu["AH"] = pc.memory.peek(BIOS_TABLE + cpu["AL"] % 16)
        case 0x0C | 0x0D:
            pc.text.visible = service == 0x0C
        case 0x11 | 0x12:
            pc.bios_cursor = pc.bios_cursor._replace(shown=service == 0x11)
        case 0x13:
            row, column = divmod(cpu["DX"] // 2, COLUMNS)
            pc.bios_cursor = pc.bios_cursor._replace(place=(column * pc.text.width // COLUMNS, row))
        case 0x14:
            cpu.store(cpu["BX"] * 16 + cpu["CX"], _glyph(pc, cpu["DX"]))
        case 0x16:
            pc.memory.write(TEXT.start, bytes([cpu["DL"], 0]) * (COLUMNS * ROWS))
            pc.memory.write(_ATTRIBUTES, bytes([cpu["DH"], 0]) * (COLUMNS * ROWS))
        case 0x17 | 0x18:
            pc.sound.switch_speaker(service == 0x17)
        case 0x40 | 0x41:
            pc.graphics.visible = service == 0x40
        case _:
            raise unavailable("service {:02X}h of interrupt 18h", service)


def _glyph(pc: Computer, code: int) -> bytes:
    """Returns a glyph's height and width in units of 8 dots, and then its rows."""
    high, low = divmod(code, 256)
    if high == _SMALL:
        return b"\1\1" + bytes(upper | lower for upper, lower in cut(font.glyph(low), 2, 2))
    if high == _ONE_BYTE:
        return b"\2\1" + font.glyph(low)
    rows = pc.text.user_glyphs.get(code) or font.kanji(code)
    return b"\2\1" + rows[::2] if high in HALF_WIDTH_ROWS else b"\2\2" + rows
