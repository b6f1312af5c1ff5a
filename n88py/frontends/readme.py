"""Finds the text file that lies beside a program. That is often where a game's keys are."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from n88py import charset
from n88py.machine import Machine
from n88py.runtime.errors import BasicError
from n88py.storage import encodings
from n88py.storage.files.drives import mounting
from n88py.storage.files.drives.recent import RecentArchives

_SUFFIXES = (".TXT", ".DOC", ".MAN")
_MOST_BYTES = 100_000


class Readme(NamedTuple):
    name: str
    text: str


def beside(program: Path, encoding: str | None, archives: RecentArchives) -> Readme | None:
    """Returns the text with the program's name, or else its folder's README, if there is one."""
    with suppress(BasicError, OSError):
        folder = mounting.resolve(program.absolute().parent, recent=archives).opened()
        files = {
            child.path.name.upper(): child
            for child in folder.children()
            if child.file and (child.file.size or 0) <= _MOST_BYTES
        }
        if not {program.name.upper(), f"{program.name.upper()}.BAS"} & files.keys():
            return None
        own = [program.stem.upper() + suffix for suffix in _SUFFIXES]
        general = sorted(filter(_is_readme, files))
        for name in own + general:
            if name in files and name != program.name.upper():
                data = files[name].read()
                if lines := _lines(encodings.decode(data, encoding).text):
                    return Readme(charset.printable(files[name].path.name), "\n".join(lines))
    return None


def beside_loaded(machine: Machine) -> Readme | None:
    """Looks beside the program in memory, if that is on drive 1."""
    with suppress(BasicError):
        folder = machine.mounts.drive(1).location(b"")
        return beside(Path(folder, machine.name), None, machine.mounts.archives)
    return None


def _is_readme(name: str) -> bool:
    return "README" in name.replace(".", "") and Path(name).suffix in (*_SUFFIXES, ".ME", ".MD", "")


def _lines(text: str) -> list[str]:
    """Returns no lines for a file that is not text, such as a word processor's .DOC."""
    text = text.partition("\x1a")[0].strip("\r\n\0")
    return (
        [] if "\0" in text else [charset.printable(row.expandtabs()) for row in text.splitlines()]
    )
