"""The numbered drives of a machine, and the drive or device that a file's name refers to."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from n88py import charset
from n88py.messages import Message, off_the_web
from n88py.runtime.errors import BasicError, Error, unavailable
from n88py.storage.backup.journal import Journal
from n88py.storage.errors import os_errors
from n88py.storage.files.drives.drive import Drive
from n88py.storage.files.drives.folder import Folder
from n88py.storage.files.drives.recent import RecentArchives
from n88py.storage.media import names
from n88py.storage.media.directory import refusal

_DRIVE = rb"(?s)(?:(\d{1,2})|([A-Za-z])):(.*)"
_DEVICE = rb"(?i)(SCRN|KYBD|LPT|COM|CAS)\d?:"


class Place(NamedTuple):
    drive: Drive
    name: bytes


class Mounts:
    def __init__(self, journal: Journal, paths: Mapping[int, Path]) -> None:
        self._journal = journal
        self.archives = RecentArchives()
        self._drives: dict[int, Drive] = {}
        for number, path in paths.items():
            self.mount(number, path)

    @property
    def drives(self) -> Mapping[int, Drive]:
        return self._drives

    def mount(self, number: int, path: Path, read_only: bool = False) -> None:
        with os_errors(path):
            if path.is_dir() and not self._journal.scratch:
                self._drives[number] = Folder(path, self._journal, read_only)
            else:
                from n88py.storage.files.drives import mounting

                journal = None if read_only else self._journal
                self._drives[number] = mounting.mount(path, journal, self.archives)

    def drive(self, number: int) -> Drive:
        if number not in self._drives:
            if number < 1:
                raise BasicError(Error.BAD_DRIVE_NUMBER, "drives count from 1")
            error = BasicError(Error.BAD_DRIVE_NUMBER, "there is no drive {}", number)
            error.lacking = Message("drive {}", number)
            error.add(off_the_web(Message("--drive {}=FOLDER makes one", number)))
            raise error
        return self._drives[number]

    def place(self, name: bytes, default: Drive | None = None) -> Place:
        """Returns the drive that a name is on, and the rest of the name."""
        name = name.strip(b" ")
        if device := device_of(name):
            raise refusal(Error.BAD_FILE_NAME, name, "{}: is a device, not a drive", device)
        if prefix := re.match(_DRIVE, name):
            number = int(prefix[1]) if prefix[1] else ord(prefix[2].upper()) - ord("A") + 1
            return Place(self.drive(number), prefix[3])
        return Place(default or self.drive(1), name)

    def program_path(self, name: str) -> Path | None:
        """Returns the path of the program that LOAD would take, which may lead into an image."""
        try:
            drive, rest = self.place(charset.encode_lossy(name))
            folder, last = names.split(drive.program_name(rest))
            return Path(
                drive.location(folder), charset.decode(drive.file_entry(folder + last).name)
            )
        except BasicError:
            return None

    def names_like(self, start: bytes) -> tuple[bytes, list[bytes]]:
        """Returns the last part of a name, and the files and folders that could complete it."""
        try:
            drive, rest = self.place(start)
            folder, stem = names.split(rest)
            entries = drive.entries(folder)
        except BasicError:
            return b"", []
        found = (each for each in entries if names.fold(each.name).startswith(names.fold(stem)))
        return stem, sorted(each.name + b"\\" * (each.size is None) for each in found)

    def printer_folder(self) -> Folder:
        """Returns drive 1 if it is a writable folder, and else the scratch or current folder."""
        first = self._drives.get(1)
        if isinstance(first, Folder) and not first.read_only:
            return Folder(first.path, self._journal)
        return Folder(self._journal.scratch or Path(), self._journal)


def device_of(name: bytes) -> str | None:
    """Returns the device that a name stands for, if any. Raises BasicError if we lack it."""
    match = re.match(_DEVICE, name.lstrip(b" "))
    device = match[1].decode().upper() if match else None
    if device == "COM":
        raise unavailable("the serial port")
    if device == "CAS":
        raise unavailable("the cassette recorder")
    return device
