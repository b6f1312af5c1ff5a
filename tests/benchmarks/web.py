"""This section times the shared page in headless Chromium. It needs Playwright."""

import subprocess
import tempfile
import time
from pathlib import Path

from n88py.hardware.pace import FRAMES_PER_SECOND
from tests.benchmarks import processes as p
from tests.frontends.browser import Tab, chromium

DEMOS = {"collide": "", "pendulum": "", "swarm": " ", "sakura": "", "fourier": ""}
SECONDS = 5
COUNT_FRAMES = """python.runPython(`
from n88py.hardware.pace import Pace
import js
def counted(pace, wait=Pace.await_sync):
    js.frames_done += 1
    wait(pace)
Pace.await_sync = counted`);"""


def processor_seconds(browser):
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")
    return sum(process["cpuTime"] for process in processes["processInfo"])


def page(folder, *program):
    path = Path(folder, "page.html")
    path.unlink(missing_ok=True)
    subprocess.run(
        [*p.N88PY, "share", "--offline", *program, path], check=True, capture_output=True
    )
    ready = "channel.port1.onmessage ="
    path.write_text(path.read_text().replace(ready, f"window.frames_done=0;{COUNT_FRAMES}{ready}"))
    return path


def in_browser(options):
    p.header("Page", "Seconds to the first picture", "Share of real time", "Share of a core")
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        for name, keys in {"": "", **DEMOS}.items():
            path = page(folder, *[Path(p.ROOT, "programs", f"{name.upper()}.BAS")] * bool(name))
            with browser.new_context(offline=True) as context:
                start = time.perf_counter()
                tab = Tab(context, path).started()
                loaded = time.perf_counter() - start
                tab.page.wait_for_timeout(2000)
                tab.page.keyboard.type(keys)
                tab.page.wait_for_timeout(3000)
                tab.page.evaluate("frames_done = 0")
                start, used = time.perf_counter(), processor_seconds(browser)
                tab.page.wait_for_timeout(1000 * SECONDS)
                frames, seconds = tab.page.evaluate("frames_done"), time.perf_counter() - start
                share = (processor_seconds(browser) - used) / seconds
                pace = frames / seconds / FRAMES_PER_SECOND if name else ""
                p.row(name or "The prompt", loaded, pace, share)
