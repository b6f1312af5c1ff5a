"""What one run does to the user's files. A file's old version is kept before its first change."""

import os
import stat
from contextlib import ExitStack, nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary, WeakSet

from n88py.charset import printable
from n88py.messages import Message
from n88py.runtime.errors import BasicError, Error
from n88py.storage import os_files
from n88py.storage.backup import drafts, locks
from n88py.storage.errors import fault, os_errors

if TYPE_CHECKING:
    from n88py.storage.backup.versions import Store, Version

_MOST_NAMED = 20


class Journal:
    """Paths are absolute, with the links among their folders resolved."""

    def __init__(self, actor: str = "", scratch: Path | None = None) -> None:
        self.actor = actor
        """The command or program that the versions will name as their cause."""
        self.scratch = scratch
        """A folder that takes all that is written to the drives, and is thrown away after."""
        self.runs = 0
        """How many runs have ended."""
        self.files_on_images: WeakSet[object] = WeakSet()
        """The files that are open on any image. Two drives may share one image's room."""
        self._kept: dict[Path, Version | None] = {}
        """This run's versions. A file that this run made has None."""
        self._writers: WeakKeyDictionary[object, Path] = WeakKeyDictionary()
        """The open files that have written in this run, each with the path that it changed."""
        self._earlier_writers: WeakKeyDictionary[object, Path] = WeakKeyDictionary()
        """The open files that got their version in an earlier run."""
        self._store: Store | None = None
        self._tidied: set[Path] = set()
        self._unreported: dict[Path, None] = {}
        self._diversions: list[str] = []

    def keep(self, path: Path, verb: str, writer: object = None) -> None:
        """Call this before any change. If it raises BasicError, the change must not be made.

        `writer` is the open file that makes the change. It gets one version, however many runs
        it stays open for.
        """
        if self.scratch or (writer and self._earlier_writers.get(writer) == path):
            return
        if path not in self._kept:
            self.keep_anew(path, verb)
        if writer:
            self._writers[writer] = path

    def keep_anew(self, path: Path, verb: str) -> None:
        """Keeps a version even if this run already has one of that file."""
        if not self.scratch:
            self._tidy(path.parent)
            cause = Message("{} by {}", verb, self.actor)
            self._kept[path] = self._versions().keep(path, cause) if os.path.lexists(path) else None

    def write(self, path: Path, data: bytes, *, executable: bool = True) -> None:
        """Replaces or makes a file in one step. Unless `executable`, it stops being so."""
        with os_errors(path):
            path = Path(os.path.realpath(path))
            with locks.exclusive(path) if path.exists() else nullcontext():
                self.write_locked(path, data, executable=executable)

    def write_locked(
        self, path: Path, data: bytes, *, executable: bool, writer: object = None
    ) -> None:
        with os_errors(path):
            os_files.check_replaceable(path)
            with drafts.drafting(path) as draft:
                with drafts.writing(draft.path) as file:
                    file.write(data)
                if not executable:
                    os_files.drop_executable(draft.path)
                self.keep(path, "replaced", writer)
                draft.commit()

    def divert(self, original: Path, folder: Path) -> None:
        """Makes the folder that takes an archive's changes. The report says where it is."""
        with os_errors(folder):
            if not folder.exists():
                folder.mkdir(parents=True, exist_ok=True)
                self._diversions.append(
                    f"What is saved in {shown(original)} is kept in {shown(folder)}."
                )

    def restore(self, version: "Version") -> Path | None:
        """Brings a version back, even if the data folder is full or cannot be written.

        If the file that it replaces cannot be kept there, that file is renamed, and its new path
        is returned.
        """
        path, aside = version.path, None
        with os_errors(path), ExitStack() as stack:
            path.parent.mkdir(parents=True, exist_ok=True)
            with suppress(BasicError):
                stack.enter_context(locks.exclusive(path))
            draft = stack.enter_context(drafts.drafting(path))
            version.extract(draft.path)
            if os.path.lexists(path):
                if path.is_dir() and not path.is_symlink():
                    raise fault(Error.BAD_FILE_NAME, path, "a folder has that name now")
                try:
                    self._versions().add(path, f"replaced by {self.actor}")
                except BasicError:
                    aside = path.rename(draft.spare_path)
            if os_files.is_protected(path) and not path.is_symlink():
                path.chmod(path.stat().st_mode | stat.S_IWUSR)  # Windows needs that.
            draft.commit()
        return aside

    def end_run(self) -> None:
        """The next change to any file keeps a version again, unless that file is still open."""
        self.runs += 1
        kept, self._kept = self._kept, {}
        for version in filter(None, list(kept.values())):
            if version.is_current():
                del kept[version.path]
                with suppress(OSError):
                    version.archive.unlink()
            else:
                self._unreported[version.path] = None
        while self._writers:
            writer, path = self._writers.popitem()
            if path in kept:
                self._earlier_writers[writer] = path
        if store := self._store:
            self._store = None
            store.thin()

    def report(self) -> str:
        """Ends the run, and names the files that have changed since the last report, if any."""
        self.end_run()
        diversions, self._diversions = self._diversions, []
        return " ".join([*diversions[:1], self._name_changed()]).strip()

    def _name_changed(self) -> str:
        names, self._unreported = [shown(path) for path in self._unreported], {}
        if len(names) > _MOST_NAMED:
            names[_MOST_NAMED:] = [f"and {len(names) - _MOST_NAMED} more"]
        if len(names) == 1:
            return f"Changed {names[0]}. To undo that: n88py restore {quoted(names[0])}"
        return f"Changed {', '.join(names)}. To undo one: n88py restore FILE" if names else ""

    def _tidy(self, folder: Path) -> None:
        """Takes away the drafts of killed runs. What they hold is kept, like any old version."""
        if folder not in self._tidied:
            self._tidied.add(folder)
            for draft in drafts.abandoned(folder):
                with suppress(OSError, BasicError):
                    if draft.stat().st_size:
                        self._versions().keep(draft, "left unfinished by a killed run")
                    draft.unlink()

    def _versions(self) -> "Store":
        from n88py.storage.backup.versions import Store

        self._store = self._store or Store()
        return self._store


def shown(path: Path) -> str:
    """A path as a message gives it: relative to the current folder, if it lies in that."""
    with suppress(OSError, ValueError):
        path = path.relative_to(os.path.realpath(Path.cwd()))
    return printable(str(path))


def quoted(name: str) -> str:
    """A name as it must be typed in the user's shell."""
    import shlex

    name = f"{os.curdir}{os.sep}{name}" if name.startswith("-") else name
    return f'"{name}"' if os.name == "nt" else shlex.quote(name)
