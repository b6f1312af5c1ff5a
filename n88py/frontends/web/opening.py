"""Opens programs from the page's drive, and brings back the one that the last visit ended with."""

from contextlib import suppress
from pathlib import Path
from typing import Protocol

from n88py import folders
from n88py.machine import Machine
from n88py.messages import translate
from n88py.runtime.errors import BasicError
from n88py.storage import media, state_files
from n88py.storage.errors import located
from n88py.workspace import recovery


class Host(Protocol):
    @property
    def machine(self) -> Machine: ...

    def notify(self, message: str) -> None: ...

    def open(self, path: Path | None, command: bytes = b"RUN") -> None: ...


class Opener:
    """Drive 1 follows the program, as on the desktop, but never to where nothing is kept."""

    def __init__(self, host: Host, home: Path, program: Path | None) -> None:
        self.host, self.home, self.program = host, home, program

    def run(self, path: Path, command: bytes = b"RUN") -> None:
        """Runs a program with its folder as drive 1, or makes a disk or an archive drive 1."""
        try:
            self.host.open(self.mount_for(path), command)
        except BasicError as error:
            self.host.notify(error.detail.for_user())

    def mount_for(self, path: Path) -> Path:
        """Sets drive 1 for opening a path, and returns the program or the drive that it means."""
        machine, is_program = self.host.machine, True
        if state_files.is_state(path):
            return path
        if media.is_packed(path):
            from n88py.storage.files import catalogue

            path, is_program = catalogue.start_of(path, machine.mounts.archives)
        folder = path.parent if is_program else path
        machine.mount(1, folder if folder.is_relative_to(self.home) else self.home)
        return path


class LatestWork:
    """Notes which file holds the program in memory: its copy of unsaved edits, or its own file."""

    def __init__(self, opener: Opener) -> None:
        self._opener, self._note = opener, folders.data() / "latest"
        self._seen: tuple[object, Path | None] | None = None

    def follow(self) -> None:
        machine, seen = self._opener.host.machine, self._seen
        self._seen = loaded, copy = machine.as_loaded, machine.edits.copy
        if seen and (seen[0] is not loaded or seen[1] != copy):
            path = copy or (machine.name and machine.mounts.program_path(machine.name))
            self._note.write_text(str(path or ""), "utf-8")

    @property
    def is_unsaved(self) -> bool:
        return self._path in recovery.leftovers()

    @property
    def _path(self) -> Path:
        """Release 0.2.0 made no note, so its newest copy counts."""
        if self._note.exists():
            return Path(self._note.read_text("utf-8"))
        return next(iter(recovery.leftovers()), Path())

    def bring_back(self) -> str:
        """Returns what to tell the visitor, if anything has come back."""
        opener, path = self._opener, self._path
        with suppress(BasicError):
            if self.is_unsaved:
                opener.host.machine.edits.resume(path)
                self._seen = None, None
                return translate("Your unsaved program is back. LIST shows it.")
            if path.is_relative_to(opener.home):
                opener.host.machine.load(opener.mount_for(path))
                return translate("{} is loaded, as it was when you left.", located(path))
        return ""
