"""Finds the text file that lies beside a program. That is often where a game's keys are."""

from collections import Counter
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from n88py import charset
from n88py.machine import Machine
from n88py.runtime.errors import BasicError
from n88py.storage import encodings, media
from n88py.storage.files.drives import mounting
from n88py.storage.files.drives.mounting import DrivePath
from n88py.storage.files.drives.recent import RecentArchives

_SUFFIXES = (".TXT", ".DOC", ".MAN")
_MOST_BYTES = 100_000


class Readme(NamedTuple):
    name: str
    text: str


class Readmes:
    """The last folders' names are kept, since a picker asks about one program after another."""

    def __init__(self, encoding: str | None, archives: RecentArchives) -> None:
        self._encoding, self._archives = encoding, archives
        self._files_in = lru_cache(2)(self._list)

    def beside(self, program: Path) -> Readme | None:
        """Returns the text with the program's name, or else one that is for its whole folder."""
        name, folder = program.name.upper(), program.absolute().parent
        with suppress(BasicError, OSError):
            files = self._files_in(folder)
            if name not in files and f"{name}.BAS" not in files:
                return None
            own = [program.stem.upper() + suffix for suffix in _SUFFIXES]
            found = [files[other] for other in own if other in files] + _for_whole_folder(files)
            if not found and media.is_packed(folder.parent):
                found = _for_whole_folder(self._files_in(folder.parent))
            for file in found:
                if file.path.name.upper() != name and (text := self._text(file)):
                    return Readme(charset.printable(file.path.name), text)
        return None

    def _list(self, folder: Path) -> dict[str, DrivePath]:
        children = mounting.resolve(folder, recent=self._archives).opened().children()
        return {child.path.name.upper(): child for child in children}

    def _text(self, path: DrivePath) -> str:
        """Returns nothing for a file that is not plain text, such as a word processor's .DOC."""
        if not path.file or (path.file.size or 0) > _MOST_BYTES:
            return ""
        text = encodings.decode(path.read(), self._encoding).text.partition("\x1a")[0]
        rows = [] if "\0" in text.rstrip("\0") else text.strip("\r\n\0").splitlines()
        return "\n".join(charset.printable(row.expandtabs()) for row in rows)


def beside_loaded(machine: Machine) -> Readme | None:
    """Looks beside the program in memory, if that is on drive 1."""
    with suppress(BasicError):
        folder = machine.mounts.drive(1).location(b"")
        return Readmes(None, machine.mounts.archives).beside(Path(folder, machine.name))
    return None


def _for_whole_folder(files: dict[str, DrivePath]) -> list[DrivePath]:
    """Returns a folder's READMEs, or else its only text that is not named after another file."""
    stems = Counter(Path(name).stem for name in files)
    texts = [name for name in files if name.endswith(_SUFFIXES) and stems[Path(name).stem] == 1]
    names = sorted(filter(_is_readme, files)) or (texts if len(texts) == 1 else [])
    return [files[name] for name in names]


def _is_readme(name: str) -> bool:
    return "README" in name.replace(".", "") and Path(name).suffix in (*_SUFFIXES, ".ME", ".MD", "")
