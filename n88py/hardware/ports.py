"""The I/O ports: keys, vertical sync, interrupts, pages, palette, GRCG and sound."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from n88py.hardware.computer import Computer
from n88py.hardware.graphics.palette import rgb
from n88py.messages import Message, off_the_web
from n88py.runtime.errors import BasicError, unavailable

_SYNC = 0x20
_KEY_POLL_SECONDS = 0.01
_RED, _GREEN, _BLUE = range(3)

_Writer = Callable[[Computer, int], object]


class _Wiring(NamedTuple):
    key_rows: range
    readers: Mapping[int, Callable[[Computer], int]]
    sync: Mapping[int, int]
    """These ports have the sync bit. Each maps to the value of its other bits."""
    writers: Mapping[int, _Writer]


def is_key_row(port: float | None) -> bool:
    """Returns whether a port is a row of the key matrix on either machine."""
    return any(port in wiring.key_rows for wiring in _WIRINGS.values())


def read_port(pc: Computer, port: int) -> int:
    wiring = _WIRINGS[pc.model.name]
    if port in wiring.key_rows:
        pc.poll_keys()
        return pc.keyboard.matrix_row(port - wiring.key_rows.start)
    if port in wiring.sync:
        return wiring.sync[port] | (_SYNC if pc.pace.read_sync() else 0)
    if reader := wiring.readers.get(port):
        return reader(pc)
    if port in pc.sound.PORTS:
        return pc.sound.inp(port)
    raise _missing(pc, port)


def write_port(pc: Computer, port: int, value: int) -> None:
    if writer := _WIRINGS[pc.model.name].writers.get(port):
        writer(pc, value)
    elif port in pc.sound.PORTS:
        pc.sound.out(port, value)
    else:
        raise _missing(pc, port)


def await_port(pc: Computer, port: int, mask: int, flip: int) -> None:
    """Waits until one of the masked bits, after flipping, is 1."""
    wiring = _WIRINGS[pc.model.name]
    if port in wiring.sync:
        if (wiring.sync[port] ^ flip) & mask:
            return
        if mask & _SYNC:
            pc.pace.await_sync()
            return
    while not (read_port(pc, port) ^ flip) & mask:
        if port not in wiring.key_rows:
            pc.poll_keys()  # It notices a wait that can never end.
        pc.clock.wait(_KEY_POLL_SECONDS)
        pc.safepoint()


def _missing(pc: Computer, port: int) -> BasicError:
    error = unavailable("port {:02X}h", port)
    # A program that is running 8086 code is not for the other machine.
    for name, wiring in () if pc.in_machine_code else _WIRINGS.items():
        if name != pc.model.name and port in (*wiring.key_rows, *wiring.sync, *wiring.writers):
            advice = Message("if the program is for the other machine, use --machine {}", name)
            error.add(off_the_web(advice))
    return error


def _commands(port: int, actions: Mapping[int, Callable[[Computer], object]]) -> _Writer:
    """Returns the writer for a port that takes only certain values."""

    def write(pc: Computer, value: int) -> None:
        if value not in actions:
            raise unavailable("command {:02X}h of port {:02X}h", value, port)
        actions[value](pc)

    return write


def _scan_code(pc: Computer) -> int:
    pc.poll_keys()
    return pc.keyboard.last_scan_code


def _unseen(pc: Computer, value: int = 0) -> None:
    """Ignores a write whose effect is invisible on a 400-line monitor, or is only a tiny delay."""


def _show(pc: Computer, text: bool | None = None, graphics: bool | None = None) -> None:
    if text is not None:
        pc.text.visible = text
    if graphics is not None:
        pc.graphics.visible = graphics


def _choose_palette(pc: Computer, analogue: bool) -> None:
    pc.graphics.palette.analogue = analogue
    pc.graphics.palette.shown_planes = 4 if analogue else 3


def _pc98_palette(entry: int, component: int | None, pc: Computer, value: int) -> None:
    """Sets `entry` and `entry + 4` of a digital palette, or an analogue one's index or level."""
    palette = pc.graphics.palette
    if not palette.analogue:
        palette.entries[entry], palette.entries[entry + 4] = rgb(value >> 4, 1), rgb(value, 1)
    elif component is None:
        palette.selected = value & 15
    else:
        palette.set_component(palette.selected, component, (value & 15) / 15)


def _pc88_palette(entry: int, pc: Computer, value: int) -> None:
    palette = pc.graphics.palette
    if not palette.analogue:
        palette.entries[entry] = rgb(value, 1)
    elif value & 0x40:
        palette.set_component(entry, _GREEN, (value & 7) / 7)
    else:
        palette.set_component(entry, _RED, (value >> 3 & 7) / 7)
        palette.set_component(entry, _BLUE, (value & 7) / 7)


def _switch_plane(plane: int | None, pc: Computer, value: int) -> None:
    pc.memory.switch_plane(plane)


_TEXT_OFF, _TEXT_ON = partial(_show, text=False), partial(_show, text=True)
_GRAPHICS_OFF, _GRAPHICS_ON = partial(_show, graphics=False), partial(_show, graphics=True)
_PC98_READERS = {0x02: lambda pc: pc.interrupts.mask, 0x41: _scan_code}
_PC98_WRITERS: Mapping[int, _Writer] = {
    0x00: _commands(0x00, dict.fromkeys((0x20, 0x62), lambda pc: pc.interrupts.end())),
    0x02: lambda pc, value: pc.interrupts.set_mask(value),
    0x5F: _unseen,
    0x62: _commands(0x62, {0x0C: _TEXT_OFF, 0x0D: _TEXT_ON}),
    0x64: lambda pc, value: pc.interrupts.arm(),
    0x68: _commands(
        0x68,
        {
            0x08: _unseen,  # These two fill or blank every second scan line.
            0x09: _unseen,
            0x0E: partial(_show, text=False, graphics=False),
            0x0F: partial(_show, text=True, graphics=True),
        },
    ),
    0x6A: _commands(
        0x6A, {value: partial(_choose_palette, analogue=bool(value)) for value in (0, 1)}
    ),
    0x6C: _unseen,
    0x7C: lambda pc, value: pc.memory.charger.set_mode(value),
    0x7E: lambda pc, value: pc.memory.charger.set_tile(value),
    0xA2: _commands(0xA2, {0x0C: _GRAPHICS_OFF, 0x0D: _GRAPHICS_ON}),
    0xA4: lambda pc, value: pc.graphics.show_bank(value & 1),
    0xA6: lambda pc, value: pc.graphics.activate_bank(value & 1),
    0xA8: partial(_pc98_palette, 3, None),
    0xAA: partial(_pc98_palette, 1, _GREEN),
    0xAC: partial(_pc98_palette, 2, _RED),
    0xAE: partial(_pc98_palette, 0, _BLUE),
}
_PC88_WRITERS: Mapping[int, _Writer] = {
    0x51: _commands(0x51, {0x00: _TEXT_OFF, 0x20: _TEXT_ON}),
    0x53: _commands(0x53, {0: _TEXT_ON, 1: _TEXT_OFF}),
    **{0x54 + entry: partial(_pc88_palette, entry) for entry in range(8)},
    **{0x5C + i: partial(_switch_plane, plane) for i, plane in enumerate((0, 1, 2, None))},
}
_WIRINGS = {
    # Bit 2 says that the display controller is ready for a command.
    "pc98": _Wiring(range(0xE0, 0xF0), _PC98_READERS, {0x60: 0x04, 0xA0: 0x04}, _PC98_WRITERS),
    "pc88": _Wiring(range(0x00, 0x10), {}, {0x40: 0x00}, _PC88_WRITERS),
}
