"""The record buffer of a file, and the variables that FIELD lays over it."""

from n88py.runtime.errors import BasicError, Error
from n88py.runtime.variables import Reference
from n88py.storage.drives.drive import SECTOR


class Buffer:
    """A variable holds a copy of its part. If it holds anything else, it has been detached."""

    def __init__(self) -> None:
        self.data = bytes(SECTOR)
        self._fields: dict[Reference, tuple[int, bytes]] = {}

    def lay_out(self, fields: list[tuple[int, Reference]]) -> None:
        total = sum(width for width, _ in fields)
        if total > SECTOR:
            raise BasicError(Error.FIELD_OVERFLOW, f"{total} bytes; a record has {SECTOR}")
        start = 0
        for width, variable in fields:
            self._show(variable, start, width)
            start += width

    def release(self, variable: Reference) -> None:
        self._fields.pop(variable, None)

    def fill(self, data: bytes) -> None:
        self.data = data.ljust(SECTOR, b"\0")
        self._refresh(0, SECTOR)

    def store(self, variable: Reference, value: bytes) -> bool:
        """Overwrites the variable's part with as many bytes, if it has a part here."""
        start, shown = self._fields.get(variable, (0, None))
        if shown is None or not _holds(variable, shown):
            return False
        end = start + len(value)
        self.data = self.data[:start] + value + self.data[end:]
        self._refresh(start, end)
        return True

    def _refresh(self, low: int, high: int) -> None:
        for variable, (start, shown) in list(self._fields.items()):
            end = start + len(shown)
            if start < high and low < end:
                if not _holds(variable, shown):
                    self.release(variable)
                elif self.data[start:end] != shown:
                    self._show(variable, start, end - start)

    def _show(self, variable: Reference, start: int, width: int) -> None:
        value = self.data[start : start + width]
        variable.holder.store(variable.position, [value])
        self._fields[variable] = start, value


def _holds(variable: Reference, value: bytes) -> bool:
    holder, position = variable
    values = holder.values()
    return position < len(values) and values[position] == value
