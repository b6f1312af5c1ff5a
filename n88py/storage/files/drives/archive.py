"""An archive as a drive that cannot be changed."""

import hashlib
import re
from functools import lru_cache
from pathlib import Path

from n88py import charset, folders
from n88py.messages import Message
from n88py.runtime.errors import Error
from n88py.storage import os_files
from n88py.storage.errors import fault, unreadable
from n88py.storage.files.drives.drive import Drive
from n88py.storage.media import Medium, names
from n88py.storage.media.archives.member import MAX_UNPACKED_BYTES, Member, Unreadable, too_large
from n88py.storage.media.directory import Attribute, Entry, no_folder

_Way = tuple[bytes, ...]
"""A way is the names, in capitals, that lead from the top to a file or a folder."""


class Archive(Drive):
    """The members are given names that a folder of the host could hold too."""

    def __init__(self, path: Path, members: list[Member]) -> None:
        super().__init__(path, read_only=True)
        if sum(member.size for member in members) > MAX_UNPACKED_BYTES:
            raise too_large(path)
        self._folders: dict[_Way, dict[bytes, Entry]] = {(): {}}
        self._members: dict[_Way, Member] = {}
        # An image or an archive in here is read again for each program that it holds.
        self._unpack = lru_cache(1)(_unpack)
        for member in members:
            self._add(member)
        facts = sorted((way, member.size, member.checksum) for way, member in self._members.items())
        self._key: str = hashlib.sha256(repr(facts).encode()).hexdigest()[:16]
        if any(member.unicode_name for member in members):
            # The folders of saves that users already have are named after the plain names.
            self._key = Archive(path, [each._replace(unicode_name="") for each in members])._key

    def saves(self) -> Path:
        """Returns the folder for its programs' files. It is found by a digest, as archives move."""
        top = folders.data() / "saves"
        stem = names.portable(self.path.stem[:40])
        return min(top.glob(f"*-{self._key}"), default=top / f"{stem}-{self._key}")

    def entries(self, folder: bytes = b"") -> list[Entry]:
        if (way := _way(folder)) not in self._folders:
            raise no_folder(folder)
        return list(self._folders[way].values())

    def find(self, name: bytes) -> Entry | None:
        way = _way(name)
        return self._folders.get(way[:-1], {}).get(way[-1]) if way else None

    def read(self, name: bytes) -> bytes:
        self.file_entry(name)
        member = self._members[_way(name)]
        title = self.path.joinpath(*map(charset.decode, names.resolve(b"", name)))
        if member.size > os_files.MAX_FILE_BYTES:
            raise os_files.too_large(title, os_files.MAX_FILE_BYTES)
        try:
            return self._unpack(member)
        except Unreadable as cause:
            raise unreadable(title, cause.args[0]) from None

    def attributes(self, name: bytes | None) -> Attribute:
        return Attribute.NONE if name else Attribute.READ_ONLY

    def _add(self, member: Member) -> None:
        name = member.unicode_name or member.name
        *path, last = re.split(r"[/\\]", re.sub(r"^/?[A-Za-z]:", "", name))
        path = [part for part in path if part not in ("", ".")]
        if ".." in (*path, last):
            cause = Message("the name {:.80} leads out of the archive", name.lstrip("/"))
            raise fault(Error.BAD_FILE_NAME, self.path, cause)
        if len(path) >= names.MAX_DEPTH:
            cause = Message("its folders nest deeper than the limit of {}", names.MAX_DEPTH)
            raise fault(Error.BAD_FILE_NAME, self.path, cause)
        if any(part.startswith(".") or part == "__MACOSX" for part in (*path, last)):
            return  # As in a folder, programs do not see what the host hides.
        way: _Way = ()
        for part in path:
            way = self._enter(way, part, None)
            self._folders.setdefault(way, {})
        if last:
            self._members[self._enter(way, last, member.size)] = member

    def _enter(self, folder: _Way, text: str, size: int | None) -> _Way:
        """Adds a name to a folder. If the name is already taken, it gets a number in front."""
        entries = self._folders[folder]
        name = charset.encode(names.portable(charset.decode(charset.encode_lossy(text))))
        while (old := entries.get(names.fold(name))) and (old.size, size) != (None, None):
            name = b"%d_%s" % (len(entries) if size is not None else 0, name)
        entries.setdefault(names.fold(name), Entry(name, size))
        return *folder, names.fold(name)


def unpacked(path: Path, data: bytes, medium: Medium) -> Archive:
    if medium is Medium.ZIP:
        from n88py.storage.media.archives.zip import members
    else:
        try:
            from n88py.storage.media.archives.lzh import members
        except ModuleNotFoundError:
            cause = Message("a web page cannot open LZH archives; unpack it first")
            raise fault(Error.FEATURE_NOT_AVAILABLE, path, cause) from None
    return Archive(path, members(data, path))


def _unpack(member: Member) -> bytes:
    return member.unpack()


def _way(name: bytes) -> _Way:
    return tuple(names.resolve(b"", names.fold(name)))
