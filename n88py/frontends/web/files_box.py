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
from n88py.messages import Message, translate
from n88py.runtime.errors import BasicError
from n88py.storage.backup import causes, versions
from n88py.storage.backup.journal import Journal
from n88py.storage.errors import located, os_errors
from n88py.storage.files import catalogue, history
from n88py.storage.files.drives import mounting
from n88py.storage.files.drives.mounting import DrivePath
from n88py.storage.files.history import Older
from n88py.storage.state_files import is_state

_ORIGINAL = Message("Bring back the original")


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
        self._journal = Journal(causes.FILES_BOX)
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
            yield Button(_ORIGINAL.for_user(), partial(self._bring_back_all, program))
        yield Button(translate("Download all"), self.download_all)
        numbers = defaultdict(list)
        for number, drive in sorted(self._host.machine.mounts.drives.items()):
            numbers[drive.path].append(str(number))
        for path, (*others, last) in numbers.items():
            note = translate("Drive {}", last)
            if others:
                note = translate("Drives {} and {}", ", ".join(others), last)
            yield Row(self._name(path), partial(self._folder, path), note, self._is_own(path))
        if kept := versions.find():
            note = translate("Older versions take {}", _amount(sum(each.size for each in kept)))
            label = translate("Delete all older versions and deleted files for good")
            yield Row(translate("Make room"), lambda: [Button(label, self._forget)], note)

    def _folder(self, path: Path) -> Iterator[Row | Button]:
        """Yields what is in a folder, an image or an archive."""
        mounted = {number: drive.path for number, drive in self._host.machine.mounts.drives.items()}
        for number in (1,) if path == self._home else (1, 2):
            if self._is_own(path) and mounted.get(number) != path:
                mount = partial(self._mount, number, path)
                yield Button(translate("Use as drive {}", number), mount, self._name(path))
        children = self._children(path)
        for child, size in children.items():
            if size is None:
                yield Row(child.name, partial(self._subfolder, child), translate("folder"))
            else:
                yield Row(child.name, partial(self._file, child), _amount(size))
        if self._is_own(path):
            yield Row(translate("Deleted files…"), partial(self._deleted, path, set(children)))

    def _subfolder(self, path: Path) -> Iterator[Row | Button]:
        if path.is_dir():
            yield Button(translate("Delete"), partial(self._delete, path), path.name)
        yield from self._folder(path)

    def _file(self, path: Path) -> Iterator[Row | Button]:
        name, data = path.name, b""
        with suppress(BasicError):  # A damaged file can still be deleted.
            data = mounting.read(path)
        holds_files = catalogue.holds_files(name, data, len(data)) and not is_state(path)
        if catalogue.can_open(name, data):
            label = translate("Open") if holds_files else translate("Run")
            yield Button(label, partial(self._run, path, b"RUN"), name)
        if not holds_files:
            yield Button(translate("Load and list"), partial(self._run, path, b"LIST"), name)
        yield Button(translate("Download"), partial(self._download, path), name)
        if self._is_own(path):
            yield Button(translate("Delete"), partial(self._delete, path), name)
        if path in self._originals.changed():
            yield Button(_ORIGINAL.for_user(), partial(self._bring_back, path), name)
        if holds_files:
            yield from self._folder(path)
        if older := self._older(path):
            yield Row(translate("Older versions…"), partial(self._versions, older), str(len(older)))

    def _versions(self, older: list[Older]) -> Iterator[Button]:
        for number, each in enumerate(older, 1):
            when = time.strftime("%Y-%m-%d %H:%M", time.localtime(each.version.kept_at))
            label = translate(
                "{}. Go back to {}, before it was {}",
                number,
                when,
                causes.as_message(each.version.cause),
            )
            yield Button(label, partial(self._restore, each), each.path.name)

    def _deleted(self, folder: Path, present: set[Path]) -> list[Row | Button]:
        found = defaultdict(list)
        for each in history.of_folder(self._place(folder), self._journal):
            if each.path not in present:
                found[each.path.relative_to(folder).as_posix()].append(each)
        rows = [Row(name, partial(self._versions, older)) for name, older in sorted(found.items())]
        return [*rows] or [Row(translate("There are none."), list)]

    # The buttons

    def _run(self, path: Path, command: bytes) -> Reply:
        self._opener.run(path, command)
        return Reply(closes=True)

    def _mount(self, number: int, path: Path) -> Reply:
        self._host.machine.mount(number, path)
        if path == self._home:
            return Reply(translate("Your files are drive {} now.", number))
        return Reply(translate("{} is drive {} now.", path.name, number))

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
        undo = Button(translate("Undo"), partial(self._undo, path, kept), path.name)
        return Reply(translate("{} is deleted.", path.name), undo if kept else None)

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
        return Reply(translate("{} is back.", path.name))

    def _restore(self, older: Older) -> Reply:
        older.restore()
        return Reply(translate("That version of {} is back.", older.path.name))

    def _bring_back(self, path: Path) -> Reply:
        self._originals.bring_back(path, self._journal)
        return Reply(translate("{} is the original again.", path.name))

    def _bring_back_all(self, program: Path) -> Reply:
        for path in (changed := self._originals.changed()):
            self._originals.bring_back(path, self._journal)
        if changed:
            self._host.notify(
                translate("The original files are back. Files has yours as older versions.")
            )
        return self._run(program, b"RUN")

    def _forget(self) -> Reply:
        freed = versions.delete(version.archive for version in versions.find())
        return Reply(translate("That has freed {}.", _amount(freed)))

    # Paths, which may lead into images and archives

    def _is_own(self, path: Path) -> bool:
        return path.is_relative_to(self._home)

    def _name(self, path: Path) -> str:
        tops = {self._home: translate("Your files"), demos.folder(): translate("Demos")}
        return tops.get(path) or located(path)

    def _place(self, folder: Path) -> DrivePath:
        archives = self._host.machine.mounts.archives
        return mounting.resolve(folder, self._journal, archives).opened()

    def _children(self, folder: Path) -> dict[Path, int | None]:
        """Returns each file with its size, and each folder with None."""
        if folder.is_dir():  # A drive would garble the names that the machine cannot spell.
            found = {p: None if p.is_dir() else p.stat().st_size for p in folder.glob("[!.]*")}
        else:
            children = self._place(folder).children()
            found = {each.path: each.file and each.file.size for each in children}
        return dict(sorted(found.items(), key=lambda item: item[0].name.casefold()))

    def _older(self, path: Path) -> list[Older]:
        found = history.of_folder(self._place(path.parent), self._journal)
        return [each for each in found if each.path == path]


def _amount(size: int) -> str:
    if size < 0:
        return translate("damaged")
    return translate("{:,} bytes", size) if size < 10_000 else f"{size / 1024:,.0f} KB"
