"""Each part of the machine declares here what a saved state holds of it.

A part has a class attribute `SAVED`, which gives the kind of each field. A kind turns a value into
plain data that never changes, and checks such data as it turns it back. So a part can take no value
that its declaration does not allow. What a part has to check across its fields, or work out from
them, goes in its method `restored`.

The names of the fields are also their names in a file, which docs/states.md describes.
"""

import re
from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from n88py.runtime import code_address
from n88py.runtime.code_address import CodeAddress

_Function = TypeVar("_Function", bound=Callable[..., Any])
_MOST_ITEMS = 1 << 20


class Unfit(ValueError):
    """The data is no state that a machine can be in."""

    field = ""
    """This names the field at fault, after those that hold it."""


def require(condition: object) -> None:
    if not condition:
        raise Unfit


def repeatable(function: _Function) -> _Function:
    """Marks a call that may be made again when a restored statement starts afresh."""
    vars(function)["is_repeatable"] = True
    return function


def awaits_keys(function: _Function) -> _Function:
    """Marks a call in which a program may wait for its user, and so must be able to be saved."""
    vars(function)["awaits_keys"] = True
    return function


class Receiver(Protocol):
    """The machine that takes a state. Its clock never goes back, so times are shifted."""

    ticks: int
    seconds: float
    work: float
    """These are added to the ticks, the seconds and the counts of work in the state."""

    def holder(self, name: str) -> Any:
        """Returns a variable, or an array if the name ends in brackets."""


class Kind:
    is_plain = True
    """A value of this kind is plain data as it stands."""

    def give(self, value: Any) -> Any:
        return value

    def take(self, data: Any, old: Any, receiver: Receiver) -> Any:
        """Returns the value, or raises Unfit. A container `old` is filled and returned."""
        raise NotImplementedError


class Whole(Kind):
    def __init__(self, low: int, high: int) -> None:
        self._low, self._high = low, high

    def take(self, data: Any, old: Any, receiver: Receiver) -> int:
        require(type(data) is int and self._low <= data <= self._high)
        return int(data)


class Real(Kind):
    def __init__(self, low: float = -1e60, high: float = 1e60) -> None:
        self._low, self._high = low, high

    def take(self, data: Any, old: Any, receiver: Receiver) -> float:
        require(type(data) in (int, float) and self._low <= data <= self._high)
        return float(data)


class OneOf(Kind):
    def __init__(self, *values: object) -> None:
        self._values = values

    def take(self, data: Any, old: Any, receiver: Receiver) -> object:
        require(data in self._values)
        return self._values[self._values.index(data)]


class Text(Kind):
    def __init__(self, pattern: str) -> None:
        self._pattern = pattern

    def take(self, data: Any, old: Any, receiver: Receiver) -> str:
        require(type(data) is str and re.fullmatch(self._pattern, data))
        return str(data)


class Bytes(Kind):
    """A file has short bytes as text, with one character for each."""

    is_plain = False

    def __init__(self, most: int, least: int = 0) -> None:
        self._least, self._most = least, most

    def give(self, value: Any) -> bytes:
        return bytes(value)

    def take(self, data: Any, old: Any, receiver: Receiver) -> Any:
        if type(data) is str and max(data, default="") <= "\xff":
            data = data.encode("latin-1")
        require(type(data) is bytes and self._least <= len(data) <= self._most)
        if not isinstance(old, bytearray):
            return data
        old[:] = data
        return old


def buffer(size: int) -> Bytes:
    """Native code points into such a bytearray, so its size must never change."""
    return Bytes(size, size)


class Maybe(Kind):
    def __init__(self, kind: Kind) -> None:
        self._kind, self.is_plain = kind, kind.is_plain

    def give(self, value: Any) -> Any:
        return None if value is None else self._kind.give(value)

    def take(self, data: Any, old: Any, receiver: Receiver) -> Any:
        return None if data is None else self._kind.take(data, old, receiver)


class Either(Kind):
    """The value is plain, and of the first kind that fits."""

    def __init__(self, *kinds: Kind) -> None:
        self._kinds = kinds

    def take(self, data: Any, old: Any, receiver: Receiver) -> Any:
        for kind in self._kinds:
            try:
                return kind.take(data, None, receiver)
            except Unfit:
                continue
        raise Unfit


class Plain(Kind):
    """The part hands over plain data itself, which saves going through it."""

    def __init__(self, kind: Kind) -> None:
        self._kind = kind

    def take(self, data: Any, old: Any, receiver: Receiver) -> Any:
        return self._kind.take(data, None, receiver)


class Converted(Kind):
    """The value is saved as one of another kind."""

    is_plain = False

    def __init__(self, kind: Kind, out: Callable[[Any], Any], back: Callable[[Any], Any]) -> None:
        self._kind, self._out, self._back = kind, out, back

    def give(self, value: Any) -> Any:
        return self._kind.give(self._out(value))

    def take(self, data: Any, old: Any, receiver: Receiver) -> Any:
        return self._back(self._kind.take(data, None, receiver))


class Row(Kind):
    """The value is a tuple, with a kind for each item. `make` may be a NamedTuple."""

    is_plain = False

    def __init__(self, *kinds: Kind, make: Callable[..., Any] = lambda *items: items) -> None:
        self._kinds, self._make = kinds, make
        self._has_plain_items = all(kind.is_plain for kind in kinds)

    def give(self, value: Any) -> tuple[Any, ...]:
        if self._has_plain_items:
            return tuple(value)
        return tuple([kind.give(item) for kind, item in zip(self._kinds, value, strict=True)])

    def take(self, data: Any, old: Any, receiver: Receiver) -> Any:
        require(type(data) in (tuple, list) and len(data) == len(self._kinds))
        pairs = zip(self._kinds, data, strict=True)
        return self._make(*[kind.take(item, None, receiver) for kind, item in pairs])


class Record(Row):
    """The value is a NamedTuple, which is saved with the names of its items."""

    def __init__(self, make: Any, *kinds: Kind) -> None:
        super().__init__(*kinds, make=make)
        self._names = make._fields

    def give(self, value: Any) -> Any:
        return dict(zip(self._names, super().give(value), strict=True))

    def take(self, data: Any, old: Any, receiver: Receiver) -> Any:
        require(type(data) is dict and data.keys() == set(self._names))
        return super().take([data[name] for name in self._names], old, receiver)


class Many(Kind):
    """The value is a sequence of one kind."""

    is_plain = False

    def __init__(self, kind: Kind, most: int = _MOST_ITEMS, least: int = 0) -> None:
        self._kind, self._least, self._most = kind, least, most

    def give(self, value: Any) -> tuple[Any, ...]:
        return tuple(value if self._kind.is_plain else map(self._kind.give, value))

    def take(self, data: Any, old: Any, receiver: Receiver) -> Any:
        require(type(data) in (tuple, list) and self._least <= len(data) <= self._most)
        olds = old if isinstance(self._kind, Part) else [None] * len(data)
        items = [self._kind.take(*pair, receiver) for pair in zip(data, olds, strict=True)]
        if not hasattr(old, "extend"):
            return tuple(items)
        while old:  # An array has no `clear` before Python 3.13.
            old.pop()
        old.extend(items)
        return old


class Table(Kind):
    """The value is a mapping. It is saved as pairs, unless its keys are Text."""

    is_plain = False

    def __init__(self, key: Kind, value: Kind) -> None:
        self._pairs, self._value, self._by_name = Many(Row(key, value)), value, type(key) is Text

    def give(self, value: Any) -> Any:
        if self._by_name:
            return {key: self._value.give(item) for key, item in value.items()}
        return self._pairs.give(value.items())

    def take(self, data: Any, old: Any, receiver: Receiver) -> Any:
        require(isinstance(data, dict) == self._by_name)
        pairs = self._pairs.take(list(data.items()) if self._by_name else data, None, receiver)
        table = {} if old is None else old
        table.clear()
        table.update(pairs)
        return table


class Cell(Kind):
    """The value lies in a cell, which compiled code shares."""

    is_plain = False

    def __init__(self, kind: Kind) -> None:
        self._kind = kind

    def give(self, value: Any) -> Any:
        return self._kind.give(value.cell_contents)

    def take(self, data: Any, old: Any, receiver: Receiver) -> Any:
        old.cell_contents = self._kind.take(data, None, receiver)
        return old


class Shifted(Kind):
    """The value is a time or a count of work. `never` is saved as None."""

    is_plain = False

    def __init__(self, kind: Kind, unit: str, never: float | None = None) -> None:
        self._kind, self._unit, self._never = kind, unit, never

    def give(self, value: Any) -> Any:
        return None if value == self._never else value

    def take(self, data: Any, old: Any, receiver: Receiver) -> Any:
        if data is None and self._never is not None:
            return self._never
        return self._kind.take(data, None, receiver) + getattr(receiver, self._unit)


class _Place(Kind):
    """The value is a statement's address. It is saved as the line and the index in that line."""

    is_plain = False
    _PARTS = Row(Whole(0, code_address.DIRECT), Whole(0, code_address.END_OF_LINE))

    def give(self, value: CodeAddress) -> tuple[int, int]:
        return code_address.line_of(value), code_address.index_of(value)

    def take(self, data: Any, old: Any, receiver: Receiver) -> CodeAddress:
        line, index = self._PARTS.take(data, None, receiver)
        require(not code_address.LAST_LINE < line < code_address.END_OF_PROGRAM)
        return code_address.at(line, index)


class _Holder(Kind):
    is_plain = False

    def give(self, value: Any) -> str:
        return str(value.label)

    def take(self, data: Any, old: Any, receiver: Receiver) -> Any:
        return receiver.holder(_LABEL.take(data, None, receiver))


class Fields(Kind):
    """The fields of a part, in the order in which they are restored. A field may be a property.

    `derived` names all its other attributes: those that lead to other parts, those that belong to
    the host, and those that are worked out from the fields.
    """

    is_plain = False

    def __init__(self, derived: str = "", **kinds: Kind) -> None:
        self.derived, self.kinds = derived.split(), kinds
        self._fields = [(name.lstrip("_"), name, kind) for name, kind in kinds.items()]

    def give(self, value: Any) -> dict[str, Any]:
        return {
            key: getattr(value, name) if kind.is_plain else kind.give(getattr(value, name))
            for key, name, kind in self._fields
        }

    def take(self, data: Any, old: Any, receiver: Receiver) -> Any:
        require(type(data) is dict and len(data) == len(self._fields))
        for key, name, kind in self._fields:
            try:
                require(key in data)
                is_property = isinstance(getattr(type(old), name, None), property)
                before = None if is_property else getattr(old, name)
                setattr(old, name, kind.take(data[key], before, receiver))
            except Unfit as error:
                error.field = f"{key}.{error.field}".rstrip(".")
                raise
        if hasattr(old, "restored"):
            old.restored()
        return old


class Part(Kind):
    """The value has a `SAVED` of its own. It is restored in place, or else `make` makes one."""

    is_plain = False

    def __init__(self, make: Callable[[], Any] | None = None) -> None:
        self._make = make

    def give(self, value: Any) -> Any:
        return value.SAVED.give(value)

    def take(self, data: Any, old: Any, receiver: Receiver) -> Any:
        part = self._make() if self._make else old
        return part.SAVED.take(data, part, receiver)


FLAG = Converted(OneOf(False, True), bool, bool)
BYTE, WORD, COUNT = Whole(0, 0xFF), Whole(0, 0xFFFF), Whole(0, 1 << 53)
NAME = Text(r"[A-Z][A-Z0-9._]*[%!#$]")
_LABEL = Text(r"[A-Z][A-Z0-9._]*[%!#$](\(\))?")
PLACE, HOLDER, PART = _Place(), _Holder(), Part()
SECONDS, TICKS, STATEMENTS = Real(-1e10, 1e10), Whole(-(10**16), 10**16), Real(-1e16, 1e16)
MOMENT, TICK, WORK = (
    Shifted(SECONDS, "seconds"),
    Shifted(TICKS, "ticks"),
    Shifted(STATEMENTS, "work"),
)
