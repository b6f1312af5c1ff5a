"""What the Files box shows, and what its buttons do. `files.js` only draws rows and buttons."""

import json
import time
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from n88py import demos
from n88py.charset import printable
from n88py.frontends.web.arrivals import Originals
from n88py.frontends.web.keeping import Keeper, Storage
from n88py.frontends.web.opening import Opener
from n88py.runtime.errors import BasicError
from n88py.storage.backup import versions
from n88py.storage.backup.journal import Journal
from n88py.storage.errors import os_errors
from n88py.storage.files import catalogue, history
from n88py.storage.files.drives import mounting
from n88py.storage.files.drives.mounting import DrivePath
from n88py.storage.files.history import Older

_MOUNTED_ON = (1, 2)


class Reply(NamedTuple):
    message: str = ""
    button: "Button | None" = None
    closes: bool = False


class Button(NamedTuple):
    label: str
    press: Callable[[], Reply]
    note: str = ""
    """A screen reader says this after the label."""


class Row(NamedTuple):
    label: str
    inside: "Callable[[], Iterable[Row | Button]]"
    note: str = ""
    is_open: bool = False


class FilesBox:
    """The browser knows each row and button by a key, made of the labels that lead to it."""

    def __init__(
        self, opener: Opener, originals: Originals, keeper: Keeper, storage: Storage
    ) -> None:
        self._opener, self._host, self._home = opener, opener.host, opener.home
        self._originals, self._keeper, self._storage = originals, keeper, storage
        self._journal = Journal("the Files box")
        self._rows: dict[str, Row] = {"": Row("", self._top)}
        self._buttons: dict[str, Button] = {}

    def inside(self, key: str) -> str:
        """Returns the rows and buttons in a row, as JSON. A fault is shown after what was found."""
        items: list[Row | Button] = []
        try:
            items += self._rows[key].inside()
        except BasicError as error:
            items.append(Row(error.detail.for_user(), list))
        return json.dumps([self._described(key, item) for item in items])

    def press(self, key: str) -> str:
        try:
            reply = self._buttons[key].press()
        except BasicError as error:
            reply = Reply(error.detail.for_user())
        self._journal.end_run()
        buttons = [self._described("reply", reply.button)] if reply.button else []
        message = printable(reply.message)
        return json.dumps({"message": message, "buttons": buttons, "closes": reply.closes})

    def download_all(self) -> Reply:
        data = BytesIO()
        with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for name, path in self._keeper.work():
                archive.write(path, name)
        self._storage.download("n88py-files.zip", data.getvalue())
        return Reply()

    def _described(self, parent: str, item: Row | Button) -> dict[str, object]:
        key = f"{parent}/{type(item).__name__} {item.label}"
        if isinstance(item, Row):
            self._rows[key] = item
        else:
            self._buttons[key] = item
        shown = {"key": key, "label": printable(item.label), "note": printable(item.note)}
        is_row = isinstance(item, Row)
        return shown | {"is_row": is_row, "is_open": isinstance(item, Row) and item.is_open}

    # The rows

    def _top(self) -> Iterator[Row | Button]:
        if program := self._opener.program:
            yield Button("Bring back the original", partial(self._bring_back_all, program))
        yield Button("Download all", self.download_all)
        numbers = defaultdict(list)
        for number, drive in sorted(self._host.machine.mounts.drives.items()):
            numbers[drive.path].append(str(number))
        for path, (*others, last) in numbers.items():
            note = f"Drives {', '.join(others)} and {last}" if others else f"Drive {last}"
            label = {self._home: "Your files", demos.folder(): "Demos"}.get(path)
            inside = partial(self._folder, path)
            yield Row(label or self._name(path), inside, note, is_open=self._is_own(path))
        if kept := versions.find():
            size = _amount(sum(version.size for version in kept))
            forget = Button("Delete all older versions and deleted files for good", self._forget)
            yield Row("Make room", lambda: [forget], f"Older versions take {size}")

    def _folder(self, path: Path) -> Iterator[Row | Button]:
        """Yields what is in a folder, an image or an archive."""
        for number in _MOUNTED_ON if self._is_own(path) else ():
            yield Button(f"Use as drive {number}", partial(self._mount, number, path), path.name)
        children = self._children(path)
        for child, size in children.items():
            if size is None:
                yield Row(child.name, partial(self._subfolder, child), "folder")
            else:
                yield Row(child.name, partial(self._file, child), _amount(size))
        if self._is_own(path):
            yield Row("Deleted files…", partial(self._deleted, path, set(children)))

    def _subfolder(self, path: Path) -> Iterator[Row | Button]:
        if path.is_dir():
            yield Button("Delete", partial(self._delete, path), path.name)
        yield from self._folder(path)

    def _file(self, path: Path) -> Iterator[Row | Button]:
        name, data = path.name, b""
        with suppress(BasicError):  # A damaged file can still be deleted.
            data = mounting.read(path)
        holds_files = catalogue.holds_files(name, data, len(data))
        if catalogue.can_open(name, data):
            yield Button("Open" if holds_files else "Run", partial(self._run, path, b"RUN"), name)
        if not holds_files:
            yield Button("Load and list", partial(self._run, path, b"LIST"), name)
        yield Button("Download", partial(self._download, path), name)
        if self._is_own(path):
            yield Button("Delete", partial(self._delete, path), name)
        if path in self._originals.changed():
            yield Button("Bring back the original", partial(self._bring_back, path), name)
        if holds_files:
            yield from self._folder(path)
        if older := self._older(path):
            yield Row("Older versions…", partial(self._versions, older), str(len(older)))

    def _versions(self, older: list[Older]) -> Iterator[Button]:
        for number, each in enumerate(older, 1):
            when = time.strftime("%Y-%m-%d %H:%M", time.localtime(each.version.kept_at))
            label = f"{number}. Go back to {when}, before it was {each.version.cause}"
            yield Button(label, partial(self._restore, each), each.path.name)

    def _deleted(self, folder: Path, present: set[Path]) -> list[Row | Button]:
        found = defaultdict(list)
        for each in history.of_folder(self._place(folder), self._journal):
            if each.path not in present:
                found[each.path.relative_to(folder).as_posix()].append(each)
        rows = [Row(name, partial(self._versions, older)) for name, older in sorted(found.items())]
        return [*rows] or [Row("There are none.", list)]

    # The buttons

    def _run(self, path: Path, command: bytes) -> Reply:
        self._opener.run(path, command)
        return Reply(closes=True)

    def _mount(self, number: int, path: Path) -> Reply:
        self._host.machine.mount(number, path)
        if path == self._home:
            return Reply(f"Your files are drive {number} now.")
        return Reply(f"{path.name} is drive {number} now.")

    def _download(self, path: Path) -> Reply:
        self._storage.download(path.name, mounting.read(path))
        return Reply()

    def _delete(self, path: Path) -> Reply:
        if path.exists():
            self._delete_own(path)
        else:
            file = mounting.resolve(path, self._journal)
            file.drive.remove(file.name)
        machine = self._host.machine
        for number, drive in list(machine.mounts.drives.items()):
            if drive.path.is_relative_to(path):
                machine.mount(number, self._home)
        kept = [partial(self._journal.restore, version) for version in self._journal.kept()]
        undo = Button("Undo", partial(self._undo, path, kept), path.name)
        return Reply(f"{path.name} is deleted.", undo if kept else None)

    def _delete_own(self, path: Path) -> None:
        with os_errors(path):
            if path.is_dir():
                for child in list(path.iterdir()):
                    self._delete_own(child)
                path.rmdir()
            else:
                self._journal.keep(path, "deleted")
                path.unlink()

    def _undo(self, path: Path, restores: Iterable[Callable[[], object]]) -> Reply:
        for restore in restores:
            restore()
        return Reply(f"{path.name} is back.")

    def _restore(self, older: Older) -> Reply:
        older.restore()
        return Reply(f"That version of {older.path.name} is back.")

    def _bring_back(self, path: Path) -> Reply:
        self._originals.bring_back(path, self._journal)
        return Reply(f"{path.name} is the original again. Yours is under Older versions.")

    def _bring_back_all(self, program: Path) -> Reply:
        for path in (changed := self._originals.changed()):
            self._originals.bring_back(path, self._journal)
        if changed:
            self._host.notify("The original files are back. Files has yours as older versions.")
        return self._run(program, b"RUN")

    def _forget(self) -> Reply:
        freed = versions.delete(version.archive for version in versions.find())
        return Reply(f"That has freed {_amount(freed)}.")

    # Paths, which may lead into images and archives

    def _is_own(self, path: Path) -> bool:
        return path.is_relative_to(self._home)

    def _name(self, path: Path) -> str:
        return path.relative_to(self._home).as_posix() if self._is_own(path) else path.name

    def _place(self, folder: Path) -> DrivePath:
        archives = self._host.machine.mounts.archives
        return mounting.resolve(folder, self._journal, archives).opened()

    def _children(self, folder: Path) -> dict[Path, int | None]:
        """Returns each file with its size, and each folder with None."""
        if folder.is_dir():  # A drive would garble the names that the machine cannot spell.
            found = {p: None if p.is_dir() else p.stat().st_size for p in folder.glob("[!.]*")}
        else:
            found = {
                each.path: each.file and each.file.size for each in self._place(folder).children()
            }
        return dict(sorted(found.items(), key=lambda item: item[0].name.casefold()))

    def _older(self, path: Path) -> list[Older]:
        found = history.of_folder(self._place(path.parent), self._journal)
        return [each for each in found if each.path == path]


def _amount(size: int) -> str:
    if size < 0:
        return "damaged"
    return f"{size:,} bytes" if size < 10_000 else f"{size / 1024:,.0f} KB"
