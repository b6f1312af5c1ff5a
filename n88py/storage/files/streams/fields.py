"""The record buffers of the files, and the variables that FIELD lays over them.

A variable holds a copy of its part. If it holds anything else, it has been detached.
"""

from array import array
from collections.abc import Iterator
from weakref import WeakKeyDictionary

from n88py.runtime import saved
from n88py.runtime.errors import BasicError, Error
from n88py.runtime.kernels import Fixed, Flag, Shared, Word, kernel, restartable, shared
from n88py.runtime.variables import STRING_VARIABLE, Array, Holder, Reference
from n88py.storage.media.directory import SECTOR

_BUFFERS = 16


@shared
class Field(Shared):
    """Where a variable lies in the buffers."""

    start: Word
    size: Word
    """The size is 0 while the variable is detached."""
    overlapped: Flag
    shown: Fixed[bytearray]
    """The variable was last given these bytes."""

    def __init__(self) -> None:
        self.shown = bytearray(SECTOR)


@shared
class Fields(Shared):
    _data: Fixed[bytearray]
    _counts: Fixed["array[int]"]
    """Each file has this many fields."""
    _followed: Word

    SAVED = saved.Fields(
        _data=saved.buffer(_BUFFERS * SECTOR),
        _places=saved.Table(
            STRING_VARIABLE, saved.Row(saved.Whole(0, _BUFFERS * SECTOR - 1), saved.Bytes(255, 1))
        ),
        derived="_counts _followed _attached _of_scalars _of_no_variable",
    )

    def __init__(self, files: int) -> None:
        self._data, self._counts = bytearray(files * SECTOR), array("q", [0] * files)
        self._attached: dict[Reference, Field] = {}
        self._of_scalars: WeakKeyDictionary[Holder, Field] = WeakKeyDictionary()
        self._of_no_variable = Field()

    @property
    def _places(self) -> dict[Reference, tuple[int, bytearray]]:
        """Each variable lies at an offset in the buffers, and was last given these bytes."""
        attached = self._attached.items()
        return {v: (f.start, f.shown[: f.size]) for v, f in attached if _exists(v)}

    @_places.setter
    def _places(self, places: dict[Reference, tuple[int, bytearray]]) -> None:
        for field in self._attached.values():
            field.size = 0
        for variable, (start, shown) in places.items():
            saved.require(start % SECTOR + len(shown) <= SECTOR)
            self._attach(variable, start, len(shown))
            self._attached[variable].shown[: len(shown)] = shown
        self._recount()

    def buffer(self, file: int) -> memoryview:
        return memoryview(self._data)[file * SECTOR : (file + 1) * SECTOR]

    def of(self, variable: Reference) -> Field:
        """A scalar variable always has the same Field, so compiled code can refer to it."""
        if isinstance(variable.holder, Array):
            return self._attached.get(variable, self._of_no_variable)
        if variable.holder not in self._of_scalars:
            self._of_scalars[variable.holder] = Field()
        return self._of_scalars[variable.holder]

    def lay_out(self, file: int, layout: list[tuple[int, Reference]]) -> None:
        total = sum(width for width, _ in layout)
        if total > SECTOR:
            raise BasicError(Error.FIELD_OVERFLOW, "{} bytes; a record has {}", total, SECTOR)
        start = file * SECTOR
        for width, variable in layout:
            variable.set(self._attach(variable, start, width))
            start += width
        self._recount()

    def attach(self, variable: Reference, file: int, offset: int, width: int) -> None:
        """Moves one variable, whose value the caller then sets. A width of 0 detaches it."""
        if width or variable in self._attached:
            self._attach(variable, file * SECTOR + offset, width)
            self._recount()

    def places(self) -> Iterator[tuple[Reference, int, int]]:
        """Yields each attached variable, with its file and its offset in the record."""
        for variable, field in self._attached.items():
            if _exists(variable) and variable.get() == field.shown[: field.size]:
                yield variable, *divmod(field.start, SECTOR)

    def release(self, file: int) -> None:
        """Clears the buffer of a file that has been closed, and detaches its variables."""
        self.buffer(file)[:] = bytes(SECTOR)
        for field in self._attached.values():
            if field.start // SECTOR == file:
                field.size = 0
        self._recount()

    @restartable
    def follow(self, file: int, field: Field, value: bytes) -> bytes:
        """Returns a variable's new value after a file's buffer has changed."""
        start, size = field.start, field.size
        if not size or start // SECTOR != file:
            return value
        if value != field.shown[:size]:
            self._detach(field)
            return value
        new = bytes(self._data[start : start + size])
        field.shown[:size] = new
        self._followed += 1
        return new

    @kernel
    def follow_the_rest(self, file: int) -> None:
        """Updates any variables for which compiled code has not just called `follow`."""
        if self._followed != self._counts[file]:
            self.follow_all(file)
        self._followed = 0

    def follow_all(self, file: int, but: Field | None = None) -> None:
        for (holder, position), field in list(self._attached.items()):
            if position >= len(holder.values()):
                self._detach(field)
            elif field is not but:
                holder.store(position, [self.follow(file, field, holder.values()[position])])
        self._followed = 0

    @kernel
    def overwrite(self, field: Field, value: bytes, new: bytes) -> bytes:
        """Returns `new`, which replaces as many bytes of `value`, and copies it to the record."""
        if field.size and value == field.shown[: field.size]:
            if field.overlapped:
                self._write_with_others(field, new)
            else:
                self._write(field, new)
        return new

    @restartable
    def _write(self, field: Field, new: bytes) -> None:
        self._data[field.start : field.start + len(new)] = new
        field.shown[: len(new)] = new

    def _write_with_others(self, field: Field, new: bytes) -> None:
        self._write(field, new)
        self.follow_all(field.start // SECTOR, but=field)

    def _attach(self, variable: Reference, start: int, width: int) -> bytes:
        field = Field() if isinstance(variable.holder, Array) else self.of(variable)
        field.start, field.size, self._attached[variable] = start, width, field
        field.shown[:width] = value = bytes(self._data[start : start + width])
        return value

    def _detach(self, field: Field) -> None:
        field.size = 0
        self._recount()

    def _recount(self) -> None:
        self._attached = {variable: f for variable, f in self._attached.items() if f.size}
        self._counts[:] = array("q", [0] * len(self._counts))
        furthest = self._of_no_variable
        for field in sorted(self._attached.values(), key=lambda field: field.start):
            self._counts[field.start // SECTOR] += 1
            field.overlapped = field.start < furthest.start + furthest.size
            furthest.overlapped |= field.overlapped
            furthest = max(furthest, field, key=lambda field: field.start + field.size)


def _exists(variable: Reference) -> bool:
    return variable.position < len(variable.holder.values())
