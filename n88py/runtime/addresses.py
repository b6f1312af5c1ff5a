"""Addresses for variables. One gets an address when VARPTR first asks, and memory then shows it."""

from collections.abc import Iterator
from typing import Protocol

from n88py.runtime.errors import BasicError, Error
from n88py.runtime.types import MAX_STRING, Type
from n88py.runtime.variables import Holder, Reference

_PARAGRAPH = 16


class _Bytes(Protocol):
    def image(self) -> bytes: ...

    def patch(self, offset: int, data: bytes) -> None: ...


class _String:
    """A descriptor, which holds the length and the address of the text, and then the text."""

    def __init__(self, reference: Reference, address: int, segmented: bool) -> None:
        self._reference = reference
        pointer = ((address + Type.STRING.size) % 0x10000).to_bytes(2, "little")
        self._after_length = b"\0" + pointer if segmented else pointer + b"\0"

    def image(self) -> bytes:
        text: bytes = self._reference.get()
        return bytes([len(text)]) + self._after_length + text.ljust(MAX_STRING, b"\0")

    def patch(self, offset: int, data: bytes) -> None:
        image = bytearray(self.image())
        image[offset : offset + len(data)] = data
        self._reference.set(bytes(image[Type.STRING.size :][: image[0]]))


class _Placement:
    def __init__(self, holder: Holder, start: int, size: int, content: _Bytes) -> None:
        self.start, self.stop, self.content = start, start + size, content
        self._holder, self._length = holder, len(holder.values())

    @property
    def current(self) -> bool:
        """False once its array has been erased or given another size."""
        return len(self._holder.values()) == self._length


class VariableArea:
    def __init__(self, addresses: range) -> None:
        self._addresses = addresses
        self._free = addresses.start
        self._placements: dict[object, _Placement] = {}

    def locate(self, reference: Reference) -> tuple[int, int]:
        """The segment and the offset of a variable or an element."""
        string = reference.type is Type.STRING
        key = reference if string else reference.holder
        placed = self._placements.get(key)
        if placed is None or not placed.current:
            placed = self._placements[key] = self._place(reference)
        # An array may be as large as a segment, and all of it must lie within one.
        base = placed.start - placed.start % 0x10000
        if placed.stop - base > 0x10000:
            base = placed.start
        return base // _PARAGRAPH, placed.start - base + (0 if string else reference.offset)

    def overlay(self, address: int, data: bytearray) -> bytes:
        """Plain memory from an address, with the variables that lie there drawn over it."""
        for content, inside, outside in self._overlaps(address, len(data)):
            data[outside] = content.image()[inside]
        return bytes(data)

    def write(self, address: int, data: bytes) -> None:
        for content, inside, outside in self._overlaps(address, len(data)):
            content.patch(inside.start, data[outside])

    def _overlaps(self, address: int, count: int) -> Iterator[tuple[_Bytes, slice, slice]]:
        for placed in self._placements.values():
            if address < placed.stop and placed.start < address + count and placed.current:
                start, stop = max(address, placed.start), min(address + count, placed.stop)
                inside = slice(start - placed.start, stop - placed.start)
                yield placed.content, inside, slice(start - address, stop - address)

    def _place(self, reference: Reference) -> _Placement:
        holder, string = reference.holder, reference.type is Type.STRING
        size = holder.type.size + MAX_STRING if string else holder.type.size * len(holder.values())
        if size > len(self._addresses):
            raise BasicError(Error.OUT_OF_MEMORY, f"{holder.name} is too large for an address")
        if self._free + size > self._addresses.stop:
            # Variables moved on the original too, so programs do not keep an address for long.
            self._placements.clear()
            self._free = self._addresses.start
        start = self._free
        self._free += size + -size % _PARAGRAPH
        segmented = self._addresses.stop > 0x10000
        content = _String(reference, start, segmented) if string else holder
        return _Placement(holder, start, size, content)
