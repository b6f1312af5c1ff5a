"""Variables and arrays. Each value sits in a closure cell, which compiled code shares."""

import math
import struct
from array import array
from collections.abc import Iterator, MutableSequence, Sequence
from types import CellType
from typing import Any, NamedTuple

from n88py.runtime import mbf
from n88py.runtime.errors import BasicError, Error, illegal
from n88py.runtime.numbers import to_integer
from n88py.runtime.types import Type, Value

MAX_ARRAY_BYTES = 65535
MAX_TOTAL_ARRAY_BYTES = 16_000_000
DEFAULT_BOUND = 10
TYPECODES = {Type.INTEGER: "h", Type.SINGLE: "f", Type.DOUBLE: "d"}


class Holder:
    """A row of values of one type, which a program may also see as bytes."""

    def __init__(self, name: str, type: Type) -> None:
        self.name = name
        """With its suffix."""
        self.type = type
        self._image = b""
        self._imaged: Any = ()

    def values(self) -> MutableSequence[Any]:
        raise NotImplementedError

    def store(self, index: int, values: Sequence[Any]) -> None:
        raise NotImplementedError

    def image(self) -> bytes:
        """All the values in the original's format."""
        if self.type is Type.STRING:
            raise illegal(f"{self.name} holds strings, not bytes")
        values, size = self.values(), self.type.size
        if values == self._imaged:
            return self._image
        if self.type is Type.INTEGER:
            self._image = struct.pack(f"<{len(values)}h", *values)
        else:
            # Some byte patterns have no value of their own, so unchanged values keep their bytes.
            self._image = b"".join(
                self._image[i * size : (i + 1) * size]
                if i < len(self._imaged) and value == self._imaged[i]
                else mbf.encode(value, self.type)
                for i, value in enumerate(values)
            )
        self._imaged = values[:]
        return self._image

    def patch(self, offset: int, data: bytes) -> None:
        """Overwrites bytes of the image, which the data must fit inside."""
        image, size, end = self.image(), self.type.size, offset + len(data)
        self._image = image = image[:offset] + data + image[end:]
        starts = range(offset - offset % size, end, size)
        if self.type is Type.INTEGER:
            self.store(offset // size, struct.unpack_from(f"<{len(starts)}h", image, starts.start))
        else:
            self.store(offset // size, [mbf.decode(image[i : i + size]) for i in starts])
        self._imaged = self.values()[:]


class Variable(Holder):
    def __init__(self, name: str, type: Type) -> None:
        super().__init__(name, type)
        self.cell = CellType(type.zero)

    def values(self) -> MutableSequence[Any]:
        return [self.cell.cell_contents]

    def store(self, index: int, values: Sequence[Any]) -> None:
        self.cell.cell_contents = values[0]


class Array(Holder):
    """Elements in one flat buffer, the first subscript varying fastest."""

    def __init__(self, name: str, type: Type) -> None:
        super().__init__(name, type)
        self.cell = CellType(self._buffer(0))
        self.shape: tuple[int, ...] = ()
        """How many values each subscript takes. Empty until the array exists."""
        self._extents: dict[int, list[CellType]] = {}

    def values(self) -> MutableSequence[Any]:
        buffer: MutableSequence[Any] = self.cell.cell_contents
        return buffer

    def store(self, index: int, values: Sequence[Any]) -> None:
        buffer = self.values()
        for offset, value in enumerate(values):
            buffer[index + offset] = value

    def extents(self, rank: int) -> list[CellType]:
        """The shape, for code that uses `rank` subscripts: zeros unless that is the true rank."""
        if rank not in self._extents:
            self._extents[rank] = [CellType(0) for _ in range(rank)]
            self._publish()
        return self._extents[rank]

    def reshape(self, shape: tuple[int, ...]) -> None:
        self.shape = shape
        self.cell.cell_contents = self._buffer(math.prod(shape) if shape else 0)
        self._image, self._imaged = b"", ()
        self._publish()

    def _publish(self) -> None:
        for rank, cells in self._extents.items():
            for axis, cell in enumerate(cells):
                cell.cell_contents = self.shape[axis] if rank == len(self.shape) else 0

    def _buffer(self, length: int) -> MutableSequence[Any]:
        if self.type is Type.STRING:
            return [b""] * length
        return array(TYPECODES[self.type], bytes(length * self.type.size))


class Reference(NamedTuple):
    """A variable or an array element, for a keyword that reads, writes or locates it."""

    holder: Holder
    position: int = 0
    """The index into the holder's values."""

    @property
    def type(self) -> Type:
        return self.holder.type

    @property
    def offset(self) -> int:
        """Where the value starts in the holder's image."""
        return self.position * self.type.size

    def get(self) -> Any:
        return self.holder.values()[self.position]

    def set(self, value: Value) -> None:
        """Stores a value that already has the right type."""
        self.holder.store(self.position, [value])

    def read_bytes(self) -> bytes:
        """From this value to the end of its array, in the original's format."""
        return self.holder.image()[self.offset :]

    def write_bytes(self, data: bytes) -> None:
        if self.offset + len(data) > len(self.holder.image()):
            raise illegal(f"{self.holder.name} is too small for {len(data)} bytes")
        self.holder.patch(self.offset, data)


class Variables:
    """Every variable and array, by its name with a suffix."""

    def __init__(self) -> None:
        self.scalars: dict[str, Variable] = {}
        self.arrays: dict[str, Array] = {}
        self.erasures = 0
        self._array_bytes = 0

    def __iter__(self) -> Iterator[Holder]:
        yield from self.scalars.values()
        yield from self.arrays.values()

    def scalar(self, name: str) -> Variable:
        if name not in self.scalars:
            self.scalars[name] = Variable(name, Type(name[-1]))
        return self.scalars[name]

    def array(self, name: str) -> Array:
        if name not in self.arrays:
            self.arrays[name] = Array(name, Type(name[-1]))
        return self.arrays[name]

    def dimension(self, array: Array, base: int, *bounds: int) -> None:
        if array.shape:
            raise BasicError(Error.DUPLICATE_DEFINITION, f"{array.name} already has a size")
        if min(bounds) < 0:
            raise illegal("an array's size cannot be negative")
        if min(bounds) < base:
            raise BasicError(Error.SUBSCRIPT_OUT_OF_RANGE, "OPTION BASE 1 has no element 0")
        shape = tuple(bound - base + 1 for bound in bounds)
        size = math.prod(shape) * array.type.size
        if size > MAX_ARRAY_BYTES or self._array_bytes + size > MAX_TOTAL_ARRAY_BYTES:
            most = MAX_ARRAY_BYTES // array.type.size
            raise BasicError(Error.OUT_OF_MEMORY, f"such an array holds at most {most} elements")
        self._array_bytes += size
        array.reshape(shape)

    def erase(self, array: Array) -> None:
        self._array_bytes -= len(array.values()) * array.type.size
        self.erasures += 1
        array.reshape(())

    def locate(self, array: Array, base: int, *values: float) -> int:
        """An element's position, when compiled code finds it outside the array's extents."""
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
            raise BasicError(
                Error.SUBSCRIPT_OUT_OF_RANGE,
                f"{array.name}({wanted}) is outside DIM {array.name}({bounds})",
            )
        position = 0
        for subscript, extent in zip(subscripts[::-1], array.shape[::-1], strict=True):
            position = position * extent + subscript - base
        return position

    def clear(self, keep: frozenset[Holder] = frozenset()) -> None:
        """Empties everything in place, so that compiled code stays valid."""
        for scalar in self.scalars.values():
            if scalar not in keep:
                scalar.cell.cell_contents = scalar.type.zero
        for array_ in self.arrays.values():
            if array_ not in keep:
                self.erase(array_)

    def forget_all_but(self, keep: frozenset[Holder]) -> None:
        """Drops the names too, for when the compiled code is dropped as well."""
        self.scalars = {name: v for name, v in self.scalars.items() if v in keep}
        self.arrays = {name: v for name, v in self.arrays.items() if v in keep}
