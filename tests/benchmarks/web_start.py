"""This section times the page's start in headless Chromium, beside that of Pyodide alone."""

import tempfile
from pathlib import Path

from n88py.frontends.web import runtime
from tests.benchmarks import processes as p
from tests.frontends.browser import chromium, n88py
from tests.frontends.site import serving

_BARE = """<script type="module">import { loadPyodide } from "./pyodide.mjs";
(await loadPyodide()).runPython("1"); window.ready = performance.now();</script>"""
# A page is ready when it draws its first frame. Play is pressed as soon as it is there.
_WATCH = """CanvasRenderingContext2D.prototype.putImageData = () => {
  window.ready ??= performance.now();
};
addEventListener("DOMContentLoaded", () => document.getElementById("play")?.click());"""
_BYTECODE_KEPT_MS = 3000


def seconds(context, url):
    with context.new_page() as page:
        page.goto(url)
        ready = page.wait_for_function("window.ready", polling=200, timeout=120_000).json_value()
        page.wait_for_timeout(_BYTECODE_KEPT_MS)
    return ready / 1000


def page_start(options):
    with tempfile.TemporaryDirectory() as name, chromium() as browser, serving(name) as address:
        folder, times = Path(name), {}
        for file, data in (runtime.files(print) | {"bare.html": _BARE.encode()}).items():
            (folder / file).write_bytes(data)
        n88py(folder, "share", "--offline", Path(p.ROOT, "programs", "SWARM.BAS"), "swarm.html")
        for page in "bare", "swarm":
            with browser.new_context() as context:
                context.add_init_script(_WATCH)
                times[page] = [seconds(context, f"{address}/{page}.html") for _ in range(2)]
    p.header("Visit", "Pyodide alone, s", "SWARM's first frame, s", "Over Pyodide alone")
    for visit, bare, ours in zip(("First", "Second"), times["bare"], times["swarm"], strict=True):
        p.row(visit, bare, ours, ours / bare)
