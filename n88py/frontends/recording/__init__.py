"""Recordings of a run. Only the kind that is asked for is loaded."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from n88py.hardware.computer import Computer
from n88py.runtime.errors import BasicError
from n88py.storage.backup import causes
from n88py.storage.backup.drafts import drafting
from n88py.storage.backup.journal import Journal, shown
from n88py.storage.errors import os_errors


@contextmanager
def recording(pc: Computer, path: Path, changes: Journal, to_the_end: bool) -> Iterator[None]:
    """Records the block as a GIF or a WAV. Only a whole recording replaces an existing file.

    With `to_the_end`, music that the program has left playing is recorded too.
    """
    is_sound = path.suffix.lower() == ".wav"
    path = Path(os.path.realpath(path))
    with drafting(path) as draft, draft.path.open("wb") as file:
        if is_sound:
            from n88py.frontends.recording.wav import SoundRecorder

            finish = SoundRecorder(pc, file, to_the_end).finish
        else:
            from n88py.frontends.recording.gif import ScreenRecorder

            finish = ScreenRecorder(pc, file).finish
        try:
            yield
        finally:
            finish()
            file.close()
            changes.actor = causes.RECORDING
            try:
                with os_errors(path):
                    changes.keep(path, "replaced")
                    draft.commit()
            except BasicError as error:
                error.add("the recording is in {}", shown(draft.spare()))
                raise
