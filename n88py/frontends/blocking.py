"""What a front end that has a thread to itself can do, and the core never does."""

import gc
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from n88py.interpreter.frontend import Frontend

_Result = TypeVar("_Result")
_HEARTBEAT_SECONDS = 0.03
_ATTENTION_SECONDS = 0.02


class BlockingHost(Frontend):
    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    @contextmanager
    def running(self) -> Iterator[None]:
        """In real time, safepoints must come often, however slow the statements are."""
        stopped = threading.Event()

        def beat() -> None:
            while not stopped.wait(_HEARTBEAT_SECONDS):
                self.pc.clock.request_safepoint()

        if self.realtime:
            threading.Thread(target=beat, daemon=True).start()
        try:
            yield
        finally:
            stopped.set()

    def compute(self, job: Callable[[], _Result]) -> _Result:
        from concurrent.futures import ThreadPoolExecutor, wait

        worker = ThreadPoolExecutor(1)
        result = worker.submit(job)
        worker.shutdown(wait=False)
        while wait([result], _ATTENTION_SECONDS).not_done:
            self.pc.pump_events()
        return result.result()

    def compute_aside(self, job: Iterator[None]) -> None:
        def without_collecting() -> None:
            """The job makes many objects, and a collection of garbage would hold up the game."""
            was_enabled = gc.isenabled()
            gc.disable()
            try:
                list(job)
            finally:
                if was_enabled:
                    gc.enable()

        threading.Thread(target=without_collecting).start()
