"""Video memory as the processor sees it: four planes of bits, in place of a byte for each dot."""

import numpy as np

from n88py.hardware.graphics import Graphics
from n88py.hardware.graphics.registers import BANK_DOTS, PLANE_BYTES, USED


class Planes:
    """A copy of the active bank, since a call into Python for each access would be too slow."""

    def __init__(self, graphics: Graphics) -> None:
        self._graphics = graphics
        self.bits = np.zeros((4, PLANE_BYTES), np.uint8)
        self._as_stored = self.bits.copy()
        self.start = -1
        """The bank that was loaded starts at this offset in video memory."""

    def load(self) -> None:
        self.start = self._graphics.plane_start(0)
        dots = np.frombuffer(self._graphics.vram, np.uint8, BANK_DOTS, self.start)
        for plane, bits in enumerate(self.bits):
            bits[:] = np.packbits(dots & 1 << plane)
        self._as_stored[:] = self.bits

    def store(self) -> None:
        changes = self.bits ^ self._as_stored
        dots = np.frombuffer(self._graphics.vram, np.uint8, BANK_DOTS, self.start)
        for plane in np.flatnonzero(changes.any(axis=1)).tolist():
            dots ^= np.unpackbits(changes[plane]) << plane
            self._graphics.registers[USED] = 1
        self._as_stored[:] = self.bits
