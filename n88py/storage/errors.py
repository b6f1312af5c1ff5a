"""Faults of files. Storage raises BasicError, whose detail is a whole sentence naming the file."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager

from n88py.charset import printable
from n88py.runtime.errors import BasicError, Error

_NUMBERS = {
    **dict.fromkeys((errno.ENOENT, errno.ENOTDIR), Error.FILE_NOT_FOUND),
    **dict.fromkeys((errno.EACCES, errno.EPERM, errno.EROFS), Error.WRITE_PROTECTED),
    **dict.fromkeys((errno.ENOSPC, errno.EDQUOT, errno.EFBIG), Error.DISK_FULL),
    **dict.fromkeys((errno.EEXIST, errno.ENOTEMPTY), Error.FILE_ALREADY_EXISTS),
    **dict.fromkeys(
        (errno.EISDIR, errno.EINVAL, errno.EILSEQ, errno.ELOOP, errno.ENAMETOOLONG),
        Error.BAD_FILE_NAME,
    ),
}


class StorageError(Exception):
    """A fault met outside a BASIC program. `str()` is one line that names the file and cause."""

    def __init__(self, number: int, message: str) -> None:
        super().__init__(printable(message))
        self.number = number


def fault(number: int, name: object, cause: str) -> BasicError:
    return BasicError(number, printable(f"{name}: {cause}"))


def unreadable(name: object, cause: str) -> BasicError:
    return fault(Error.DISK_IO, name, cause)


def from_os(error: OSError, name: object) -> BasicError:
    number = _NUMBERS.get(error.errno or 0, Error.DISK_IO)
    return fault(number, name, error.strerror or str(error))


@contextmanager
def os_errors(name: object) -> Iterator[None]:
    """Turns the operating system's refusals into BASIC's."""
    try:
        yield
    except OSError as error:
        raise from_os(error, name) from error


@contextmanager
def outside_basic() -> Iterator[None]:
    """For work that no BASIC statement asked for."""
    try:
        yield
    except BasicError as error:
        raise StorageError(error.number, error.detail) from error


@contextmanager
def as_basic_error() -> Iterator[None]:
    """The reverse of `outside_basic`."""
    try:
        yield
    except StorageError as error:
        raise BasicError(error.number, str(error)) from None
