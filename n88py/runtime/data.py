"""Lists of items: the DATA in a program, and the answers to INPUT."""

import re
from array import array
from collections.abc import Sequence
from contextlib import suppress
from types import CellType
from typing import NamedTuple

from n88py import charset
from n88py.messages import Message
from n88py.runtime import code_address, doubles, reading, saved
from n88py.runtime.code_address import CodeAddress
from n88py.runtime.doubles import OnOverflow
from n88py.runtime.errors import BasicError, Error
from n88py.runtime.program import Program
from n88py.runtime.types import MAX_STRING, Type, Value
from n88py.syntax import tree

_ITEM = re.compile(rb'[ \t]*(?:"([^"]*)"?([^,]*)|([^,]*))(,?)')
_DATA = frozenset(["DATA"])
_PAST_THE_END = code_address.at(code_address.LAST_LINE, code_address.END_OF_LINE)


class Item(NamedTuple):
    text: bytes | None
    """The text is None if something follows its closing quote."""
    quoted: bool
    start: int
    """The item starts at this offset in its list, at its quote if it has one."""

    @property
    def is_number(self) -> bool:
        """Raises Overflow for an item such as &H12345."""
        return (
            not self.quoted and self.text is not None and reading.read_number(self.text).is_complete
        )


def split_items(line: bytes) -> tuple[Item, ...]:
    items = []
    for match in _ITEM.finditer(line):
        quoted, rest, bare, comma = match.groups()
        if quoted is None:
            items.append(Item(bare.rstrip(b" \t"), False, match.start(3)))
        else:
            items.append(Item(None if rest.strip() else quoted, True, match.start(1) - 1))
        if not comma:
            break
    return tuple(items)


def read_answers(line: bytes, types: Sequence[Type]) -> list[bytes]:
    """Returns the items in an answer to INPUT, or none if the answer must be typed again."""
    items = split_items(line)
    texts = [
        item.text
        for item, type in zip(items, types, strict=False)
        if item.text is not None and (type is Type.STRING or item.is_number)
    ]
    return texts if len(texts) == len(items) == len(types) else []


class Request(NamedTuple):
    """What a READ asks for."""

    use: int
    """This is DataReader.AS_STRING, AS_NUMBER or AS_DOUBLE."""
    variable: str
    line: int

    def describe(self) -> str:
        if self.line == code_address.DIRECT:
            return f"READ {self.variable}"
        return Message("READ {} in {}", self.variable, self.line)


class DataReader:
    """The DATA items met so far, as a chain through flat buffers, which compiled code follows.

    An entry starts as a gap that is usable as nothing. READ then calls `fetch`, which fills it.
    """

    AS_STRING, AS_NUMBER, AS_DOUBLE = 1, 2, 4
    SAVED = saved.Fields(
        pointer=saved.Maybe(saved.Row(saved.PLACE, saved.WORD)),
        derived="cursor usable numbers doubles strings following "
        "_program _items _addresses _starts _pointers",
    )

    def __init__(self, program: Program) -> None:
        self.cursor = CellType(0)
        self.usable = array("B")
        self.numbers = array("d")
        self.doubles = array("q")
        self.strings: list[bytes] = []
        self.following = array("q")
        self._program = program
        self._items: list[Item | None] = []
        self._addresses: list[int] = []
        """An item has its statement's address, and a gap the one where the search starts."""
        self._starts: dict[int, int] = {}
        self._pointers: dict[int, tuple[int, int]] = {}
        """Each entry is reached by reading so many items from a statement on."""
        self.entry_at(0)

    def entry_at(self, address: int) -> int:
        """Returns the entry of the first item at or after an address."""
        if address not in self._starts:
            self._starts[address] = entry = self._gap(address)
            self._pointers[entry] = address, 0
        return self._starts[address]

    @property
    def pointer(self) -> tuple[int, int] | None:
        """This is None before the first READ."""
        entry = self.cursor.cell_contents
        return self._pointers[entry] if entry else None

    @pointer.setter
    def pointer(self, pointer: tuple[int, int] | None) -> None:
        """If the statement has fewer items than were read, the pointer stops at its end."""
        address, count = pointer or (0, 0)
        entry = self.entry_at(address)
        with suppress(BasicError):
            for _ in range(count):
                if not self._items[entry]:
                    self._fill(entry, Request(0, "", 0))
                if self._addresses[entry] != address:
                    break
                entry = self.following[entry]
        self.cursor.cell_contents = entry

    def place_of(self, entry: int) -> tuple[int, int] | None:
        """Returns the address of an entry's DATA and its item's start, or None for a gap."""
        item = self._items[entry]
        return (self._addresses[entry], item.start) if item else None

    def restore(self) -> None:
        self.cursor.cell_contents = 0

    def fetch(self, entry: int, request: Request, overflow: OnOverflow) -> Value:
        item, use = self._items[entry] or self._fill(entry, request), request.use
        if use == self.AS_STRING:
            if self.usable[entry] & use:
                return self.strings[entry]
        elif item.is_number and item.text is not None:
            if use == self.AS_NUMBER:
                return self.numbers[entry]
            self.doubles[entry] = reading.read_double(item.text, overflow)
            if abs(self.doubles[entry]) < doubles.LARGEST:
                self.usable[entry] |= use
            return self.doubles[entry]
        error = BasicError(Error.SYNTAX, _misfit(item, request))
        error.line = code_address.line_of(self._addresses[entry])
        raise error

    def _fill(self, entry: int, request: Request) -> Item:
        for address, statement in self._program.walk(self._addresses[entry] - 1, _DATA):
            if statement.arguments and isinstance(data := statement.arguments[0], tree.String):
                return self._fill_from(entry, address, split_items(data.value))
        last = next(self._program.walk(_PAST_THE_END, _DATA, backwards=True), None)
        read = request.describe()
        if last is None:
            raise BasicError(Error.OUT_OF_DATA, "{} needs an item, and there is no DATA", read)
        raise BasicError(
            Error.OUT_OF_DATA,
            "{} finds no item left; the last DATA is in {}; "
            "a row may be short, or a RESTORE may be missing",
            read,
            code_address.line_of(last[0]),
        )

    def _fill_from(self, entry: int, address: CodeAddress, items: tuple[Item, ...]) -> Item:
        for count, item in enumerate(items, 1):
            self._items[entry], self._addresses[entry] = item, address
            if item.text is not None and len(item.text) <= MAX_STRING:
                self.strings[entry] = item.text
                self.usable[entry] |= self.AS_STRING
            with suppress(BasicError):
                if item.is_number:
                    self.numbers[entry] = reading.read_float(item.text or b"")
                    self.usable[entry] |= self.AS_NUMBER
            following = self._gap(address) if count < len(items) else self.entry_at(address + 1)
            self._pointers[following] = address, count
            self.following[entry], entry = following, following
        return items[0]

    def _gap(self, address: int) -> int:
        for column in (self.usable, self.numbers, self.doubles, self.following):
            column.append(0)
        self.strings.append(b"")
        self._items.append(None)
        self._addresses.append(address)
        return len(self._addresses) - 1


def _misfit(item: Item, request: Request) -> Message:
    read = request.describe()
    if item.text is None:
        return Message("{} meets an item with no comma after its quotes", read)
    if request.use == DataReader.AS_STRING:
        return Message("{} meets an item of more than {} bytes", read, MAX_STRING)
    text = f"{charset.decode(item.text):.30}"
    shown = f'"{text}"' if item.quoted else text
    return Message(
        "{} needs a number, and meets {}; an earlier row of DATA may be short", read, shown
    )
