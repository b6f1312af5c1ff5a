"""The program's DATA as rows of cells, with what the dry run has learnt about each cell."""

from dataclasses import dataclass, field
from functools import cached_property

from n88py import charset
from n88py.runtime import code_address, reading
from n88py.runtime.code_address import CodeAddress
from n88py.runtime.data import DataReader, Item, Request, split_items
from n88py.runtime.errors import BasicError
from n88py.syntax import tree

_MOST_SHOWN = 20
_LARGEST_BLOCK = 1000
"""A block is cut after this many items, so that comparing them is soon done."""


@dataclass(eq=False)
class Row:
    """The items of one DATA statement."""

    index: int
    line: int
    start: int
    next_line: int
    cells: "list[Cell]" = field(default_factory=list)
    is_tested: bool = False
    """A condition looks at one of the items."""


@dataclass(eq=False)
class Cell:
    index: int
    """This counts through all the DATA of the program."""
    row: Row
    offset: int
    item: Item
    is_unclosed: bool
    """The item has an opening quote, and no closing one."""
    request: Request | None = None
    """This is the first READ that met the item."""
    opening: int = 0
    """This is high if a record or a table starts at the item, as one often does with a new row."""
    is_tested: bool = False
    """A condition looks at the item, so it may be the one that ends its table."""

    @property
    def text_offset(self) -> int:
        return self.offset + self.item.quoted

    @property
    def is_text(self) -> bool:
        return self.request is not None and self.request.use == DataReader.AS_STRING

    @property
    def text(self) -> bytes:
        return self.item.text or b""

    @property
    def digits(self) -> bytes:
        """This is the text without any &H in front."""
        return self.text[2:] if self.text[:2].upper() == b"&H" else self.text

    @property
    def is_empty(self) -> bool:
        return self.item.text == b"" and not self.item.quoted

    @cached_property
    def number(self) -> float | None:
        """This is the item's value if it is written as a number."""
        try:
            return reading.read_float(self.text) if self.text and self.item.is_number else None
        except BasicError:
            return None

    def shown(self, graphic: bool) -> str:
        text = charset.decode(self.text, graphic)
        text = text if len(text) <= _MOST_SHOWN else text[:_MOST_SHOWN] + "..."
        return f'"{text}"' if self.item.quoted or not text else text


class Table:
    def __init__(self, graphic: bool) -> None:
        self.graphic = graphic
        self.cells: list[Cell] = []
        self.rows: list[Row] = []
        self.blocks: list[list[Row]] = []
        """A block is a run of rows with nothing but comments between them."""
        self.places: dict[tuple[int, int], Cell] = {}
        """Each key is a place as `DataReader.place_of` gives it."""
        self._room_in_block = 0

    def add(self, address: CodeAddress, statement: tree.Statement, next_line: int) -> None:
        """Takes the program's next statement."""
        match statement:
            case tree.Statement("DATA", (tree.String(text) as data,)):
                row = Row(
                    len(self.rows), code_address.line_of(address), statement.offset, next_line
                )
                for item in split_items(text):
                    is_unclosed = item.quoted and text.find(b'"', item.start + 1) < 0
                    cell = Cell(len(self.cells), row, data.offset + item.start, item, is_unclosed)
                    self.places[address, item.start] = cell
                    self.cells.append(cell)
                    row.cells.append(cell)
                if self._room_in_block <= 0:
                    self.blocks.append([])
                    self._room_in_block = _LARGEST_BLOCK
                self.blocks[-1].append(row)
                self.rows.append(row)
                self._room_in_block -= len(row.cells)
            case tree.Statement(name) if name != "REM":
                self._room_in_block = 0
