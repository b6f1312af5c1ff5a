"""Strings as memory shows them: a descriptor for each, and their text at the top of one segment.

BASIC assigns strings without telling anyone. So `publish` brings memory up to date before it is
looked at, and `take_back` brings the variables up to date after it has been written.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import compress, count
from operator import ne
from typing import NamedTuple

from n88py.messages import Message
from n88py.runtime import saved
from n88py.runtime.errors import BasicError, Error, unavailable
from n88py.runtime.types import MAX_STRING
from n88py.runtime.variables import STRING_VARIABLE, Holder, Reference

_NOWHERE = range(0)
_STRINGS_AT_ONCE = 128
ADDRESS = saved.Whole(0, 0xA0000)
_SPAN = saved.Converted(
    saved.Row(ADDRESS, saved.Whole(1, MAX_STRING)),
    lambda span: (span.start, len(span)),
    lambda pair: range(pair[0], sum(pair)),
)
_PUBLISHED = saved.Plain(saved.Many(saved.Maybe(saved.Bytes(MAX_STRING))))


class Layout(NamedTuple):
    """Where a model keeps its variables. The ranges are of physical addresses."""

    base: int
    """The variables' segment starts at this address."""
    plain: range
    """This part of the segment is plain memory."""
    near: range
    """BASIC uses this part. Variables fill it from below, and text from above."""
    far: range
    """Arrays may also lie here, outside the segment."""
    descriptor_size: int
    """A descriptor starts with the length, and ends with the offset of the text."""


class _Descriptors(NamedTuple):
    """The descriptors of a variable or an array."""

    addresses: range
    published: list[bytes | None]
    """Memory shows these strings. None stands for a string that has yet to be written there."""


class StringSpace:
    SAVED = saved.Fields(
        floor=ADDRESS,
        _bytes_in_gaps=saved.Whole(-(1 << 40), 1 << 40),
        redirected=saved.FLAG,
        pinned=saved.FLAG,
        _published=saved.Table(saved.HOLDER, _PUBLISHED),
        _texts=saved.Table(STRING_VARIABLE, _SPAN),
        _fields=saved.Table(STRING_VARIABLE, ADDRESS),
        derived="_ram _layout _read _relink rows _by_start bottom _top",
    )

    def __init__(
        self,
        ram: bytearray,
        layout: Layout,
        read: Callable[[range], bytes],
        relink: Callable[[Reference, range], bool],
    ) -> None:
        """`relink` is told of a string's new place, and says whether that is in a record."""
        self._ram, self._layout, self._read, self._relink = ram, layout, read, relink
        self.rows: dict[Holder, _Descriptors] = {}
        self._texts: dict[Reference, range] = {}
        self._by_start: dict[int, set[Reference]] = {}
        self._fields: dict[Reference, int] = {}
        self.clear(layout.near)

    def clear(self, room: range) -> None:
        self.bottom, self.floor, self._top = room.start, room.stop, room.stop
        """The variables end at `bottom`, and the text starts at `floor`."""
        self._bytes_in_gaps = 0
        self.redirected = False
        """This is set once the program has changed a descriptor, so strings may share text."""
        self.pinned = False
        """The program may hold a text's address, so no text moves until a string is assigned."""
        for table in self.rows, self._texts, self._by_start, self._fields:
            table.clear()

    @property
    def _published(self) -> dict[Holder, tuple[bytes | None, ...]]:
        return {holder: tuple(row.published) for holder, row in self.rows.items()}

    @_published.setter
    def _published(self, published: dict[Holder, tuple[bytes | None, ...]]) -> None:
        saved.require(published.keys() == self.rows.keys())
        for holder, strings in published.items():
            saved.require(len(strings) == len(holder.values()))
            self.rows[holder].published[:] = strings

    def restored(self) -> None:
        saved.require(min(self.bottom, self._top) <= self.floor <= self._top)
        texts = ((string, text.start) for string, text in self._texts.items())
        for string, start in (*texts, *self._fields.items()):
            saved.require(string.holder in self.rows and start in self._layout.plain)
        for string, text in self._texts.items():
            self._note_text(string, text)

    @property
    def text_area(self) -> range:
        """All text lies in this range, unless it is in a record."""
        return self._layout.plain if self.redirected else range(self.floor, self._top)

    def areas(self) -> list[range]:
        """Returns the ranges that hold the strings' text and descriptors."""
        return [self.text_area, *(row.addresses for row in self.rows.values())] if self.rows else []

    def text_of(self, string: Reference) -> range:
        return self._texts.get(string, _NOWHERE)

    def add(self, holder: Holder, start: int) -> None:
        length = len(holder.values())
        descriptors = self._descriptor(_NOWHERE) * length
        self._ram[start : start + len(descriptors)] = descriptors
        self.rows[holder] = _Descriptors(range(start, start + len(descriptors)), [b""] * length)

    def remove(self, holder: Holder) -> None:
        for position in range(len(self.rows.pop(holder).published)):
            self._bytes_in_gaps += len(self._forget_text(Reference(holder, position)))
            self._fields.pop(Reference(holder, position), None)

    def publish(self, fields: Mapping[Reference, int], assigned: bool = True) -> None:
        """Writes changed strings to memory. `fields` has the address of each one in a record.

        `assigned` is False if the strings are only new here, which is no reason to move others.
        """
        changed = [string for string, _ in fields.items() ^ self._fields.items()]
        for holder, (_, published) in self.rows.items():
            if (values := holder.values()) != published:
                changed += [Reference(holder, at) for at in _differences(values, published)]
        if not changed:
            return
        self._fields, self.pinned = dict(fields), self.pinned and not assigned
        changed.sort(key=self._address_of)
        unplaced = [s for s in dict.fromkeys(changed) if not self._write_in_place(s)]
        if not self.make_room(sum(len(string.get()) for string in unplaced)):
            name = unplaced[-1].holder.name
            cause = Message("the text of {} does not fit in the strings' segment", name)
            raise BasicError(Error.OUT_OF_MEMORY, cause)
        for string in unplaced:
            self.floor -= len(string.get())
            self._write(string, self.floor)
        if self._bytes_in_gaps > self.floor - self.bottom:  # Pinned text could not move later.
            self._compact()

    def make_room(self, size: int) -> bool:
        """Says whether `size` bytes are free, after closing the gaps in the text if need be."""
        if size > self.floor - self.bottom:
            self._compact()
        return size <= self.floor - self.bottom

    def take_back(self, written: Iterable[range]) -> None:
        """Reads back from memory each string whose descriptor or text is at these addresses."""
        refusal = None
        for string in dict.fromkeys(s for span in written for s in self._strings_in(span)):
            published = self.rows[string.holder].published
            try:
                published[string.position] = value = self._read(self._read_descriptor(string))
                string.set(value)
            except BasicError as error:
                published[string.position], refusal = None, error
        if refusal:
            raise refusal

    def _strings_in(self, span: range) -> Iterator[Reference]:
        size = self._layout.descriptor_size
        for holder, (addresses, _) in self.rows.items():
            if common := overlap(span, addresses):
                first, last = common[0] - addresses.start, common[-1] - addresses.start
                yield from (Reference(holder, at) for at in range(first // size, last // size + 1))
        if overlap(span, self.text_area):
            for start in self._starts_in(range(span.start - MAX_STRING, span.stop)):
                yield from (s for s in self._by_start[start] if self._texts[s].stop > span.start)

    def _starts_in(self, span: range) -> Iterable[int]:
        starts = self._by_start.keys()
        return [at for at in starts if at in span] if len(starts) < len(span) else starts & span

    def _read_descriptor(self, string: Reference) -> range:
        """Reads a string's descriptor, and notes and returns where it says that the text is."""
        at, layout = self._address_of(string), self._layout
        length, *relocation, low, high = self._ram[at : at + layout.descriptor_size]
        start = layout.base + high * 256 + low
        if length and (any(relocation) or start not in layout.plain):
            raise unavailable("a string whose text is outside the strings' memory")
        if (text := range(start, start + length)) != self.text_of(string):
            self.redirected = True
            self._fields.pop(string, None)
            if self._relink(string, text):
                self._fields[string] = start
            self._forget_text(string)
            self._note_text(string, text)
        return text

    def _write_in_place(self, string: Reference) -> bool:
        """Writes a string where it already is, or else gives up its place and returns False."""
        old, length = self._forget_text(string), len(string.get())
        in_text_area = old.start >= self.floor
        stays = in_text_area and length <= len(old) and not self.redirected
        start = self._fields.get(string, old.start if stays else None)
        if in_text_area:
            self._bytes_in_gaps += len(old) - (length if start == old.start else 0)
        if start is None:
            self.rows[string.holder].published[string.position] = None
            return False
        self._write(string, start)
        return True

    def _write(self, string: Reference, start: int) -> None:
        self.rows[string.holder].published[string.position] = value = string.get()
        self._ram[start : start + len(value)] = value
        self._write_descriptor(string, range(start, start + len(value)))

    def _compact(self) -> None:
        """Closes the gaps by moving the text up. Strings that share text go on sharing it."""
        if self.pinned:
            return
        packed, reached, moves = bytearray(), 0, []
        for start in sorted(self._starts_in(range(self.floor, self._top))):
            for string in self._by_start[start]:
                reached, stop = max(reached, start), min(self._texts[string].stop, self._top)
                moves.append((string, len(packed) - (reached - start)))
                packed += self._ram[reached:stop]
                reached = max(reached, stop)
        self.floor, self._bytes_in_gaps = self._top - len(packed), 0
        self._ram[self.floor : self._top] = packed
        for string, offset in moves:
            start = self.floor + offset
            self._write_descriptor(string, range(start, start + len(self._forget_text(string))))

    def _write_descriptor(self, string: Reference, text: range) -> None:
        at = self._address_of(string)
        self._ram[at : at + self._layout.descriptor_size] = self._descriptor(text)
        self._note_text(string, text)

    def _descriptor(self, text: range) -> bytes:
        offset = (text.start if text else self._top - 1) - self._layout.base
        head = len(text).to_bytes(self._layout.descriptor_size - 2, "little")
        return head + offset.to_bytes(2, "little")

    def _address_of(self, string: Reference) -> int:
        start = self.rows[string.holder].addresses.start
        return start + string.position * self._layout.descriptor_size

    def _note_text(self, string: Reference, text: range) -> None:
        if text:
            self._texts[string] = text
            self._by_start.setdefault(text.start, set()).add(string)

    def _forget_text(self, string: Reference) -> range:
        if text := self._texts.pop(string, _NOWHERE):
            self._by_start[text.start].remove(string)
            if not self._by_start[text.start]:
                del self._by_start[text.start]
        return text


def _differences(new: Sequence[object], old: Sequence[object]) -> Iterator[int]:
    """Yields the positions that differ. Comparing whole slices first is much quicker."""
    for start in range(0, len(new), _STRINGS_AT_ONCE):
        parts = new[start : start + _STRINGS_AT_ONCE], old[start : start + _STRINGS_AT_ONCE]
        if parts[0] != parts[1]:
            yield from compress(count(start), map(ne, *parts))


def overlap(first: range, second: range) -> range:
    return range(max(first.start, second.start), min(first.stop, second.stop))
