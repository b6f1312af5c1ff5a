"""A tape image as a read-only drive."""

from pathlib import Path

from n88py.storage.files.drives.drive import Drive
from n88py.storage.media import tape
from n88py.storage.media.directory import Attribute, Entry, System
from n88py.storage.media.names import fold


class Tape(Drive):
    system = System.DISK_BASIC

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

    def find(self, name: bytes) -> Entry | None:
        alike = [entry for entry in self.entries() if fold(entry.name) == fold(name)]
        return min(alike, key=lambda entry: entry.name != name, default=None)

    def read(self, name: bytes) -> bytes:
        return self._files[self.file_entry(name).name]
