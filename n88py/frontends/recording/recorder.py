"""Records a GIF and its WAV for as long as the user likes."""

from contextlib import ExitStack
from itertools import count
from pathlib import Path

from n88py.frontends.recording import recording
from n88py.hardware.computer import Computer
from n88py.messages import Message, reason
from n88py.runtime.errors import BasicError
from n88py.storage.backup.journal import Journal


class Recorder:
    def __init__(self, pc: Computer, changes: Journal) -> None:
        self._pc, self._changes = pc, changes
        self._files = ExitStack()
        self._paths: list[Path] = []

    @property
    def is_on(self) -> bool:
        return bool(self._paths)

    def toggle(self) -> None:
        if self.is_on:
            self.stop()
            return
        try:
            paths = _unused_paths()
            with ExitStack() as files:
                for path in paths:
                    files.enter_context(recording(self._pc, path, self._changes, to_the_end=False))
                self._files, self._paths = files.pop_all(), paths
        except OSError as error:
            self._pc.host.notify(Message("Cannot record: {}", reason(error)))

    def stop(self) -> None:
        if not self.is_on:
            return
        (picture, sound), self._paths = self._paths, []
        try:
            self._files.close()
        except (BasicError, OSError) as error:
            cause = error.detail if isinstance(error, BasicError) else reason(error)
            self._pc.host.notify(Message("Cannot save the recording: {}", cause))
        else:
            self._pc.host.notify(Message("Saved the recording as {} and {}", picture, sound.name))


def _unused_paths() -> list[Path]:
    pairs = ([Path.cwd() / f"n88py-{n:03}{kind}" for kind in (".gif", ".wav")] for n in count(1))
    return next(pair for pair in pairs if not any(path.exists() for path in pair))
