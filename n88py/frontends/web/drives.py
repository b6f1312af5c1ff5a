"""The page's drives: what is on them, what is dropped on them, and when they are stored."""

import json
import os
import time
from itertools import count
from pathlib import Path
from typing import Protocol

from n88py.charset import printable
from n88py.frontends.web.keeping import Keeper, Storage
from n88py.machine import Machine
from n88py.storage import media, os_files
from n88py.workspace import recovery

_KEEP_EVERY, _KEEP_FOR = 0.1, 1.0
"""Files are stored at this interval while a program runs, and for this long after an event."""


class _Bytes(Protocol):
    def to_bytes(self) -> bytes: ...


class _Host(Protocol):
    active_at: float

    @property
    def machine(self) -> Machine: ...

    def notify(self, message: str) -> None: ...

    def open(self, path: Path | None, command: bytes = b"RUN") -> None: ...


class Drives:
    def __init__(
        self, host: _Host, storage: Storage, contents: Path, drive: Path, program: str
    ) -> None:
        self._host, self._drive = host, drive
        self.program = drive / program if program else None
        drive.mkdir(parents=True, exist_ok=True)
        os.chdir(drive)
        self._keeper = Keeper(storage, drive)
        self._keeper.give(contents / "files", program)
        self._kept_at = 0.0

    def mounts(self) -> dict[int, Path]:
        return {1: self._drive}

    def begin(self) -> None:
        """Opens the page's program, or else brings back the edits of the last visit."""
        if self.program:
            self._host.open(self.program)
        else:
            self._host.notify('RUN "9:MENU" shows the demos')
            if any(recovery.folder().glob("*.bas")):
                self._host.machine.type("RECOVER\n")

    def tick(self) -> None:
        now = time.perf_counter()
        is_lively = self._host.machine.running or now - self._host.active_at < _KEEP_FOR
        if is_lively and now - self._kept_at > _KEEP_EVERY:
            self.keep()

    def keep(self) -> None:
        self._keeper.keep()
        self._kept_at = time.perf_counter()

    def dropped(self, name: str, data: _Bytes, runs: bool) -> None:
        """Puts a dropped file on the drive. If another file has its name, it gets a number."""
        contents, path = data.to_bytes(), self._drive / Path(name).name
        if len(contents) > os_files.MAX_FILE_BYTES:
            return self._host.notify(
                os_files.too_large(printable(name), os_files.MAX_FILE_BYTES).detail
            )
        if media.identify(name, contents, len(contents)) is media.Medium.LZH:
            return self._host.notify("A page cannot open LZH archives: unpack it first")
        stem, numbers = path.stem, count(2)
        while path.exists() and not (path.is_file() and path.read_bytes() == contents):
            path = path.with_stem(f"{stem}-{next(numbers)}")
        path.write_bytes(contents)
        self._host.notify(printable(f"{path.name} is on drive 1"))
        return self._host.open(path) if runs else None

    def files(self) -> str:
        paths = sorted(filter(Path.is_file, self._drive.rglob("[!.]*")))
        return json.dumps([path.relative_to(self._drive).as_posix() for path in paths])
