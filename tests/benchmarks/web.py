"""This section times the shared page in headless Chromium. It needs Playwright and npm."""

import subprocess
import tarfile
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import geometric_mean

from n88py.hardware.pace import FRAMES_PER_SECOND
from tests.benchmarks import dialects, jobs
from tests.benchmarks import processes as p
from tests.benchmarks.interpreters import STRING_PROGRAMS, agree
from tests.frontends.browser import Tab, chromium

DEMOS = {"collide": "", "pendulum": "", "swarm": " ", "sakura": "", "fourier": ""}
SECONDS = 4
# At these sizes, each takes the desktop about two seconds.
PROGRAMS = {
    "dice": 200, "euclid": 200, "fourier": 50, "julia": 100, "letters": 40, "mandelbrot": 100,
    "matrix": 150, "names": 50, "orbit": 40, "queens": 150, "sieve": 200, "simpson": 300,
    "tangle": 50,
}  # fmt: skip
JOBS = {"boxes": 80, "circles": 80, "long_lines": 80, "paint": 60, "sprites": 100}
# The page keeps Pyodide to itself, but Pyodide sets this property of one of its own objects.
_EXPOSE_PYTHON = """Object.defineProperty(Object.prototype, "public_api",
  { get: () => self.python, set: (python) => { self.python = python; } });"""
_IN_WWWBASIC = """([source, program]) => {
  const exports = {}, printed = [];
  new Function("exports", "module", "document", "window", "console", source)(
    exports, { exports }, undefined, undefined, { log: (line) => printed.push(line) });
  const start = performance.now();
  exports.Basic(program);
  return [(performance.now() - start) / 1000, printed.join(" ")];
}"""


def processor_seconds(browser):
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")
    return sum(process["cpuTime"] for process in processes["processInfo"])


@contextmanager
def opened(browser, *program):
    """Yields a page that has a `probe`, and the seconds that it took to start."""
    with tempfile.TemporaryDirectory() as folder, browser.new_context(offline=True) as context:
        path = Path(folder, "page.html")
        command = [*p.N88PY, "share", "--offline", *program, path]
        subprocess.run(command, check=True, capture_output=True)
        context.add_init_script(_EXPOSE_PYTHON)
        start = time.perf_counter()
        page = Tab(context, path).started().page
        loaded = time.perf_counter() - start
        page.evaluate(
            "(code) => { python.runPython(code); self.probe = python.globals.get('probe'); }",
            Path(__file__).with_name("web_probe.py").read_text(),
        )
        page.wait_for_function("probe.host")
        yield page, loaded


def in_page(page, text):
    page.evaluate("(text) => probe.start(text)", text)
    seconds = page.wait_for_function("probe.seconds()", polling=100, timeout=0).json_value()
    return p.Run(seconds, seconds, 0, page.evaluate("probe.printed()"))


def wwwbasic_source():
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["npm", "pack", "wwwbasic@1.0.0"], cwd=folder, capture_output=True)
        with tarfile.open(Path(folder, "wwwbasic-1.0.0.tgz")) as archive:
            return archive.extractfile("package/wwwbasic.js").read().decode()


def in_wwwbasic(page, source, name):
    """Runs a fifth of the size, and scales the time up."""
    text = dialects.for_wwwbasic(p.program(name, PROGRAMS[name] // 5))
    seconds, printed = page.evaluate(_IN_WWWBASIC, [source, text])
    return p.Run(5 * seconds, 5 * seconds, 0, printed)


def demos(browser):
    p.header("Page", "Seconds to start", "Share of real time", "Share of a core", "Longest ms")
    for name, keys in {"": "", **DEMOS}.items():
        program = [Path(p.ROOT, "programs", f"{name.upper()}.BAS")] * bool(name)
        with opened(browser, *program) as (page, loaded):
            page.wait_for_timeout(1000)
            page.keyboard.type(keys)
            page.wait_for_timeout(3000)
            page.evaluate("probe.frames = 0")
            start, used = time.perf_counter(), processor_seconds(browser)
            page.wait_for_timeout(1000 * SECONDS)
            frames, seconds = page.evaluate("probe.frames"), time.perf_counter() - start
            share = (processor_seconds(browser) - used) / seconds
            pace = frames / seconds / FRAMES_PER_SECOND if name else ""
            longest = round(1000 * page.evaluate("probe.longest_step"))
            p.row(name or "The prompt", loaded, pace, share, longest)


def calculations(browser):
    texts = {name: p.program(name, size) for name, size in PROGRAMS.items()}
    texts |= {name: jobs.text(name, "bas", size) for name, size in JOBS.items()}
    source, blank, speeds = wwwbasic_source(), browser.new_page(), []
    p.header("Program", "Desktop s", "Page s", "Over the desktop", "Times wwwbasic")
    with opened(browser) as (page, _):
        for name, text in texts.items():
            desktop, ours, speed = p.n88py(text), in_page(page, text), ""
            agree(name, desktop, ours)
            if name in PROGRAMS.keys() - STRING_PROGRAMS:
                agree(name, ours, theirs := in_wwwbasic(blank, source, name))
                speeds.append(speed := theirs.seconds / ours.seconds)
            p.row(name, desktop.seconds, ours.seconds, ours.seconds / desktop.seconds, speed)
    print(f"\nNumeric programs, geometric mean: {geometric_mean(speeds):.1f} times wwwbasic")


def in_browser(options):
    with chromium() as browser:
        demos(browser)
        print()
        calculations(browser)
