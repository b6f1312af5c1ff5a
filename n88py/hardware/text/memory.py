"""The cells as PEEK and POKE see them."""

from n88py.hardware.text import cells
from n88py.hardware.text.cells import COLUMNS, ROWS, STRIDE, Cells
from n88py.runtime import saved
from n88py.runtime.kernels import Fixed, kernel

_ATTRIBUTES = 0x2000
_RUNS = 20
_IS_COLOUR = 0x08
_COLOURING = cells.WHITE | cells.MOSAIC
_EFFECTS = cells.VISIBLE | cells.BLINK | cells.REVERSE


class TextMemory:
    """The PC-98 has a word for each cell and a page of attributes. The PC-8801 has a byte, and
    after each row a table of `runs`: pairs of a column and the attribute that starts there."""

    _cells: Fixed[Cells]
    _runs: Fixed[bool]

    SAVED = saved.Fields(
        _hidden_bytes=saved.Table(saved.WORD, saved.BYTE),
        _tables=saved.Table(
            saved.Whole(0, ROWS - 1), saved.Converted(saved.buffer(2 * _RUNS), bytes, bytearray)
        ),
        derived="_cells _runs",
    )

    def __init__(self, grid: Cells, runs: bool) -> None:
        self._cells, self._runs = grid, runs
        self._hidden_bytes: dict[int, int] = {}
        self._tables: dict[int, bytearray] = {}

    @kernel
    def peek(self, offset: int, width: int) -> int:
        at = self._cell(offset, width)
        return self._cells[at] if at >= 0 else self._peek_elsewhere(offset, width)

    @kernel
    def poke(self, offset: int, byte: int, width: int) -> None:
        at = self._cell(offset, width)
        if at < 0:
            self._poke_elsewhere(offset, byte, width)
            return
        self._cells[at] = byte
        if self._runs:
            self._cells[at + cells.HIGH] = 0

    def _peek_elsewhere(self, offset: int, width: int) -> int:
        if place := self._place_in_table(offset):
            return self._table(place[0], COLUMNS // width)[place[1]]
        return self._hidden_bytes.get(offset, 0)

    def _poke_elsewhere(self, offset: int, byte: int, width: int) -> None:
        if place := self._place_in_table(offset):
            row, index = place
            table = self._tables[row] = self._table(row, COLUMNS // width)
            table[index] = byte
            self._cells.restyle(row, 0, _expand(table, COLUMNS // width))
        else:
            self._hidden_bytes[offset] = byte

    @kernel
    def _cell(self, offset: int, width: int) -> int:
        """Returns the index in the cells of an offset in text memory, or -1 if it has none."""
        if self._runs:
            row, within = divmod(offset, COLUMNS + 2 * _RUNS)
            column, byte = divmod(within, COLUMNS // width)
            field, size = 0, 1
        else:
            row, within = divmod(offset % _ATTRIBUTES, 2 * COLUMNS)
            column, byte = divmod(within, 2 * COLUMNS // width)
            field, size = (0, 2) if offset < _ATTRIBUTES else (cells.ATTRIBUTE, 1)
        if row < ROWS and column < width and byte < size:
            return row * STRIDE + field + byte * cells.HIGH + column
        return -1

    def _place_in_table(self, offset: int) -> tuple[int, int] | None:
        row, within = divmod(offset, COLUMNS + 2 * _RUNS)
        return (row, within - COLUMNS) if self._runs and row < ROWS and within >= COLUMNS else None

    def _table(self, row: int, scale: int) -> bytearray:
        """Returns a row's attribute table as it was poked, unless the row was restyled since."""
        attributes = self._cells.attributes(row)[: COLUMNS // scale]
        poked = self._tables.get(row)
        return poked if poked and _expand(poked, scale) == attributes else _pack(attributes, scale)


def _pack(attributes: bytearray, scale: int) -> bytearray:
    table = bytearray()
    before = cells.PLAIN
    for column, attribute in enumerate(attributes):
        if (attribute ^ before) & _COLOURING:
            table += bytes([column * scale, attribute & _COLOURING | _IS_COLOUR])
        if (attribute ^ before) & _EFFECTS:
            table += bytes([column * scale, attribute & _EFFECTS ^ cells.VISIBLE])
        before = attribute
    return (table + bytes([0x80, cells.WHITE | _IS_COLOUR]) * _RUNS)[: 2 * _RUNS]


def _expand(table: bytearray, scale: int) -> bytes:
    attributes = bytes([cells.PLAIN]) * (COLUMNS // scale)
    attribute = cells.PLAIN
    for start, code in sorted(zip(table[::2], table[1::2], strict=True)):
        if code & _IS_COLOUR:
            attribute = code & _COLOURING | attribute & _EFFECTS
        else:
            attribute = attribute & _COLOURING | code & _EFFECTS ^ cells.VISIBLE
        attributes = attributes[: start // scale].ljust(len(attributes), bytes([attribute]))
    return attributes
