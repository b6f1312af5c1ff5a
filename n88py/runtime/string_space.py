"""Strings as memory shows them: a descriptor for each, and their text at the top of one segment.

BASIC assigns strings without telling anyone. So `publish` brings memory up to date before it is
looked at, and `take_back` brings the variables up to date after it has been written.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import compress, count
from operator import ne
from typing import NamedTuple

from n88py.messages import Message
from n88py.runtime.errors import BasicError, Error, unavailable
from n88py.runtime.types import MAX_STRING
from n88py.runtime.variables import Holder, Reference

_NOWHERE = range(0)
_STRINGS_AT_ONCE = 128


class Layout(NamedTuple):
    """Where a model keeps its variables. The ranges are of physical addresses."""

    base: int
    """The address of offset 0 in the variables' segment."""
    plain: range
    """The part of that segment that is plain memory."""
    near: range
    """The part that BASIC uses. Variables fill it from below, and text from above."""
    far: range
    """More room for arrays."""
    descriptor_size: int
    """A descriptor starts with the length, and ends with the offset of the text."""


class _Row(NamedTuple):
    """The descriptors of a variable or an array."""

    addresses: range
    published: list[bytes | None]
    """The strings that memory shows. None stands for one that has yet to be written there."""


class StringSpace:
    def __init__(
        self,
        ram: bytearray,
        layout: Layout,
        read: Callable[[range], bytes],
        relink: Callable[[Reference, range], bool],
    ) -> None:
        """`relink` is told of a string's new place, and says whether that is in a record."""
        self._ram, self._layout, self._read, self._relink = ram, layout, read, relink
        self.rows: dict[Holder, _Row] = {}
        self._texts: dict[Reference, range] = {}
        self._by_start: dict[int, set[Reference]] = {}
        self._fields: dict[Reference, int] = {}
        self.clear(layout.near)

    def clear(self, room: range) -> None:
        self.bottom, self.floor, self._top = room.start, room.stop, room.stop
        """The variables end at `bottom`, and the text starts at `floor`."""
        self._garbage = 0
        self.redirected = False
        """The program has changed a descriptor, so strings may share their text."""
        self.pinned = False
        """The program may hold the address of some text, so none may move until one is assigned."""
        for table in self.rows, self._texts, self._by_start, self._fields:
            table.clear()

    @property
    def text_area(self) -> range:
        """Every address at which there may be text, other than in a record."""
        return self._layout.plain if self.redirected else range(self.floor, self._top)

    def areas(self) -> list[range]:
        """All the memory that stands for strings."""
        return [self.text_area, *(row.addresses for row in self.rows.values())] if self.rows else []

    def text_of(self, string: Reference) -> range:
        return self._texts.get(string, _NOWHERE)

    def add(self, holder: Holder, start: int) -> None:
        length = len(holder.values())
        descriptors = self._descriptor(_NOWHERE) * length
        self._ram[start : start + len(descriptors)] = descriptors
        self.rows[holder] = _Row(range(start, start + len(descriptors)), [b""] * length)

    def remove(self, holder: Holder) -> None:
        for position in range(len(self.rows.pop(holder).published)):
            self._garbage += len(self._release(Reference(holder, position)))
            self._fields.pop(Reference(holder, position), None)

    def publish(self, fields: Mapping[Reference, int], assigned: bool = True) -> None:
        """`fields` has the address of each string that lies in a record.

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
        homeless = [string for string in dict.fromkeys(changed) if not self._update(string)]
        if not self.make_room(sum(len(string.get()) for string in homeless)):
            cause = Message(
                "the text of {} does not fit in the strings' segment", homeless[-1].holder.name
            )
            raise BasicError(Error.OUT_OF_MEMORY, cause)
        for string in homeless:
            self.floor -= len(string.get())
            self._write(string, self.floor)
        if self._garbage > self.floor - self.bottom:  # Later, the text may be pinned.
            self._compact()

    def make_room(self, size: int) -> bool:
        """Says whether so many bytes are free, if need be after closing the gaps in the text."""
        if size > self.floor - self.bottom:
            self._compact()
        return size <= self.floor - self.bottom

    def take_back(self, written: Iterable[range]) -> None:
        """Gives each string whose descriptor or text is at these addresses its value in memory."""
        refusal = None
        for string in dict.fromkeys(string for span in written for string in self._within(span)):
            published = self.rows[string.holder].published
            try:
                published[string.position] = value = self._read(self._follow(string))
                string.set(value)
            except BasicError as error:
                published[string.position], refusal = None, error
        if refusal:
            raise refusal

    def _within(self, span: range) -> Iterator[Reference]:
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

    def _follow(self, string: Reference) -> range:
        """Where its descriptor now says that a string's text is."""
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
            self._release(string)
            self._index(string, text)
        return text

    def _update(self, string: Reference) -> bool:
        """Writes a string where it already is, or else gives up its place and returns False."""
        old, length = self._release(string), len(string.get())
        is_own = old.start >= self.floor
        stays = is_own and length <= len(old) and not self.redirected
        start = self._fields.get(string, old.start if stays else None)
        self._garbage += is_own * (len(old) - length * (start == old.start))
        if start is None:
            self.rows[string.holder].published[string.position] = None
            return False
        self._write(string, start)
        return True

    def _write(self, string: Reference, start: int) -> None:
        self.rows[string.holder].published[string.position] = value = string.get()
        self._ram[start : start + len(value)] = value
        self._point(string, range(start, start + len(value)))

    def _compact(self) -> None:
        """Moves the text up in its order. Strings that share text go on sharing it."""
        if self.pinned:
            return
        packed, reached, moves = bytearray(), 0, []
        for start in sorted(self._starts_in(range(self.floor, self._top))):
            for string in self._by_start[start]:
                reached, stop = max(reached, start), min(self._texts[string].stop, self._top)
                moves.append((string, len(packed) - (reached - start)))
                packed += self._ram[reached:stop]
                reached = max(reached, stop)
        self.floor, self._garbage = self._top - len(packed), 0
        self._ram[self.floor : self._top] = packed
        for string, offset in moves:
            start = self.floor + offset
            self._point(string, range(start, start + len(self._release(string))))

    def _point(self, string: Reference, text: range) -> None:
        at = self._address_of(string)
        self._ram[at : at + self._layout.descriptor_size] = self._descriptor(text)
        self._index(string, text)

    def _descriptor(self, text: range) -> bytes:
        offset = (text.start if text else self._top - 1) - self._layout.base
        head = len(text).to_bytes(self._layout.descriptor_size - 2, "little")
        return head + offset.to_bytes(2, "little")

    def _address_of(self, string: Reference) -> int:
        start = self.rows[string.holder].addresses.start
        return start + string.position * self._layout.descriptor_size

    def _index(self, string: Reference, text: range) -> None:
        if text:
            self._texts[string] = text
            self._by_start.setdefault(text.start, set()).add(string)

    def _release(self, string: Reference) -> range:
        if text := self._texts.pop(string, _NOWHERE):
            self._by_start[text.start].remove(string)
            if not self._by_start[text.start]:
                del self._by_start[text.start]
        return text


def _differences(new: Sequence[object], old: Sequence[object]) -> Iterator[int]:
    """Their positions. Comparing whole slices first is much quicker than one pair at a time."""
    for start in range(0, len(new), _STRINGS_AT_ONCE):
        parts = new[start : start + _STRINGS_AT_ONCE], old[start : start + _STRINGS_AT_ONCE]
        if parts[0] != parts[1]:
            yield from compress(count(start), map(ne, *parts))


def overlap(first: range, second: range) -> range:
    return range(max(first.start, second.start), min(first.stop, second.stop))
