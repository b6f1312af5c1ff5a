"""The order of the picker's list: the programs that were run lately, and then each folder's."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from n88py import folders
from n88py.frontends.graphical import remembered
from n88py.frontends.shelf import Item
from n88py.messages import translate

_MOST_SHOWN, _MOST_KEPT = 5, 200


class Row(NamedTuple):
    heading: str
    item: Item | None = None
    """A row with no item shows the heading."""


def arrange(items: list[Item], top: str, recent: list[Item]) -> list[Row]:
    """`top` is the name of the collection. The programs of a lone folder get no heading."""
    by_folder: defaultdict[str, list[Item]] = defaultdict(list, {"": []})
    for item in items:
        by_folder[item.folder].append(item)
    groups = [
        (translate("Recent"), recent),
        *((f"{name or top}/", own) for name, own in by_folder.items()),
    ]
    rows = [Row(heading, item) for heading, own in groups if own for item in (None, *own)]
    return rows if len(rows) > len(items) + 1 else rows[1:]


class Recent:
    """The programs that were chosen lately, in any collection. The latest is the first."""

    def __init__(self) -> None:
        self._file = folders.data() / "recent.json"
        self._paths = self._recall()

    def add(self, path: Path) -> None:
        self._paths = list(dict.fromkeys([path.absolute(), *self._recall()]))[:_MOST_KEPT]
        remembered.remember(self._file, {"programs": list(map(str, self._paths))})

    def among(self, items: list[Item]) -> list[Item]:
        names = {path.name for path in self._paths}
        found = {item.path.absolute(): item for item in items if item.path.name in names}
        return [found[path] for path in self._paths if path in found][:_MOST_SHOWN]

    def _recall(self) -> list[Path]:
        stored = remembered.recall(self._file).get("programs")
        return [Path(str(path)) for path in stored] if isinstance(stored, list) else []
