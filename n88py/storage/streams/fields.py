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
        if variable not in self._fields or not self._is_attached(variable):
            return False
        start = self._fields[variable][0]
        end = start + len(value)
        self.data = self.data[:start] + value + self.data[end:]
        self._refresh(start, end)
        return True

    def _refresh(self, low: int, high: int) -> None:
        for variable, (start, shown) in list(self._fields.items()):
            if start < high and low < start + len(shown):
                if self._is_attached(variable):
                    self._show(variable, start, len(shown))
                else:
                    self.release(variable)

    def _show(self, variable: Reference, start: int, width: int) -> None:
        value = self.data[start : start + width]
        variable.set(value)
        self._fields[variable] = start, value

    def _is_attached(self, variable: Reference) -> bool:
        values, position = variable.holder.values(), variable.position
        return position < len(values) and values[position] == self._fields[variable][1]
