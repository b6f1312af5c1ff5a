"""RND's generators."""

import zlib
from types import CellType

from n88py.runtime import mbf, saved
from n88py.runtime.numbers import to_single
from n88py.runtime.types import Type


class Random:
    """Marsaglia's multiply-with-carry, as the PC-98's own is unknown. RND steps it inline."""

    MULTIPLIER = 2051013963
    SAVED = saved.Fields(state=saved.Cell(saved.Whole(0, (MULTIPLIER + 1 << 32) - 1)))

    def __init__(self) -> None:
        self.state = CellType(0)
        self.restart()

    def restart(self) -> None:
        self.state.cell_contents = self.seeded(1.0)

    def randomize(self, seed: int) -> None:
        self.state.cell_contents = self.seeded(seed + 0.5)

    @staticmethod
    def seeded(seed: float) -> int:
        data = mbf.encode(to_single(seed), Type.SINGLE)
        return (zlib.adler32(data) >> 2 | 1) << 32 | zlib.crc32(data)


class MicrosoftRandom:
    """The PC-8801's generator."""

    _MULTIPLIERS = (
        -26514538, 16129081, -11769122, 13098250, -20161190, -10426890, -13483109, 12482518,
    )  # fmt: skip
    _ADDENDS = tuple(mbf.decode(bytes.fromhex(x)) for x in ("68B14668", "99E99269", "10D17568"))
    _PERTURBATION = 171
    SAVED = saved.Fields(_last=saved.Real(0, 1), _i=saved.BYTE, _j=saved.BYTE, _count=saved.BYTE)

    def __init__(self) -> None:
        self.restart()

    def restart(self) -> None:
        self._last = mbf.decode(bytes.fromhex("52C74F80"))
        self._i = self._j = self._count = 0

    def randomize(self, seed: int) -> None:
        low, _, _, exponent = mbf.encode(self._last, Type.SINGLE)
        self._last = mbf.decode(bytes([low, *mbf.encode(seed, Type.INTEGER), exponent]))
        self.next(1)

    def next(self, argument: float) -> float:
        if argument < 0:
            self._i = self._j = self._count = 0xFF
            self._scramble(to_single(argument))
        elif argument > 0:
            self._i, self._j = (self._i + 1) % 8, self._j % 3 + 1
            product = to_single(self._last * self._MULTIPLIERS[self._i])
            self._scramble(to_single(product + self._ADDENDS[self._j - 1]))
        return self._last

    def _scramble(self, value: float) -> None:
        low, middle, high, exponent = mbf.encode(value, Type.SINGLE)
        low ^= 0x4F
        self._count = (self._count + 1) % 256
        if self._count == self._PERTURBATION:
            self._count = 0
            low, middle, high = (low + 1) % 256, (middle - 1) % 256, (high + 1) % 256
        fraction = int.from_bytes(bytes([low, middle, high, exponent]), "big") / 2**32
        self._last = min(to_single(fraction), 1 - 2**-24)
