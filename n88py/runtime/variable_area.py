"""Addresses for variables. One gets an address when VARPTR first asks, and memory then shows it."""

from bisect import bisect_right, insort
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from operator import attrgetter
from typing import NamedTuple

from n88py.runtime.errors import BasicError, Error
from n88py.runtime.kernels import Shared, Word, shared
from n88py.runtime.types import MAX_STRING, Type
from n88py.runtime.variables import Holder, Reference

_PARAGRAPH, _SEGMENT = 16, 0x10000
_start_of = attrgetter("start")


class _Block(NamedTuple):
    start: int
    stop: int
    read: Callable[[int, int], bytes]
    write: Callable[[int, bytes], None]
    is_current: Callable[[], bool]
    """False once its array has been erased or given another size."""


@shared
class VariableArea(Shared):
    """An address holds until the variables are cleared, or its array is erased."""

    end: Word
    """No variable lies at or above this address."""

    def __init__(self, addresses: range) -> None:
        self._addresses = addresses
        self._blocks: list[_Block] = []
        """In rising order."""
        self._by_owner: dict[Holder | Reference, _Block] = {}

    def clear(self) -> None:
        self.end = 0
        self._blocks.clear()
        self._by_owner.clear()

    def locate(self, reference: Reference) -> tuple[int, int]:
        """The segment and the offset of a variable or an element. A string's is its descriptor."""
        is_string = reference.type is Type.STRING
        owner = reference if is_string else reference.holder
        block = self._by_owner.get(owner)
        if block is None or not block.is_current():
            block = self._place_string(reference) if is_string else self._place(reference.holder)
            self._by_owner[owner], self.end = block, self._blocks[-1].stop
        base = block.start - block.start % _SEGMENT
        if block.stop - base > _SEGMENT:  # All of an array must lie within one segment.
            base = block.start
        return base // _PARAGRAPH, block.start - base + (0 if is_string else reference.offset)

    def overlay(self, address: int, data: bytearray) -> bytes:
        """Plain memory from an address, with the variables that lie there drawn over it."""
        for block, start, stop in self._overlaps(address, len(data)):
            data[start - address : stop - address] = block.read(start - block.start, stop - start)
        return bytes(data)

    def write(self, address: int, data: bytes) -> None:
        for block, start, stop in self._overlaps(address, len(data)):
            block.write(start - block.start, data[start - address : stop - address])

    @contextmanager
    def lent(self, ram: bytearray) -> Iterator[None]:
        """Puts the variables in plain memory for a while, and takes back what is changed there."""
        images = [(b, b.read(0, b.stop - b.start)) for b in self._blocks if b.is_current()]
        for block, image in images:
            ram[block.start : block.stop] = image
        try:
            yield
        finally:
            for block, image in images:
                if (now := ram[block.start : block.stop]) != image:
                    block.write(0, bytes(now))

    def _overlaps(self, address: int, count: int) -> Iterator[tuple[_Block, int, int]]:
        first = max(0, bisect_right(self._blocks, address, key=_start_of) - 1)
        last = bisect_right(self._blocks, address + count - 1, key=_start_of)
        for block in self._blocks[first:last]:
            if address < block.stop and block.is_current():
                yield block, max(address, block.start), min(address + count, block.stop)

    def _place(self, holder: Holder) -> _Block:
        size = holder.size
        start = self._find_room(size, holder.name)
        block = _Block(start, start + size, holder.read, holder.write, lambda: holder.size == size)
        insort(self._blocks, block, key=_start_of)
        return block

    def _place_string(self, reference: Reference) -> _Block:
        """A descriptor, which holds the length and the address of the text, and then the text."""
        holder, head, length = reference.holder, Type.STRING.size, len(reference.holder.values())
        start = self._find_room(head + MAX_STRING, holder.name)
        pointer = ((start + head) % _SEGMENT).to_bytes(2, "little")
        after_length = b"\0" + pointer if self._addresses.stop > _SEGMENT else pointer + b"\0"

        def read(offset: int = 0, count: int = head + MAX_STRING) -> bytes:
            text: bytes = reference.get()
            image = bytes([len(text)]) + after_length + text.ljust(MAX_STRING, b"\0")
            return image[offset : offset + count]

        def write(offset: int, data: bytes) -> None:
            image = bytearray(read())
            image[offset : offset + len(data)] = data
            reference.set(bytes(image[head:][: image[0]]))

        stop = start + head + MAX_STRING
        block = _Block(start, stop, read, write, lambda: len(holder.values()) == length)
        insort(self._blocks, block, key=_start_of)
        return block

    def _find_room(self, size: int, name: str) -> int:
        end = _aligned(self._blocks[-1].stop) if self._blocks else self._addresses.start
        if end + size <= self._addresses.stop:
            return end
        self._blocks = [block for block in self._blocks if block.is_current()]
        self._by_owner = {o: block for o, block in self._by_owner.items() if block.is_current()}
        start = self._addresses.start
        for block in self._blocks:
            if start + size <= block.start:
                return start
            start = _aligned(block.stop)
        if start + size > self._addresses.stop:
            raise BasicError(Error.OUT_OF_MEMORY, f"there is no address left for {name}")
        return start


def _aligned(address: int) -> int:
    return address + -address % _PARAGRAPH
