"""Chooses the kind of disk for a new image by the image's name.

Emulators choose a container by the ending of the name, and a raw image's shape by its size. The
table has only what NP2kai reads rightly. It reads a 2D disk from a D88 alone, and it takes any
raw image of 640 KB for MS-DOS's unless the name ends in .DDB.
"""

from pathlib import Path
from typing import NamedTuple

from n88py.messages import Message
from n88py.runtime.errors import Error
from n88py.storage import media
from n88py.storage.errors import fault
from n88py.storage.media import Medium
from n88py.storage.media.directory import System
from n88py.storage.media.disks import boot_sector, disk_basic, formats


class _Kind(NamedTuple):
    density: str
    system: System
    exact: boot_sector.Layout | disk_basic.Geometry | None = None


_DENSITIES = ("2hd", "2dd", "2d")
_DOS_2HD, _DOS_2DD, _DOS_2D = (_Kind(each, System.MS_DOS) for each in _DENSITIES)
_BASIC_2HD, _BASIC_2DD, _BASIC_2D = (_Kind(each, System.DISK_BASIC) for each in _DENSITIES)
_ALL = [_BASIC_2HD, _BASIC_2DD, _BASIC_2D, _DOS_2HD, _DOS_2DD, _DOS_2D]
_KINDS = {
    **dict.fromkeys((*Medium.D88.value, ""), _ALL),
    **dict.fromkeys((".fdi", ".nfd"), (_DOS_2HD, _DOS_2DD, _BASIC_2HD, _BASIC_2DD)),
    **dict.fromkeys((".hdm", ".xdf", ".tfd"), (_DOS_2HD, _DOS_2DD, _BASIC_2HD)),
    ".dd6": [_DOS_2DD],
    ".dd9": [_DOS_2DD._replace(exact=boot_sector.LAYOUT_720_KB)],
    ".ddb": [_BASIC_2DD],
    ".hd4": [_DOS_2HD._replace(exact=boot_sector.LAYOUT_1440_KB)],
    ".hd5": [_DOS_2HD._replace(exact=boot_sector.LAYOUT_1200_KB)],
    ".hd9": [_DOS_2HD._replace(exact=boot_sector.LAYOUT_1386_KB)],
    ".hdb": [_BASIC_2HD._replace(exact=disk_basic.GEOMETRIES["2hd"])],
}
"""Each ending allows these disks. The first that fits the user's wishes is made."""
_SUGGESTED = (".d88", ".fdi", ".nfd", ".hdm", ".ddb")


def named(path: Path, density: str | None, system: System | None) -> bytes:
    """Makes a formatted data disk for this file. Its name decides any argument that is None."""
    if kind := _first_fit(path.suffix.lower(), density, system):
        container = media.by_name(path.name) or Medium.D88
        return formats.blank(kind.density, container, kind.system, kind.exact)
    wishes = " ".join(filter(None, (density, system and system.value)))
    wanted = Message("{} disk", wishes) if wishes else Message("disk")
    *others, last = [ending.upper() for ending in _SUGGESTED if _first_fit(ending, density, system)]
    endings = Message("{} or {}", ", ".join(others), last) if others else last
    cause = Message(
        "an emulator would not read a {} under this name; end the name in {}", wanted, endings
    )
    raise fault(Error.BAD_FILE_NAME, path, cause)


def _first_fit(ending: str, density: str | None, system: System | None) -> _Kind | None:
    kinds = (kind for kind in _KINDS.get(ending, ()) if density in (None, kind.density))
    return next((kind for kind in kinds if system in (None, kind.system)), None)
