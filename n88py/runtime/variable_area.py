"""Addresses for variables. A variable gets its address when VARPTR or CALL first asks for it."""

from bisect import bisect_right, insort
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import Enum
from operator import attrgetter
from types import CellType
from typing import NamedTuple, Protocol

from n88py.messages import Message
from n88py.runtime import saved
from n88py.runtime.errors import BasicError, Error, unavailable
from n88py.runtime.kernels import Shared, Word, shared
from n88py.runtime.string_space import ADDRESS, Layout, StringSpace, overlap
from n88py.runtime.types import Type
from n88py.runtime.variables import Array, Holder, Reference

_PARAGRAPH, _RECORD = 16, 256
_LAST_FILE = 15
_COMPARED_AT_ONCE = 1024
_start_of = attrgetter("addresses.start")


class Overlays(Enum):
    """Says what may share a string's bytes, and so must change with it in LSET, RSET and MID$."""

    NONE = 0
    RECORDS = 1
    ANY = 2


class Records(Protocol):
    """The files' record buffers, and the variables that FIELD has laid over them."""

    def buffer(self, file: int) -> memoryview: ...

    def follow_all(self, file: int) -> None: ...

    def places(self) -> Iterator[tuple[Reference, int, int]]: ...

    def attach(self, variable: Reference, file: int, offset: int, width: int) -> None: ...


class _Block(NamedTuple):
    """A variable, an array or a record. Its functions take offsets from its start."""

    addresses: range
    is_current: Callable[[], bool]
    """This returns False once the block's array has been erased or given another size."""
    read: Callable[[int, int], bytes] | None = None
    write: Callable[[int, bytes], None] | None = None
    """Descriptors have neither function, since they lie in plain memory."""


@shared
class VariableArea(Shared):
    """The variables in memory. An address holds until they are cleared, or its array is erased."""

    end: Word
    """No variable and no text lies at or above this address."""

    SAVED = saved.Fields(
        _limit=saved.Whole(0, 1 << 20),
        _variable_places=saved.Table(saved.HOLDER, ADDRESS),
        _record_places=saved.Table(saved.Whole(0, _LAST_FILE), ADDRESS),
        _strings=saved.PART,
        end=saved.Whole(0, 1 << 20),
        derived="_ram _layout _near _far overlays _records _blocks _by_holder _by_file",
    )

    def __init__(self, ram: bytearray, layout: Layout) -> None:
        self._ram, self._layout = ram, layout
        self._near, self._far = layout.near, layout.far
        """These are the parts of the layout's ranges that lie below CLEAR's limit."""
        self.overlays = CellType(Overlays.NONE.value)
        """Compiled code reads this."""
        self._records: Records | None = None
        self._strings = StringSpace(ram, layout, self._read_blocks, self._relink)
        self._blocks: list[_Block] = []
        """The blocks are sorted by address."""
        self._by_holder: dict[Holder, _Block] = {}
        self._by_file: dict[int, range] = {}

    def clear(self) -> None:
        self.end = 0
        for table in self._blocks, self._by_holder, self._by_file:
            table.clear()
        self._strings.clear(self._near)
        self._note_overlays()

    def add_records(self, records: Records) -> None:
        self._records = records
        self._note_overlays()

    def set_limit(self, address: int) -> None:
        """Forgets all addresses. From now on nothing is put at or above this one."""
        self._near = overlap(self._layout.near, range(address))
        self._far = overlap(self._layout.far, range(address))
        self.clear()

    @property
    def _limit(self) -> int:
        return max(self._near.stop, self._far.stop)

    @_limit.setter
    def _limit(self, address: int) -> None:
        self.set_limit(address)

    @property
    def _variable_places(self) -> dict[Holder, int]:
        self._remove_erased()
        return {holder: block.addresses.start for holder, block in self._by_holder.items()}

    @_variable_places.setter
    def _variable_places(self, places: dict[Holder, int]) -> None:
        for holder, start in places.items():
            self._add_variable(holder, self._checked(start, self._length_of(holder)))

    @property
    def _record_places(self) -> dict[int, int]:
        return {file: span.start for file, span in self._by_file.items()}

    @_record_places.setter
    def _record_places(self, places: dict[int, int]) -> None:
        for file, start in places.items():
            saved.require(start in self._near and not start % _RECORD)
            self._add_record(file, self._checked(start, _RECORD))

    def _checked(self, start: int, length: int) -> range:
        span = range(start, start + length)
        saved.require(length and span in (overlap(span, self._near), overlap(span, self._far)))
        saved.require(not any(self._blocks_in(span)))
        return span

    def restore_records(self, records: Records) -> None:
        """Takes the files' records, if the state that was just restored uses them."""
        self._records = records if self._by_file or any(records.places()) else None
        self._note_overlays()

    @property
    def reserved(self) -> tuple[int, int]:
        """The limit takes this many bytes from the variables' segment, and from beyond it."""
        return len(self._layout.near) - len(self._near), len(self._layout.far) - len(self._far)

    def locate(self, reference: Reference) -> tuple[int, int]:
        """Returns the segment and offset of a variable or element, or of a string's descriptor."""
        holder = reference.holder
        block = self._by_holder.get(holder)
        if block is None or not block.is_current():
            block = self._place(holder)
        start = block.addresses.start
        base = self._layout.base if start in self._near else start
        return base // _PARAGRAPH, start - base + reference.position * self._size_of(holder.type)

    def read(self, address: int, count: int) -> bytes:
        span = range(address, address + count)
        if self._has_strings(span):
            self._publish()
            self._strings.pinned = True
        return self._read_blocks(span)

    def write(self, address: int, data: bytes) -> None:
        span = range(address, address + len(data))
        if has_strings := self._has_strings(span):
            self._publish()
        self._ram[address : span.stop] = data
        for block, part in self._blocks_in(span):
            if block.write:
                bytes_there = data[part.start - address : part.stop - address]
                block.write(part.start - block.addresses.start, bytes_there)
        if has_strings:
            self._take_back([span])

    def overwrite(self, string: Reference, new: bytes) -> None:
        """Writes new text of the same length where a string's descriptor points, if it has one."""
        self._publish()
        if text := self._strings.text_of(string):
            self.write(text.start, new)

    @contextmanager
    def lent(self) -> Iterator[None]:
        """Puts the variables in plain memory for a while, and takes back what is changed there."""
        self._publish()
        ram, images = self._ram, []
        for span, is_current, read, write in self._blocks:
            if read and write and is_current():
                ram[span.start : span.stop] = image = read(0, len(span))
                images.append((span, image, write))
        strings = [(span, ram[span.start : span.stop]) for span in self._strings.areas()]
        try:
            yield
        finally:
            for span, image, write in images:
                if (now := ram[span.start : span.stop]) != image:
                    write(0, bytes(now))
            if written := [part for span, old in strings for part in _changes(ram, span, old)]:
                self._take_back(written)

    def _has_strings(self, span: range) -> bool:
        areas = self._strings.areas()
        return any(area.start < span.stop and span.start < area.stop for area in areas)

    def _publish(self, assigned: bool = True) -> None:
        if not self._strings.rows:
            return
        if not all(self._by_holder[holder].is_current() for holder in self._strings.rows):
            self._remove_erased()
        fields = {
            string: self._record_addresses(file).start + offset
            for string, file, offset in (self._records.places() if self._records else ())
            if string.holder in self._strings.rows
        }
        self._strings.publish(fields, assigned)

    def _take_back(self, written: list[range]) -> None:
        try:
            self._strings.take_back(written)
        finally:
            self.end = max(self.end, self._strings.text_area.stop)
            self._note_overlays()

    def _note_overlays(self) -> None:
        usual = Overlays.RECORDS if self._records else Overlays.NONE
        self.overlays.cell_contents = (Overlays.ANY if self._strings.redirected else usual).value

    def _relink(self, string: Reference, text: range) -> bool:
        """Makes a string a field if its new text lies in a record, and says whether it does."""
        files = [file for file, record in self._by_file.items() if text.start in record]
        if text and not files and any(self._blocks_in(text[:1])):
            raise unavailable("a string whose text is in another variable")
        if not self._records:
            return False
        is_field = bool(text and files) and text[-1] in self._by_file[files[0]]
        place = (files[0], text.start % _RECORD, len(text)) if is_field else (0, 0, 0)
        self._records.attach(string, *place)
        return is_field

    def _read_blocks(self, span: range) -> bytes:
        """Returns plain memory, overlaid with the numbers and records that lie there."""
        data = self._ram[span.start : span.stop]
        for block, part in self._blocks_in(span):
            if block.read:
                image = block.read(part.start - block.addresses.start, len(part))
                data[part.start - span.start : part.stop - span.start] = image
        return bytes(data)

    def _blocks_in(self, span: range) -> Iterator[tuple[_Block, range]]:
        first = max(0, bisect_right(self._blocks, span.start, key=_start_of) - 1)
        last = bisect_right(self._blocks, span.stop - 1, key=_start_of)
        for block in self._blocks[first:last]:
            if (part := overlap(span, block.addresses)) and block.is_current():
                yield block, part

    def _size_of(self, type: Type) -> int:
        return self._layout.descriptor_size if type is Type.STRING else type.size

    def _length_of(self, holder: Holder) -> int:
        return len(holder.values()) * self._size_of(holder.type)

    def _place(self, holder: Holder) -> _Block:
        self._publish()
        near = self._near
        # An array leaves half of the segment to the text, unless it fits nowhere else.
        areas = [near[: len(near) // 2], self._far, near] if isinstance(holder, Array) else [near]
        self._add_variable(holder, self._find_room(self._length_of(holder), areas, holder.name))
        if holder.type is Type.STRING:
            try:
                self._publish(assigned=False)
            except BasicError:
                self._remove(holder)
                raise
        return self._by_holder[holder]

    def _add_variable(self, holder: Holder, span: range) -> None:
        size = holder.size
        block = _Block(span, lambda: holder.size == size)
        if holder.type is Type.STRING:
            self._strings.add(holder, span.start)
            self.end = max(self.end, self._near.stop)
        else:
            block = block._replace(read=holder.read, write=holder.write)
        self._add(block)
        self._by_holder[holder] = block

    def _record_addresses(self, file: int) -> range:
        if file not in self._by_file:
            # A record fills one page, so a descriptor POKEd a byte at a time never points outside.
            name = Message("the record of file {}", file)
            self._add_record(file, self._find_room(_RECORD, [self._near], name, _RECORD))
        return self._by_file[file]

    def _add_record(self, file: int, span: range) -> None:
        def read(offset: int, count: int) -> bytes:
            assert self._records
            return bytes(self._records.buffer(file)[offset : offset + count])

        def write(offset: int, data: bytes) -> None:
            assert self._records
            self._records.buffer(file)[offset : offset + len(data)] = data
            self._records.follow_all(file)

        self._add(_Block(span, lambda: True, read, write))
        self._by_file[file] = span

    def _add(self, block: _Block) -> None:
        insort(self._blocks, block, key=_start_of)
        self.end = max(self.end, block.addresses.stop)
        self._update_bottom()

    def _remove(self, holder: Holder) -> None:
        self._blocks.remove(self._by_holder.pop(holder))
        if holder in self._strings.rows:
            self._strings.remove(holder)
        self._update_bottom()

    def _remove_erased(self) -> None:
        for holder in [h for h, block in self._by_holder.items() if not block.is_current()]:
            self._remove(holder)

    def _update_bottom(self) -> None:
        count = bisect_right(self._blocks, self._near.stop - 1, key=_start_of)
        self._strings.bottom = self._blocks[count - 1].addresses.stop if count else self._near.start

    def _find_room(self, size: int, areas: list[range], name: str, step: int = _PARAGRAPH) -> range:
        self._remove_erased()
        for area in areas:
            start = area.start
            for block, _ in self._blocks_in(area):
                if start + size <= block.addresses.start:
                    break
                start = block.addresses.stop + -block.addresses.stop % step
            if start + size <= area.stop and (
                start in self._far or self._strings.make_room(start + size - self._strings.bottom)
            ):
                return range(start, start + size)
        raise BasicError(Error.OUT_OF_MEMORY, "there is no address left for {}", name)


def _changes(ram: bytearray, span: range, old: bytearray) -> Iterator[range]:
    """Yields ranges that together hold every byte of a span that differs from `old`."""
    new = ram[span.start : span.stop]
    for at in range(0, len(old), _COMPARED_AT_ONCE) if new != old else ():
        before, after = old[at : at + _COMPARED_AT_ONCE], new[at : at + _COMPARED_AT_ONCE]
        if before != after:
            bits = int.from_bytes(before, "little") ^ int.from_bytes(after, "little")
            first, last = ((bits & -bits).bit_length() - 1) // 8, (bits.bit_length() - 1) // 8
            yield span[at + first : at + last + 1]
