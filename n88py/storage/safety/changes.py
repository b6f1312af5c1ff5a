"""What one run does to the user's files. A file's old version is kept before its first change."""

import os
import stat
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from n88py.runtime.errors import BasicError
from n88py.storage import host_files
from n88py.storage.errors import host_errors, printable
from n88py.storage.safety import drafts, locks

if TYPE_CHECKING:
    from n88py.storage.safety.versions import Store, Version

_MOST_NAMED = 20


class Changes:
    """Paths are absolute, with the links among their folders resolved."""

    def __init__(self, actor: str = "", scratch: Path | None = None) -> None:
        self.actor = actor
        """The command or program that the versions will name as their cause."""
        self.scratch = scratch
        """A folder that takes all that is written to the drives, and is thrown away after."""
        self._kept: dict[Path, Version | None] = {}
        """None for a file that this run made."""
        self._store: Store | None = None
        self._tidied: set[Path] = set()
        self._unreported: dict[Path, None] = {}
        self._diversions: list[str] = []

    def keep(self, path: Path, verb: str) -> None:
        """Call it before any change. If it raises BasicError, the change must not be made."""
        if path not in self._kept and not self.scratch:
            self.tidy(path.parent)
            existed = os.path.lexists(path)
            self._kept[path] = self._keep(path, f"{verb} by {self.actor}") if existed else None

    def write(self, path: Path, data: bytes, *, executable: bool = True) -> None:
        """Replaces or makes a file in one step. Unless `executable`, it stops being so."""
        with host_errors(path):
            path = Path(os.path.realpath(path))
            with locks.exclusive(path) if path.exists() else nullcontext():
                self.write_locked(path, data, executable=executable)

    def write_locked(self, path: Path, data: bytes, *, executable: bool) -> None:
        with host_errors(path):
            host_files.check_replaceable(path)
            with drafts.drafting(path) as draft:
                with drafts.writing(draft.path) as file:
                    file.write(data)
                if not executable:
                    host_files.drop_executable(draft.path)
                self.keep(path, "replaced")
                draft.commit()

    def divert(self, original: Path, folder: Path) -> None:
        """Makes the folder that takes an archive's changes. The report says where it is."""
        with host_errors(folder):
            if not folder.exists():
                folder.mkdir(parents=True, exist_ok=True)
                self._diversions.append(
                    f"What is saved in {shown(original)} is kept in {shown(folder)}."
                )

    def restore(self, version: "Version") -> None:
        path = version.path
        with host_errors(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            with locks.exclusive(path), drafts.drafting(path) as draft:
                version.extract(draft.path)
                self.keep(path, "replaced")
                if host_files.is_protected(path) and not path.is_symlink():
                    path.chmod(path.stat().st_mode | stat.S_IWUSR)  # Windows needs that.
                draft.commit()

    def tidy(self, folder: Path) -> None:
        """Takes away the drafts of killed runs. What they hold is kept, like any old version."""
        if folder not in self._tidied:
            self._tidied.add(folder)
            for draft in drafts.abandoned(folder):
                with suppress(OSError, BasicError):
                    if draft.stat().st_size:
                        self._keep(draft, "left unfinished by a killed run")
                    draft.unlink()

    def end_run(self) -> None:
        """The next change to any file keeps a version again."""
        kept, self._kept, self._store = self._kept, {}, None
        for version in filter(None, kept.values()):
            if version.is_current():
                with suppress(OSError):
                    version.archive.unlink()
            else:
                self._unreported[version.path] = None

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

    def _keep(self, path: Path, cause: str) -> "Version":
        from n88py.storage.safety.versions import Store

        self._store = self._store or Store()
        return self._store.keep(path, cause)


def shown(path: Path) -> str:
    """From the current folder, if it is in that."""
    with suppress(OSError, ValueError):
        path = path.relative_to(os.path.realpath(Path.cwd()))
    return printable(str(path))


def quoted(name: str) -> str:
    """As an argument for the user's shell."""
    import shlex

    name = f"{os.curdir}{os.sep}{name}" if name.startswith("-") else name
    return f'"{name}"' if os.name == "nt" else shlex.quote(name)
