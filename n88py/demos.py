"""Where the bundled programs are."""

from pathlib import Path

from n88py.messages import Message

DRIVE = 9
"""MENU.BAS and HELP also have this number in their text."""


def folder() -> Path:
    """A wheel has the programs inside the package, and a clone has them beside it."""
    package = Path(__file__).parent
    installed = package / "programs"
    return installed if installed.is_dir() else package.parent / "programs"


def find(name: str) -> Path:
    """Finds a demo by its name in any letter case, with or without .BAS, or raises ValueError."""
    paths = {path.stem.lower(): path for path in sorted(folder().glob("*.BAS"))}
    if not (path := paths.get(name.lower().removesuffix(".bas"))):
        raise ValueError(
            Message("There is no demo {!r}. The names are {}.", name, ", ".join(paths))
        )
    return path
