"""Recordings of a run. Only the kind that is asked for is loaded."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, Protocol

from n88py.hardware.computer import Computer
from n88py.runtime.errors import BasicError
from n88py.storage.backup.drafts import drafting
from n88py.storage.backup.journal import Journal, shown
from n88py.storage.errors import os_errors


class _Recorder(Protocol):
    def finish(self) -> None: ...


@contextmanager
def recording(pc: Computer, path: Path, changes: Journal, to_the_end: bool) -> Iterator[None]:
    """A file of that name is replaced only by a whole recording.

    With `to_the_end`, music that the program has left playing is recorded too.
    """
    is_sound = path.suffix.lower() == ".wav"
    path = Path(os.path.realpath(path))
    with drafting(path) as draft, draft.path.open("wb") as file:
        recorder = _sound(pc, file, to_the_end) if is_sound else _pictures(pc, file)
        try:
            yield
        finally:
            recorder.finish()
            file.close()
            changes.actor = "a recording"
            try:
                with os_errors(path):
                    changes.keep(path, "replaced")
                    draft.commit()
            except BasicError as error:
                error.add("the recording is in {}", shown(draft.spare()))
                raise


def _sound(pc: Computer, file: BinaryIO, to_the_end: bool) -> _Recorder:
    from n88py.frontends.recording.wav import Recorder

    return Recorder(pc, file, to_the_end)


def _pictures(pc: Computer, file: BinaryIO) -> _Recorder:
    from n88py.frontends.recording.gif import Recorder

    return Recorder(pc, file)
