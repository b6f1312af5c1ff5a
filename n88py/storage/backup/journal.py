"""Records what a run does to the user's files, and keeps each one's old version first."""

import os
import stat
from contextlib import ExitStack, nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary, WeakSet

from n88py.charset import printable
from n88py.folders import in_page
from n88py.messages import Message, off_the_web
from n88py.runtime.errors import BasicError, Error
from n88py.storage import os_files
from n88py.storage.backup import causes, drafts, locks
from n88py.storage.errors import fault, located, os_errors

if TYPE_CHECKING:
    from n88py.storage.backup.versions import Store, Version

_MOST_NAMED = 20


class Journal:
    """Every path must be absolute, with the links among its folders resolved."""

    def __init__(self, actor: str = "", scratch: Path | None = None) -> None:
        self.actor = actor
        """New versions name this command or program as their cause."""
        self.scratch = scratch
        """If this temporary folder is given, it takes all that is written to the drives."""
        self.runs = 0
        """This counts the runs that have ended."""
        self.files_on_images: WeakSet[object] = WeakSet()
        """The open files of all disk images are here, since two drives may share one image."""
        self._kept: dict[Path, Version | None] = {}
        """These are this run's versions. A file that this run made has None."""
        self._writers: WeakKeyDictionary[object, Path] = WeakKeyDictionary()
        """Each open file that has written in this run is here, with the path that it changed."""
        self._earlier_writers: WeakKeyDictionary[object, Path] = WeakKeyDictionary()
        """These open files got their version in an earlier run."""
        self._store: Store | None = None
        self._tidied: set[Path] = set()
        self._unreported: dict[Path, None] = {}
        self._diversion = Message()

    def keep(self, path: Path, verb: str, writer: object = None) -> None:
        """Keeps a file's version, once in a run. If this raises, the file must not be changed.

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
            cause = printable(f"{verb} by {self.actor}")
            self._kept[path] = self._versions().keep(path, cause) if os.path.lexists(path) else None

    def kept(self) -> list["Version"]:
        """Returns the versions that this run has kept."""
        return list(filter(None, self._kept.values()))

    def write(self, path: Path, data: bytes, *, executable: bool = True) -> None:
        """Replaces or makes a file in one step. With `executable`, it may stay executable."""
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
                where = Message("this browser") if in_page() else shown(folder)
                notice = Message("What is saved in {} is kept in {}.", shown(original), where)
                self._diversion = self._diversion or notice

    def restore(self, version: "Version") -> Path | None:
        """Brings a version back, even if the data folder is full or cannot be written.

        If the present file cannot be kept there, it is renamed, and its new path is returned.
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
                    self._versions().add(path, Message("replaced by {}", self.actor))
                except BasicError:
                    aside = path.rename(draft.spare_path)
            if os_files.is_protected(path) and not path.is_symlink():
                path.chmod(path.stat().st_mode | stat.S_IWUSR)  # Or Windows refuses the renaming.
            draft.commit()
        return aside

    def end_run(self) -> None:
        """Drops the versions of unchanged files. Later changes keep new versions again."""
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

    def report(self) -> Message:
        """Ends the run, and names the files that have changed since the last report, if any."""
        self.end_run()
        diversion, names = self._diversion, [shown(path) for path in self._unreported]
        self._diversion, self._unreported = Message(), {}
        if not names:
            return diversion
        return Message("{} {}", diversion, _changed(names)) if diversion else _changed(names)

    def _tidy(self, folder: Path) -> None:
        """Moves the drafts that killed runs left in a folder into the store of versions."""
        if folder not in self._tidied:
            self._tidied.add(folder)
            for draft in drafts.abandoned(folder):
                with suppress(OSError, BasicError):
                    if draft.stat().st_size:
                        self._versions().keep(draft, causes.KILLED)
                    draft.unlink()

    def _versions(self) -> "Store":
        from n88py.storage.backup.versions import Store

        self._store = self._store or Store()
        return self._store


def _changed(names: list[str]) -> Message:
    named = ", ".join(names[:_MOST_NAMED])
    if more := names[_MOST_NAMED:]:
        named = Message("{}, and {} more", named, len(more))
    if in_page():
        return Message("Changed {}. To undo that, see Older versions in Files.", named)
    return off_the_web(
        Message("Changed {}. To undo that: n88py restore {}", named, quoted(named))
        if len(names) == 1
        else Message("Changed {}. To undo one: n88py restore FILE", named)
    )


def shown(path: Path) -> str:
    """Returns a path for a message, relative to the current folder if it lies in that."""
    with suppress(OSError, ValueError):
        path = path.relative_to(os.path.realpath(Path.cwd()))
    return printable(located(path))


def quoted(name: str) -> str:
    """Returns a file name as it must be typed in the user's shell."""
    import shlex

    name = f"{os.curdir}{os.sep}{name}" if name.startswith("-") else name
    return f'"{name}"' if os.name == "nt" else shlex.quote(name)
