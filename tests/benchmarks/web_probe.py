"""The benchmark runs this file inside the page, to watch its host."""

import time
from pathlib import Path

from n88py.frontends.web.host import WebHost
from n88py.hardware.pace import Pace


class Probe:
    host = None
    frames = longest_step = busy_until = 0

    def start(self, text):
        Path("BENCH.BAS").write_text(text)
        self.host.open(Path("BENCH.BAS").resolve())
        self.started, self.busy_until = time.perf_counter(), 0

    def seconds(self):
        """Gives 0 until the program has ended."""
        return 0 if self.host._machine.running else max(0, self.busy_until - self.started)

    def printed(self):
        return self.host._machine.text().removesuffix("Ok")


def step(host, step=WebHost.step):
    probe.host, started, was_running = host, time.perf_counter(), host._machine.running
    wait = step(host)
    probe.longest_step = max(probe.longest_step, time.perf_counter() - started)
    if was_running:
        probe.busy_until = time.perf_counter()
    return wait


def await_sync(pace, await_sync=Pace.await_sync):
    probe.frames += 1
    await_sync(pace)


probe = Probe()
WebHost.step, Pace.await_sync = step, await_sync
