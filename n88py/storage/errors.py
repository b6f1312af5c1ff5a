"""Makes the errors of files. Each is a BasicError that has the file as its subject."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from n88py.charset import printable
from n88py.folders import in_page
from n88py.messages import Message, about, reason, translate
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


def located(name: object) -> str:
    """Returns a path for a message. A web page shows no more of it than its Files box does."""
    if not (in_page() and (path := Path(str(name))).is_absolute()):
        return str(name)
    if path.is_relative_to(drive := Path.cwd()):
        return "/".join(path.relative_to(drive).parts) or translate("Your files")
    return path.name


def fault(number: int, name: object, template: str, *arguments: object) -> BasicError:
    error = BasicError(number, template, *arguments)
    error.subject = printable(located(name))
    if number == Error.FILE_NOT_FOUND:
        error.lacking = Message("the file {}", error.subject)
    return error


def unreadable(name: object, template: str, *arguments: object) -> BasicError:
    return fault(Error.DISK_IO, name, template, *arguments)


def from_os(error: OSError, name: object, outcome: str = "") -> BasicError:
    """Any `outcome` is a Message, which goes before the operating system's own words."""
    number = _NUMBERS.get(error.errno or 0, Error.DISK_IO)
    return fault(number, name, about(outcome, reason(error)))


@contextmanager
def os_errors(name: object) -> Iterator[None]:
    """Turns an OSError into a BasicError about the file `name`."""
    try:
        yield
    except OSError as error:
        raise from_os(error, name) from error
