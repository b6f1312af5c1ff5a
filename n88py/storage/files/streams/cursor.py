"""Cuts the bytes of a file into lines and items."""

from n88py.runtime.errors import BasicError, Error
from n88py.runtime.kernels import Held, Shared, Word, kernel, shared
from n88py.runtime.scanning import ByteSet, skip
from n88py.runtime.types import MAX_STRING

_CR, _LF, _TAB, _SPACE, _COMMA, _QUOTE = b'\r\n\t ,"'
IN_LINE = ByteSet(rb"^\r\n")
_IN_NUMBER = ByteSet(rb"^ \t,\r\n")
_IN_STRING = ByteSet(rb"^,\r\n")
_IN_QUOTES = ByteSet(b'^"')


@shared
class Cursor(Shared):
    data: Held
    offset: Word

    def __init__(self) -> None:
        self.data = b""

    @property
    @kernel
    def left(self) -> int:
        return len(self.data) - self.offset

    @kernel
    def read(self, count: int) -> bytes:
        data, start = self.data, self.offset
        if start + count > len(data):
            raise _past_end()
        self.offset = start + count
        return data[start : start + count]

    @kernel
    def read_line(self) -> bytes:
        data, start = self.data, self.offset
        if start >= len(data):
            raise _past_end()
        end = skip(data, start, start + MAX_STRING, IN_LINE)
        self.offset = _past_line_end(data, end)
        return data[start:end]

    @kernel
    def read_field(self, numeric: bool) -> bytes:
        data, start = self.data, self.offset
        size = len(data)
        while start < size and (data[start] == _SPACE or (numeric and data[start] in b"\t\r\n")):
            start += 1
        if (start if numeric else self.offset) >= size:
            raise _past_end()
        if numeric:
            end = after = skip(data, start, start + MAX_STRING, _IN_NUMBER)
            if after < size and data[after] == _TAB:
                after += 1
        elif start < size and data[start] == _QUOTE:
            start += 1
            end = after = skip(data, start, start + MAX_STRING, _IN_QUOTES)
            if after < size and data[after] == _QUOTE:
                after += 1
        else:
            end = after = skip(data, start, start + MAX_STRING, _IN_STRING)
            while end > start and data[end - 1] == _SPACE:
                end -= 1
        while after < size and data[after] == _SPACE:
            after += 1
        self.offset = (
            after + 1 if after < size and data[after] == _COMMA else _past_line_end(data, after)
        )
        return data[start:end]


@kernel
def _past_line_end(data: bytes, at: int) -> int:
    if at < len(data) and data[at] == _CR:
        at += 1
    return at + 1 if at < len(data) and data[at] == _LF else at


def _past_end() -> BasicError:
    return BasicError(Error.INPUT_PAST_END, "the file has nothing more to read; EOF tells when")
