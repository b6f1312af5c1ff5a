"""The address space: plain memory, and windows onto the screens, the keyboard and variables."""

from array import array
from bisect import bisect
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from n88py.hardware.graphics import Graphics
from n88py.hardware.graphics.charger import Charger
from n88py.hardware.graphics.registers import PLANE_BYTES
from n88py.hardware.models import Model
from n88py.hardware.text import TextScreen
from n88py.messages import Message
from n88py.runtime import saved
from n88py.runtime.errors import unavailable
from n88py.runtime.kernels import Fixed, Shared, Word, kernel, shared
from n88py.runtime.string_space import Layout
from n88py.runtime.variable_area import VariableArea

DATA_SEGMENT = 0x1000
"""DEF SEG starts out at this segment, which holds the variables and the text of all strings."""
FREE_SEGMENT = 0x8000
"""From here to the screen, BASIC uses nothing."""
RAM, TEXT = range(0x2000, 0xA0000), range(0xA0000, 0xA4000)
PLANES = 0xA8000, 0xB0000, 0xB8000, 0xE0000

SYNC_VECTOR = 0x0A * 4
BIOS_HANDLER = bytes.fromhex("0000 000E")
"""The vector holds this address, 0E00:0000, until a program hooks it."""

_PC98_AT_POWER_ON = {
    SYNC_VECTOR: BIOS_HANDLER,
    0x600 + 0x1410: DATA_SEGMENT.to_bytes(2, "little"),
    0xE000: bytes.fromhex("50 B020 E600 58 CF"),  # push ax, mov al,20h, out 0,al, pop ax, iret
}
_DATA = range(DATA_SEGMENT * 16, DATA_SEGMENT * 16 + 0x10000)
_PC98_LAYOUT = Layout(_DATA.start, _DATA, _DATA, range(_DATA.stop, FREE_SEGMENT * 16), 4)
_PC88_LAYOUT = Layout(0, range(0x8000, 0xF3C8), range(0x8400, 0xE600), range(0), 3)
_PC88_WINDOW = 0xC000

_PAGE_BITS, _PAGES = 3, 0x110000 >> 3
_OTHER, _RAM, _TEXT, _FIRST_PLANE = range(4)
"""These are the kinds of region. PEEK and POKE reach all but the first directly."""


class _Region(NamedTuple):
    """A part of memory, up to the next one. Its functions take offsets from `origin`."""

    start: int
    read: Callable[[int, int], bytes]
    write: Callable[[int, bytes], None]
    origin: int = 0
    kind: int = _OTHER


@shared
class Memory(Shared):
    segment: Word
    ram: Fixed[bytearray]
    variables: Fixed[VariableArea]
    charger: Fixed[Charger]
    _screen: Fixed[TextScreen]
    _graphics: Fixed[Graphics]
    _kinds: Fixed[bytearray]
    """This holds the kind of region for every eight bytes of memory."""
    _origins: Fixed["array[int]"]
    """This holds the origin of each kind of region."""

    SAVED = saved.Fields(
        segment=saved.WORD,
        _plane_in_window=saved.Maybe(saved.Whole(0, 2)),
        charger=saved.PART,
        variables=saved.PART,
        ram=saved.buffer(RAM.stop),  # Placing the variables writes to it, so it comes after them.
        derived="_model _screen _graphics _read_keys _notify _told _kinds _origins "
        "_regions _starts",
    )

    def __init__(
        self,
        model: Model,
        text: TextScreen,
        graphics: Graphics,
        read_keys: Callable[[int, int], bytes],
        notify: Callable[[str], None],
    ) -> None:
        self._model, self._screen, self._graphics = model, text, graphics
        self._read_keys, self._notify = read_keys, notify
        self.charger = Charger(graphics)
        self._told: set[str] = set()
        self.segment = DATA_SEGMENT if model.segments else 0
        self._kinds, self._origins = bytearray(_PAGES), array("q", [0] * (_FIRST_PLANE + 4))
        self.ram = bytearray(RAM.stop)
        for address, data in _PC98_AT_POWER_ON.items() if model.segments else ():
            self.ram[address : address + len(data)] = data
        self.variables = VariableArea(self.ram, _PC98_LAYOUT if model.segments else _PC88_LAYOUT)
        self.switch_plane(None)

    def restored(self) -> None:
        saved.require(self._plane_in_window is None if self._model.segments else not self.segment)
        self.switch_plane(self._plane_in_window)

    @kernel
    def physical(self, offset: int) -> int:
        """Returns the address of an offset in DEF SEG's segment."""
        return self.segment * 16 + offset

    def switch_plane(self, plane: int | None) -> None:
        """Puts a graphics plane over the top 16 KB of the PC-8801, or takes it away."""
        regions = self._pc98_regions() if self._model.segments else self._pc88_regions()
        if plane is not None:
            below = [region for region in regions if region.start < _PC88_WINDOW]
            regions = [*below, self._plane(_PC88_WINDOW, plane)]
        self._regions, self._plane_in_window = regions, plane
        self._starts = [region.start for region in regions]
        for region, stop in zip(regions, [*self._starts[1:], _PAGES << _PAGE_BITS], strict=True):
            first, last = region.start >> _PAGE_BITS, stop >> _PAGE_BITS
            self._kinds[first:last] = bytes([region.kind]) * (last - first)
            self._origins[region.kind] = region.origin

    @kernel
    def peek(self, address: int) -> int:
        kind = self._kinds[address >> _PAGE_BITS]
        if kind == _RAM and address >= self.variables.end:
            return self.ram[address]
        offset = address - self._origins[kind]
        if kind == _TEXT:
            return self._screen.memory.peek(offset, self._screen.width)
        if kind >= _FIRST_PLANE and self.charger.on:
            return self.charger.read(kind - _FIRST_PLANE, offset)
        if kind >= _FIRST_PLANE:
            return self._graphics.read_plane(kind - _FIRST_PLANE, offset, 1)[0]
        return self.read(address, 1)[0]

    @kernel
    def poke(self, address: int, byte: int) -> None:
        kind = self._kinds[address >> _PAGE_BITS]
        if kind == _RAM and address >= self.variables.end:
            self.ram[address] = byte
        elif kind == _TEXT:
            self._screen.memory.poke(address - self._origins[kind], byte, self._screen.width)
        elif kind >= _FIRST_PLANE and self.charger.on:
            self.charger.write(address - self._origins[kind], byte)
        elif kind >= _FIRST_PLANE:
            self._graphics.write_plane(
                kind - _FIRST_PLANE, address - self._origins[kind], bytes([byte])
            )
        else:
            self.write(address, bytes([byte]))

    def read(self, address: int, count: int) -> bytes:
        parts = self._parts(address, count)
        return b"".join([region.read(at, size) for region, at, size in parts])

    def write(self, address: int, data: bytes) -> None:
        for region, at, size in self._parts(address, len(data)):
            region.write(at, data[:size])
            data = data[size:]

    def _parts(self, address: int, count: int) -> Iterator[tuple[_Region, int, int]]:
        starts = self._starts
        while count:
            following = bisect(starts, address)
            region = self._regions[following - 1]
            size = min(count, starts[following] - address) if following < len(starts) else count
            yield region, address - region.origin, size
            address += size
            count -= size

    def _pc98_regions(self) -> list[_Region]:
        ram = self.variables.read, self.variables.write
        system = self.variables.read, self._write_system
        refuse = partial(_refuse, Message("machine code for interrupts other than 0Ah"))
        vectors = self.variables.read, refuse
        return [
            _Region(0, *vectors),
            _Region(SYNC_VECTOR, *ram),
            _Region(SYNC_VECTOR + 4, *vectors),
            _Region(0x400, *system),
            _Region(0x528, self._read_keys, self._write_system),
            _Region(0x53B, *system),
            _Region(RAM.start, *ram, kind=_RAM),
            self._text(TEXT.start),
            self._absent(TEXT.stop, Message("the character generator")),
            *(self._plane(PLANES[plane], plane) for plane in range(3)),
            self._absent(0xC0000, Message("the memory of expansion boards")),
            self._plane(PLANES[3], 3),
            self._absent(PLANES[3] + PLANE_BYTES, Message("the ROM")),
        ]

    def _pc88_regions(self) -> list[_Region]:
        system = self.variables.read, self._write_system
        return [
            self._absent(0, Message("the ROM")),
            _Region(0x8000, self.variables.read, self.variables.write, kind=_RAM),
            _Region(0xE600, *system),
            self._text(0xF3C8),
            _Region(0xFF80, *system),
        ]

    def _plane(self, start: int, plane: int) -> _Region:
        graphics = self._graphics

        def read(offset: int, count: int) -> bytes:
            if self.charger.on:
                return bytes(self.charger.read(plane, at) for at in range(offset, offset + count))
            return graphics.read_plane(plane, offset, count)

        def write(offset: int, data: bytes) -> None:
            if self.charger.on:
                for at, byte in enumerate(data, offset):
                    self.charger.write(at, byte)
            else:
                graphics.write_plane(plane, offset, data)

        return _Region(start, read, write, start, _FIRST_PLANE + plane)

    def _text(self, start: int) -> _Region:
        text = self._screen

        def read(offset: int, count: int) -> bytes:
            return bytes(text.memory.peek(at, text.width) for at in range(offset, offset + count))

        def write(offset: int, data: bytes) -> None:
            for at, byte in enumerate(data, offset):
                text.memory.poke(at, byte, text.width)

        return _Region(start, read, write, start, _TEXT)

    def _absent(self, start: int, name: Message) -> _Region:
        # Programs look here to see which model they are on, and can carry on whatever they find.
        def read(address: int, count: int) -> bytes:
            self._notify_once(
                Message("The program reads {}, which is not emulated and gives 255.", name)
            )
            return b"\xff" * count

        return _Region(start, read, partial(_refuse, name))

    def _write_system(self, address: int, data: bytes) -> None:
        self._notify_once(
            Message("The program writes to the system's work area, which changes no setting here.")
        )
        self.variables.write(address, data)

    def _notify_once(self, message: str) -> None:
        if message not in self._told:
            self._told.add(message)
            self._notify(message)


def _refuse(feature: Message, address: int, data: bytes) -> None:
    raise unavailable(feature)
