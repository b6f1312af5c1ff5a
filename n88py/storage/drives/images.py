"""Opens a disk or tape image as a drive."""

import os
from pathlib import Path

from n88py import charset
from n88py.runtime.errors import Error
from n88py.storage import host_files
from n88py.storage.drives import d88
from n88py.storage.drives.disk import Disk
from n88py.storage.drives.drive import Attribute, Drive, Entry
from n88py.storage.errors import fault
from n88py.storage.forms import foreign, tape
from n88py.storage.safety.changes import Changes


class Tape(Drive):
    """The programs of a tape, to read only."""

    def __init__(self, path: Path, data: bytes) -> None:
        super().__init__(path, read_only=True)
        self._files: dict[bytes, bytes] = {}
        for index, (name, contents) in enumerate(tape.files(data, path), 1):
            is_distinct = name and name not in self._files
            self._files[name if is_distinct else b"%s_%d" % (name, index)] = contents

    def entries(self, folder: bytes = b"") -> list[Entry]:
        return [
            Entry(name, len(data), Attribute.NONE if data[-1:] == b"\x1a" else Attribute.TOKENISED)
            for name, data in self._files.items()
        ]

    def read(self, name: bytes) -> bytes:
        return self._files[self.entry(name).name]


def mount(path: Path, changes: Changes | None = None) -> Drive:
    """Without `changes` it is only read."""
    if changes and Path(os.path.realpath(path)) in host_files.OwnFolders():
        raise fault(Error.BAD_FILE_NAME, path, "no drive can be in n88py's own folders")
    data = host_files.read(path)
    if tape.is_tape(data) and not d88.has_header(data):
        return Tape(path, data)
    if not d88.has_header(data) and (kind := foreign.identify(data)):
        raise fault(Error.FEATURE_NOT_AVAILABLE, path, f"cannot read {kind}")
    return Disk(path, changes or Changes(), read_only=changes is None)


def machine_name(name: str) -> bytes:
    """A name that the user typed, as a directory would hold it."""
    try:
        return charset.encode(name)
    except UnicodeEncodeError:
        raise fault(Error.BAD_FILE_NAME, name, "the PC-98 has no such characters") from None


def program(path: Path, name: str | None) -> tuple[str, bytes]:
    """A title for the named program of an image, or for its only one, and its bytes."""
    drive = mount(path)
    if name is not None:
        return f"{path}{os.sep}{name}", drive.read(machine_name(name))
    files = [entry for entry in drive.entries() if Attribute.MACHINE_CODE not in entry.attributes]
    programs = [entry for entry in files if Attribute.TOKENISED in entry.attributes] or files
    if not programs:
        raise fault(Error.FILE_NOT_FOUND, path, "the disk holds no BASIC program")
    names = [charset.decode(entry.name) for entry in programs]
    if len(programs) > 1:
        cause = f"the disk holds {', '.join(names)}; name one, as in {path}{os.sep}{names[0]}"
        raise fault(Error.BAD_FILE_NAME, path, cause)
    return f"{path}{os.sep}{names[0]}", drive.read(programs[0].name)
