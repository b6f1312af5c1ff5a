"""Pictures of programs, from trial runs in another process. Their writes are thrown away."""

from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from n88py.frontends.trial import Trial, Verdict, follow_parent, try_out
from n88py.messages import Message

_MOST_KEPT = 200


class Previews:
    def __init__(self, model: str | None, encoding: str | None) -> None:
        self._try_out = partial(try_out, model=model, encoding=encoding)
        self._pool: ProcessPoolExecutor | None = None
        self._running: tuple[Path, Future[Trial]] | None = None
        self._done: dict[Path, Trial] = {}

    def of(self, path: Path) -> Trial | None:
        """Returns a trial once it is done. Only one runs at a time, so scrolling queues none."""
        if self._running and self._running[1].done():
            (tried, future), self._running = self._running, None
            if len(self._done) == _MOST_KEPT:
                del self._done[next(iter(self._done))]
            try:
                self._done[tried] = future.result()
            except BrokenExecutor:
                self._pool = None
                self._done[tried] = Trial(Verdict.FAILS, Message("its trial run was killed"))
        if path not in self._done and not self._running:
            self._pool = self._pool or ProcessPoolExecutor(1, get_context("spawn"), follow_parent)
            self._running = path, self._pool.submit(self._try_out, path)
        return self._done.get(path)

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
