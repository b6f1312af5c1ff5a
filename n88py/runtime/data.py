"""Lists of items: the DATA in a program, and the answers to INPUT."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from n88py.runtime import numbers, places
from n88py.runtime.errors import BasicError, Error
from n88py.runtime.program import Program
from n88py.runtime.types import MAX_STRING, Type

_ITEM = re.compile(rb'[ \t]*(?:"([^"]*)"?([^,]*)|([^,]*))(,?)')
_DATA = re.compile(rb"DATA", re.IGNORECASE)


class Item(NamedTuple):
    text: bytes | None
    """None if something follows its closing quote."""
    quoted: bool

    def number(self) -> float | None:
        if self.quoted or self.text is None:
            return None
        value, _, complete = numbers.read_number(self.text)
        return value if complete else None


@lru_cache(maxsize=1024)
def split_items(line: bytes) -> tuple[Item, ...]:
    items = []
    for match in _ITEM.finditer(line):
        quoted, rest, bare, comma = match.groups()
        if quoted is None:
            items.append(Item(bare.rstrip(b" \t"), False))
        else:
            items.append(Item(None if rest.strip() else quoted, True))
        if not comma:
            break
    return tuple(items)


def read_answers(line: bytes, types: Sequence[Type]) -> list[float | bytes]:
    """The values in an answer to INPUT, or none if it must be typed again."""
    items = split_items(line)
    values: list[float | bytes] = []
    for item, type in zip(items, types, strict=False):
        try:
            value = item.text if type is Type.STRING else item.number()
        except BasicError:
            return []
        limit = 32767.5 if type is Type.INTEGER else numbers.LARGEST[Type.DOUBLE]
        if value is None or not (isinstance(value, bytes) or -limit - 1 < value < limit):
            return []
        values.append(value)
    return values if len(items) == len(types) else []


class DataReader:
    def __init__(self, program: Program) -> None:
        self._program = program
        self.restore()

    def restore(self, where: int = 0) -> None:
        self._items = self._from(where)
        self._refused: tuple[int, Item] | None = None

    def read_string(self) -> bytes:
        where, item = self._next()
        if item.text is None or len(item.text) > MAX_STRING:
            raise self._refuse(where, item, "this DATA item is not a proper string")
        return item.text

    def read_number(self) -> float:
        where, item = self._next()
        value = item.number()
        if value is None:
            raise self._refuse(where, item, "READ wants a number, and this DATA item is not one")
        return value

    def _next(self) -> tuple[int, Item]:
        found, self._refused = self._refused or next(self._items, None), None
        if found is None:
            raise BasicError(Error.OUT_OF_DATA)
        return found

    def _refuse(self, where: int, item: Item, why: str) -> BasicError:
        self._refused = where, item
        error = BasicError(Error.SYNTAX, why)
        error.line = places.line_of(where)
        return error

    def _from(self, start: int) -> Iterator[tuple[int, Item]]:
        for where, statement in self._program.walk(start - 1, _DATA):
            if statement.name == "DATA" and not statement.fault:
                for item in split_items(statement.arguments[0].encode("latin-1")):
                    yield where, item
