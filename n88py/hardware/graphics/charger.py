"""The graphic charger (GRCG), through which one write to video memory reaches every plane."""

from n88py.hardware.graphics.device import Graphics
from n88py.hardware.graphics.registers import USED
from n88py.runtime import saved
from n88py.runtime.kernels import Fixed, Flag, Shared, Word, kernel, restartable, shared

_ON, _MODIFY = 0x80, 0x40


@shared
class Charger(Shared):
    on: Flag
    _modifies: Flag
    """A write changes only the dots of its 1 bits. Otherwise it lays the whole tile."""
    _planes: Word
    _tile: Fixed[bytearray]
    """This holds the tile's eight dots."""
    _graphics: Fixed[Graphics]

    SAVED = saved.Fields(
        on=saved.FLAG,
        _modifies=saved.FLAG,
        _planes=saved.Whole(0, 15),
        _next_plane=saved.Whole(0, 3),
        _tile=saved.buffer(8),
        derived="_graphics",
    )

    def __init__(self, graphics: Graphics) -> None:
        self._graphics, self._tile, self._next_plane = graphics, bytearray(8), 0

    def set_mode(self, value: int) -> None:
        self.on, self._modifies = bool(value & _ON), bool(value & _MODIFY)
        self._planes, self._next_plane = ~value & 15, 0

    def set_tile(self, bits: int) -> None:
        """Sets one plane of the tile. Successive calls set each plane in turn."""
        plane, self._next_plane = self._next_plane, (self._next_plane + 1) % 4
        for index, dot in enumerate(self._tile):
            self._tile[index] = dot & ~(1 << plane) | (bits >> 7 - index & 1) << plane

    @restartable
    def write(self, offset: int, byte: int) -> None:
        graphics, planes = self._graphics, self._planes
        start, vram = graphics.plane_start(offset), graphics.vram
        for index in range(8):
            if not self._modifies or byte << index & 0x80:
                vram[start + index] = vram[start + index] & ~planes | self._tile[index] & planes
        graphics.registers[USED] = 1

    @kernel
    def read(self, plane: int, offset: int) -> int:
        """Returns a plane's byte, or in tile mode a 1 for each dot that matches the tile."""
        graphics = self._graphics
        if self._modifies:
            return graphics.read_plane(plane, offset, 1)[0]
        start, bits = graphics.plane_start(offset), 0
        for index in range(8):
            differs = (graphics.vram[start + index] ^ self._tile[index]) & self._planes
            bits = bits << 1 | (0 if differs else 1)
        return bits
