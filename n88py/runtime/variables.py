"""Variables and arrays. Each value sits in a closure cell, which compiled code shares."""

import math
from array import array
from collections.abc import Callable, Iterator, MutableSequence, Sequence
from itertools import accumulate, pairwise
from types import CellType
from typing import Any, NamedTuple

from n88py.messages import Message
from n88py.runtime import doubles, mbf, numbers, saved
from n88py.runtime.errors import BasicError, Error, illegal
from n88py.runtime.numbers import to_integer
from n88py.runtime.types import MAX_STRING, Type, Value

MAX_ARRAY_BYTES = 65535
MAX_TOTAL_ARRAY_BYTES = 16_000_000
DEFAULT_BOUND = 10
TYPECODES = {Type.INTEGER: "h", Type.SINGLE: "f", Type.DOUBLE: "q"}

VALUE = saved.Either(
    saved.Whole(-doubles.LARGEST, doubles.LARGEST), saved.Real(), saved.Bytes(MAX_STRING)
)


def is_value(value: Any, of_type: Type) -> bool:
    """Says whether a variable can hold a value. Compiled code relies on that."""
    expected: Any = type(of_type.zero)
    if type(value) is not expected:
        return False
    if of_type is Type.SINGLE:
        in_range = numbers.TINY <= abs(value) < numbers.HUGE
        return not value or (in_range and numbers.to_single(value) == value)
    if of_type is Type.DOUBLE:
        return not value or doubles.LEADING_ONE <= abs(value) <= doubles.LARGEST
    return of_type is Type.STRING or -32768 <= value <= 32767


def arrays_are_full() -> int:
    cause = Message(
        "all arrays together, with their strings, hold {:,} bytes", MAX_TOTAL_ARRAY_BYTES
    )
    raise BasicError(Error.OUT_OF_MEMORY, cause)


class Holder:
    """A row of values of one type, which a program may also see as bytes."""

    cell: CellType
    label: str
    """This is the name, with brackets after it for an array."""

    def __init__(self, name: str, type: Type) -> None:
        self.name = name
        self.type = type
        self._written: dict[int, tuple[float, bytes]] = {}
        """This keeps written bytes that their value would not give back, such as a picture's."""

    def values(self) -> MutableSequence[Any]:
        raise NotImplementedError

    def store(self, index: int, values: Sequence[Any]) -> None:
        raise NotImplementedError

    @property
    def size(self) -> int:
        """The values take this many bytes in the original's memory."""
        return len(self.values()) * self.type.size

    def read(self, offset: int, count: int) -> bytes:
        """Returns bytes of the values in the original's format, as far as there are any."""
        if self.type is Type.STRING:
            raise illegal("{} holds strings, not bytes", self.name)
        size = self.type.size
        first, skipped = divmod(offset, size)
        values = self.values()[first : -(-(offset + count) // size)]
        if self.type is Type.INTEGER:
            image = array("h", values).tobytes()
        else:
            image = b"".join(self._encode(*pair) for pair in enumerate(values, first))
        return image[skipped : skipped + count]

    @property
    def odd_bytes(self) -> list[tuple[int, bytes]]:
        """Lists the written bytes that still stand, each with its index."""
        values = self.values() if self._written else ()
        return [(at, data) for at, (value, data) in self._written.items() if values[at] == value]

    def _encode(self, index: int, value: float) -> bytes:
        written, data = self._written.get(index, (None, b""))
        return data if written == value else mbf.encode(value, self.type)

    def write(self, offset: int, data: bytes) -> None:
        """Overwrites bytes, which must all lie within the values."""
        size, end = self.type.size, offset + len(data)
        first, skipped = divmod(offset, size)
        image = self.read(offset - skipped, skipped) + data + self.read(end, -end % size)
        if self.type is Type.INTEGER:
            self.store(first, array("h", image))
            return
        parts = [image[start : start + size] for start in range(0, len(image), size)]
        values = [mbf.decode(part) for part in parts]
        self.store(first, values)
        for index, (value, part) in enumerate(zip(values, parts, strict=True), first):
            self._written.pop(index, None)
            if mbf.encode(value, self.type) != part:
                self._written[index] = value, part


class Variable(Holder):
    def __init__(self, name: str, type: Type) -> None:
        super().__init__(name, type)
        self.cell, self.label = CellType(type.zero), name

    def values(self) -> MutableSequence[Any]:
        return [self.cell.cell_contents]

    def store(self, index: int, values: Sequence[Any]) -> None:
        self.cell.cell_contents = values[0]


class Array(Holder):
    """Elements in one flat buffer, the first subscript varying fastest."""

    def __init__(self, name: str, type: Type, bytes_used: CellType) -> None:
        super().__init__(name, type)
        self._bytes_used, self.label = bytes_used, f"{name}()"
        self.cell = CellType(self._buffer(0))
        self.shape: tuple[int, ...] = ()
        """Each subscript takes this many values. The shape is empty until the array exists."""
        self._extents: dict[int, list[CellType]] = {}

    def values(self) -> MutableSequence[Any]:
        buffer: MutableSequence[Any] = self.cell.cell_contents
        return buffer

    def store(self, index: int, values: Sequence[Any]) -> None:
        buffer = self.values()
        if isinstance(buffer, array):
            buffer[index : index + len(values)] = array(buffer.typecode, values)
            return
        for position, value in enumerate(values, index):
            self._bytes_used.cell_contents += len(value) - len(buffer[position])
            buffer[position] = value

    @property
    def packed(self) -> bytes:
        """These are all the elements. Strings have their lengths first, and then their text."""
        values = self.cell.cell_contents
        if self.type is Type.STRING:
            return bytes(map(len, values)) + b"".join(values)
        return bytes(values)

    @packed.setter
    def packed(self, data: bytes) -> None:
        count = len(self.values())
        if self.type is Type.STRING:
            ends = list(accumulate(data[:count], initial=count))
            saved.require(len(ends) == count + 1 and ends[-1] == len(data))
            self.store(0, [data[start:end] for start, end in pairwise(ends)])
            return
        saved.require(len(data) == self.size)
        self.cell.cell_contents = values = array(TYPECODES[self.type], data)
        if self.type is not Type.INTEGER and (sizes := list(filter(None, map(abs, values)))):
            # Every size between two that are allowed is allowed too.
            saved.require(not any(map(math.isnan, sizes)))
            saved.require(is_value(min(sizes), self.type) and is_value(max(sizes), self.type))

    def element(self, position: int = 0) -> "Reference":
        if not self.shape:
            raise illegal("the array {} has had no DIM", self.name)
        return Reference(self, position)

    def extents(self, rank: int) -> list[CellType]:
        """Returns cells that hold the shape if the array has `rank` subscripts, and else zeros."""
        if rank not in self._extents:
            self._extents[rank] = [CellType(0) for _ in range(rank)]
            self._update_extents()
        return self._extents[rank]

    @property
    def bytes_held(self) -> int:
        return self.size + (sum(map(len, self.values())) if self.type is Type.STRING else 0)

    def most_bytes(self, count: int) -> int:
        """Returns the most bytes that `count` elements can hold."""
        return count * (self.type.size + (MAX_STRING if self.type is Type.STRING else 0))

    def reshape(self, shape: tuple[int, ...]) -> None:
        self._bytes_used.cell_contents -= self.bytes_held
        self.shape = shape
        self.cell.cell_contents = self._buffer(math.prod(shape) if shape else 0)
        self._bytes_used.cell_contents += self.size
        self._written.clear()
        self._update_extents()

    def _update_extents(self) -> None:
        for rank, cells in self._extents.items():
            for axis, cell in enumerate(cells):
                cell.cell_contents = self.shape[axis] if rank == len(self.shape) else 0

    def _buffer(self, length: int) -> MutableSequence[Any]:
        if self.type is Type.STRING:
            return [b""] * length
        return array(TYPECODES[self.type], bytes(length * self.type.size))


def integer_bytes(holder: Array) -> memoryview:
    """Returns a view of an integer array. On a little-endian host, its bytes are the original's."""
    return memoryview(holder.cell.cell_contents).cast("B")


class Reference(NamedTuple):
    """A variable or an array element, for a keyword that reads, writes or locates it."""

    holder: Holder
    position: int = 0

    @property
    def type(self) -> Type:
        return self.holder.type

    @property
    def offset(self) -> int:
        return self.position * self.type.size

    def get(self) -> Any:
        return self.holder.values()[self.position]

    def set(self, value: Value) -> None:
        """Stores a value that already has the right type."""
        self.holder.store(self.position, [value])

    def read_bytes(self, count: int) -> bytes:
        """Returns the original's bytes from this value on, but not past the end of its array."""
        return self.holder.read(self.offset, count)

    def write_bytes(self, data: bytes) -> None:
        if self.offset + len(data) > self.holder.size:
            raise illegal("{} is too small for {} bytes", self.holder.name, len(data))
        self.holder.write(self.offset, data)


def _element(holder: Holder, position: int) -> Reference:
    saved.require(holder.type is Type.STRING and position < len(holder.values()))
    return Reference(holder, position)


STRING_VARIABLE = saved.Row(saved.HOLDER, saved.WORD, make=_element)
_SHAPE = saved.Many(saved.Whole(1, 32768), most=500, least=1)
_PackedArrays = dict[str, tuple[tuple[int, ...], bytes]]


class Variables:
    """Every variable and array, by its name with a suffix."""

    SAVED = saved.Fields(
        _elements=saved.Plain(
            saved.Table(saved.NAME, saved.Row(_SHAPE, saved.Bytes(MAX_TOTAL_ARRAY_BYTES)))
        ),
        _values=saved.Plain(saved.Table(saved.NAME, VALUE)),
        _odd_bytes=saved.Many(saved.Row(saved.HOLDER, saved.WORD, saved.Bytes(8))),
        derived="scalars arrays erasures on_clear too_large array_bytes counts_strings _most_bytes",
    )

    def __init__(self) -> None:
        self.scalars: dict[str, Variable] = {}
        self.arrays: dict[str, Array] = {}
        self.erasures = 0
        self.on_clear: Callable[[], None] = lambda: None
        self.too_large: Callable[[], int] = lambda: Error.OUT_OF_MEMORY
        """This gives the error for an array that is too large, which depends on the model."""
        self.array_bytes = CellType(0)
        """This counts the bytes of all arrays and strings, but only while `counts_strings`."""
        self.counts_strings = CellType(0)
        """Compiled code counts bytes only once the arrays could exceed the limit. ERASE leaves this
        set, or a loop of DIM and ERASE could count afresh at every pass."""
        self._most_bytes = 0

    def __iter__(self) -> Iterator[Holder]:
        return iter((*self.scalars.values(), *self.arrays.values()))

    def labelled(self, label: str) -> Holder:
        return self.array(label[:-2]) if label.endswith("()") else self.scalar(label)

    def scalar(self, name: str) -> Variable:
        if name not in self.scalars:
            self.scalars[name] = Variable(name, Type(name[-1]))
        return self.scalars[name]

    def array(self, name: str) -> Array:
        if name not in self.arrays:
            self.arrays[name] = Array(name, Type(name[-1]), self.array_bytes)
        return self.arrays[name]

    def dimension(self, array: Array, base: int, *bounds: int) -> None:
        if array.shape:
            raise BasicError(Error.DUPLICATE_DEFINITION, "{} already has a size", array.name)
        if min(bounds) < 0:
            raise illegal("an array's size cannot be negative")
        if min(bounds) < base:
            raise BasicError(Error.SUBSCRIPT_OUT_OF_RANGE, "OPTION BASE 1 has no element 0")
        shape = tuple(bound - base + 1 for bound in bounds)
        size = math.prod(shape) * array.type.size
        if size > MAX_ARRAY_BYTES:
            most = MAX_ARRAY_BYTES // array.type.size
            raise BasicError(self.too_large(), "such an array holds at most {} elements", most)
        most_bytes = self._most_bytes + array.most_bytes(math.prod(shape))
        if most_bytes > MAX_TOTAL_ARRAY_BYTES:
            if not self.counts_strings.cell_contents:
                self.counts_strings.cell_contents = 1
                self.array_bytes.cell_contents = sum(a.bytes_held for a in self.arrays.values())
            if self.array_bytes.cell_contents + size > MAX_TOTAL_ARRAY_BYTES:
                arrays_are_full()
        self._most_bytes = most_bytes
        array.reshape(shape)

    def erase(self, array: Array) -> None:
        self.erasures += 1
        self._most_bytes -= array.most_bytes(len(array.values()))
        array.reshape(())

    def locate(self, array: Array, base: int, *values: float) -> int:
        """Returns an element's position. Compiled code calls this if its own check fails."""
        subscripts = [to_integer(value) for value in values]
        if min(subscripts) < 0:
            raise illegal("a subscript cannot be negative")
        if not array.shape:
            self.dimension(array, base, *[DEFAULT_BOUND] * len(subscripts))
        if len(subscripts) != len(array.shape) or not all(
            0 <= subscript - base < extent
            for subscript, extent in zip(subscripts, array.shape, strict=True)
        ):
            wanted = ",".join(map(str, subscripts))
            bounds = ",".join(str(extent - 1 + base) for extent in array.shape)
            cause = Message("{}({}) is outside DIM {}({})", array.name, wanted, array.name, bounds)
            raise BasicError(Error.SUBSCRIPT_OUT_OF_RANGE, cause)
        position = 0
        for subscript, extent in zip(subscripts[::-1], array.shape[::-1], strict=True):
            position = position * extent + subscript - base
        return position

    def clear(self, keep: frozenset[Holder] = frozenset()) -> None:
        """Empties everything in place, so that compiled code stays valid."""
        self.on_clear()
        for scalar in self.scalars.values():
            if scalar not in keep:
                scalar.cell.cell_contents = scalar.type.zero
        for array_ in self.arrays.values():
            if array_ not in keep:
                self.erase(array_)
        self.counts_strings.cell_contents = int(self._most_bytes > MAX_TOTAL_ARRAY_BYTES)

    def forget_all_but(self, keep: frozenset[Holder]) -> None:
        """Drops the variables themselves. The compiled code must be dropped with them."""
        self.scalars = {name: v for name, v in self.scalars.items() if v in keep}
        self.arrays = {name: v for name, v in self.arrays.items() if v in keep}

    # A job may add variables from its thread, so these properties go through copies.

    @property
    def _values(self) -> dict[str, Value]:
        scalars = self.scalars.copy().items()
        return {name: value for name, each in scalars if (value := each.cell.cell_contents)}

    @_values.setter
    def _values(self, values: dict[str, Value]) -> None:
        for name, value in values.items():
            saved.require(is_value(value, self.scalar(name).type))
            self.scalar(name).cell.cell_contents = value

    @property
    def _elements(self) -> _PackedArrays:
        return {name: (a.shape, a.packed) for name, a in self.arrays.copy().items() if a.shape}

    @_elements.setter
    def _elements(self, arrays: _PackedArrays) -> None:
        """Clears everything else. Checking an array is slow, so one that is the same is kept."""
        same = {name for name, array_ in self._elements.items() if arrays.get(name) == array_}
        self.clear(keep=frozenset(map(self.array, same)))
        for name, (shape, packed) in arrays.items():
            if name not in same:
                self.dimension(self.array(name), 1, *shape)
                self.array(name).packed = packed

    @property
    def _odd_bytes(self) -> list[tuple[Holder, int, bytes]]:
        return [(each, *odd) for each in self if each._written for odd in each.odd_bytes]

    @_odd_bytes.setter
    def _odd_bytes(self, written: list[tuple[Holder, int, bytes]]) -> None:
        for each in self:
            each._written.clear()
        for holder, index, data in written:
            saved.require(len(data) == holder.type.size)
            Reference(holder, index).write_bytes(data)
