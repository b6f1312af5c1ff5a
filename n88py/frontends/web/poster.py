"""The picture and the title that a page shows while it loads."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from n88py import charset
from n88py.charset import printable
from n88py.frontends import trial
from n88py.frontends.shelf import Item, Shelf
from n88py.hardware import picture
from n88py.interpreter.outcome import Outcome
from n88py.machine import Machine
from n88py.runtime.errors import BasicError
from n88py.storage.files.catalogue import Found

_STEP = 0.05
_MOST_BUSY = 0.5
"""The run ends after this much machine time of work. Unlike real time, that is the same for all."""
_PATIENCE = 60.0


class Poster(NamedTuple):
    heading: str
    subtitle: str
    picture: bytes
    """This is a PNG, or empty."""


def words(source: Path, encoding: str | None) -> tuple[str, str]:
    """Returns the program's name, and the title in its first comments without that name."""
    item = Item(Found(source, None), source)
    Shelf(source, encoding).read_title(item)
    name = Path(printable(charset.file_name(source.name)))
    return name.stem, re.sub(rf"(?i)^{re.escape(name.name)}\W*", "", item.title or "")


def screen(
    files: Mapping[str, bytes], program: str, model: str | None, encoding: str | None
) -> bytes:
    """Returns a PNG of the program's first seconds. It runs on copies of the page's files alone."""
    with TemporaryDirectory(prefix="n88py-", ignore_cleanup_errors=True) as folder:
        drive, scratch = Path(folder, "drive"), Path(folder, "scratch")
        scratch.mkdir()
        for name, data in files.items():
            (drive / name).parent.mkdir(parents=True, exist_ok=True)
            (drive / name).write_bytes(data)
        host = trial.TrialHost(scratch)
        machine = Machine(model, "auto", {1: drive}, trial.START, host, encoding)
        clock = host.pc.clock
        with suppress(BasicError), trial.cut_short(host.pc, _PATIENCE):
            machine.load(drive / program)
            for _ in range(round(trial.SECONDS / _STEP)):
                has_stopped = machine.run(_STEP) is not Outcome.PAUSED
                if has_stopped or clock.elapsed() - clock.skipped() > _MOST_BUSY:
                    break
        with suppress(BasicError):
            machine.close_files()
        return picture.png(host.pc)
