"""A folder of the host as a drive. A program reaches nothing outside it."""

import os
import re
import stat
import unicodedata
from collections.abc import Hashable
from contextlib import suppress
from pathlib import Path

from n88py import charset
from n88py.runtime.errors import Error
from n88py.storage import os_files
from n88py.storage.backup.journal import Journal
from n88py.storage.errors import os_errors
from n88py.storage.files.drives.drive import Drive, Handle, Mode
from n88py.storage.files.drives.folder_file import FolderFile
from n88py.storage.media import directory
from n88py.storage.media.directory import SECTOR, Attribute, Entry, refusal
from n88py.storage.media.names import is_portable, join, split
from n88py.storage.retries import retry

_CLUSTER = 26 * SECTOR


class Folder(Drive):
    def __init__(
        self, path: Path, journal: Journal, read_only: bool = False, is_own: bool = False
    ) -> None:
        """`is_own` allows a folder that n88py has set aside for a program in its data folder."""
        super().__init__(Path(os.path.realpath(path)), read_only)
        self._journal = journal
        self._own = () if is_own else os_files.OwnFolders()
        self._current = self.path
        self._drive_attributes = Attribute.NONE

    def locate(self, name: bytes) -> Path:
        """Returns the host's path for a name. The file need not exist."""
        text = charset.decode(name)
        if text.startswith(("/", "\\\\")):
            raise refusal(Error.BAD_FILE_NAME, name, "a program reaches only its own drives")
        path = self.path if text.startswith("\\") else self._current
        with os_errors(text):
            for part in re.split(r"[/\\]", text):
                if part == "..":
                    path = path.parent
                elif part not in ("", "."):
                    path = _child(path, _checked(part, name))
                path = Path(os.path.realpath(path))
                if not self._reaches(path):
                    raise refusal(Error.BAD_FILE_NAME, name, "that is outside the drive")
        return path

    def identity(self, name: bytes) -> Hashable:
        return str(self.locate(name)).casefold()

    def location(self, folder: bytes) -> str:
        return str(self.locate(folder))

    def entries(self, folder: bytes = b"") -> list[Entry]:
        path = self.locate(folder)
        with os_errors(path):
            children = sorted(path.iterdir(), key=lambda child: child.name.casefold())
        return [entry for child in children if (entry := self._entry(child))]

    def find(self, name: bytes) -> Entry | None:
        path = self.locate(name)
        with os_errors(path):
            return self._entry(path)

    def read(self, name: bytes) -> bytes:
        return os_files.read(self._existing(name))

    def write(
        self, name: bytes, data: bytes, kind: Attribute = Attribute.NONE, by_user: bool = False
    ) -> None:
        self._journal.write(self._writable(self._file(name)), data, executable=by_user)

    def open(self, name: bytes, mode: Mode) -> Handle:
        path = self._existing(name) if mode is Mode.APPEND else self._file(name)
        with os_errors(path):
            locked = self._is_locked() or os_files.is_protected(path)
            if mode is Mode.RANDOM and locked and path.exists():
                return FolderFile(path, mode, self._journal, writable=False)
            return FolderFile(self._writable(path), mode, self._journal)

    def open_log(self, name: bytes, writer: object) -> Handle:
        """Opens a file for appending, or makes it. All that `writer` adds has one old version."""
        path = self._writable(self._file(name))
        with os_errors(path):
            return FolderFile(path, Mode.APPEND, self._journal, writer=writer)

    def remove(self, name: bytes) -> None:
        path = self._writable(self._existing(name))
        with os_errors(path):
            path = self._link_or(path, name)
            self._journal.keep(path, "deleted")
            retry(path.unlink)

    def rename(self, name: bytes, new_name: bytes) -> None:
        old, new = self._writable(self._existing(name)), self._file(new_name)
        with os_errors(new):
            if new.exists():
                raise directory.name_taken(new_name)
            old = self._link_or(old, name)
            self._journal.keep(old, "renamed")
            self._journal.keep(new, "replaced")
            retry(lambda: old.rename(new))

    def attributes(self, name: bytes | None) -> Attribute:
        if name is None:
            return self._drive_attributes | (Attribute.READ_ONLY if self.read_only else 0)
        path = self._existing(name)
        with os_errors(path):
            return Attribute.READ_ONLY if os_files.is_protected(path) else Attribute(0)

    def set_attributes(self, name: bytes | None, attributes: Attribute) -> None:
        if self.read_only or (name is not None and self._is_locked()):
            raise self.protected()
        if name is None:
            self._drive_attributes = attributes
            return
        path = self._existing(name)
        with os_errors(path):
            mode = stat.S_IMODE(path.stat().st_mode)
            self._journal.keep(path, "given other permissions")
            path.chmod(mode & ~0o222 if Attribute.READ_ONLY in attributes else mode | stat.S_IWUSR)

    def free_clusters(self) -> int:
        from shutil import disk_usage

        with os_errors(self.path):
            made = next(path for path in (self.path, *self.path.parents) if path.exists())
            return min(disk_usage(made).free // _CLUSTER, 32767)

    def current_folder(self) -> bytes:
        way = self._current.parts[len(self.path.parts) :]
        return join(charset.encode_lossy(charset.file_name(part)) for part in way) if way else b""

    def change_folder(self, name: bytes) -> None:
        self._current = self._folder(name)

    def make_folder(self, name: bytes) -> None:
        path = self._writable(self.locate(name))
        with os_errors(path):
            path.mkdir()

    def remove_folder(self, name: bytes) -> None:
        path = self._writable(self._folder(name))
        if self._current.is_relative_to(path):
            raise directory.folder_in_use(name)
        with os_errors(path):
            path.rmdir()

    def _reaches(self, path: Path) -> bool:
        """Returns whether a program may use a path. Its links must already be resolved."""
        hidden = any(part.startswith(".") for part in path.parts[len(self.path.parts) :])
        return path.is_relative_to(self.path) and not hidden and path not in self._own

    def _entry(self, child: Path) -> Entry | None:
        if child.name.startswith(".") or child in self._own:
            return None
        if child.is_symlink() and not self._reaches(Path(os.path.realpath(child))):
            return None
        with suppress(OSError):
            status = child.stat()
            name = charset.file_name(child.name).encode("pc98", "replace")
            return Entry(name, None if stat.S_ISDIR(status.st_mode) else status.st_size)
        return None

    def _file(self, name: bytes) -> Path:
        path = self.locate(name)
        with os_errors(path):
            if path.exists() and not path.is_file():
                raise directory.not_a_file(name)
        return path

    def _existing(self, name: bytes) -> Path:
        path = self._file(name)
        if not path.exists():
            raise directory.not_found(name)
        return path

    def _folder(self, name: bytes) -> Path:
        path = self.locate(name)
        with os_errors(path):
            if not path.is_dir():
                raise directory.no_folder(name)
        return path

    def _link_or(self, path: Path, name: bytes) -> Path:
        """Returns the link if the name is one, because KILL and NAME act on a link itself."""
        folder, last = split(name)
        link = _child(self.locate(folder), charset.decode(last).rstrip(". "))
        return link if link.is_symlink() else path

    def _is_locked(self) -> bool:
        return Attribute.READ_ONLY in self.attributes(None)

    def _writable(self, path: Path) -> Path:
        if self._is_locked():
            raise self.protected()
        with os_errors(path):
            os_files.check_writable(path)
        return path


def _checked(part: str, name: bytes) -> str:
    if part.startswith("."):
        raise refusal(Error.BAD_FILE_NAME, name, "a name cannot start with a full stop")
    part = part.rstrip(". ")
    if not is_portable(part):
        raise refusal(Error.BAD_FILE_NAME, name, "a file cannot have such a name")
    return part


def _child(folder: Path, name: str) -> Path:
    """Finds a name in any letter case. If the folder lacks it, the name is used as given."""
    exact = folder / name
    if os.path.lexists(exact) or not folder.is_dir():
        return exact
    wanted = name.casefold()
    others = os.listdir(folder)  # noqa: PTH208
    return folder / min((other for other in others if _comparable(other) == wanted), default=name)


def _comparable(name: str) -> str:
    return unicodedata.normalize("NFC", charset.file_name(name)).casefold()
