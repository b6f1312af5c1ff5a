"""MS-DOS's file names: eight bytes, and three of extension."""

from n88py import charset
from n88py.runtime.errors import Error
from n88py.storage.media.directory import refusal
from n88py.storage.media.names import fold

_STEM, _EXTENSION = 8, 3
_DELETED, _ESCAPED = b"\xe5", b"\x05"
"""A name's first byte is stored as 05h if it is E5h, which would mark a deleted file."""
_UNREACHABLE = {bytes([code]) for code in [*range(0x20), *b"./\\"]}
_FORBIDDEN = _UNREACHABLE | {bytes([code]) for code in b'"*+,:;<=>?[]|\x7f'}


def shorten(name: bytes) -> bytes:
    """Puts a name in capitals and cuts off what is too long, as MS-DOS does."""
    stem, _, extension = fold(name).partition(b".")
    if b"." in extension:
        raise refusal(Error.BAD_FILE_NAME, name, "a name on an MS-DOS disk has only one full stop")
    return _joined(_cut(stem, _STEM), _cut(extension, _EXTENSION))


def pad(name: bytes) -> bytes:
    """Returns a short name as a directory holds it."""
    stem, _, extension = name.partition(b".")
    if not stem[:1].strip() or _FORBIDDEN & set(charset.characters(stem + extension)):
        raise refusal(Error.BAD_FILE_NAME, name, "a file cannot have such a name")
    padded = stem.ljust(_STEM) + extension.ljust(_EXTENSION)
    return _ESCAPED + padded[1:] if padded.startswith(_DELETED) else padded


def unpad(padded: bytes) -> bytes:
    """Returns a directory's name in its usual form, with _ for what no path could contain."""
    if padded.startswith(_ESCAPED):
        padded = _DELETED + padded[1:]
    stem, extension = (
        b"".join(b"_" if c in _UNREACHABLE else c for c in charset.characters(part))
        for part in (padded[:_STEM], padded[_STEM:])
    )
    return _joined(stem if stem.strip() else b"_", extension)


def _joined(stem: bytes, extension: bytes) -> bytes:
    return (stem.rstrip(b" ") + b"." + extension.rstrip(b" ")).removesuffix(b".")


def _cut(text: bytes, size: int) -> bytes:
    characters = charset.characters(text)[:size]
    while sum(map(len, characters)) > size:
        characters.pop()
    return b"".join(characters)
