"""This section times how soon an offline page shows its poster in headless Chromium."""

import statistics
import tempfile
from pathlib import Path

from tests.benchmarks import processes as p
from tests.frontends.browser import chromium, n88py

_PAINTED = """() => new Promise((resolve) => {
  const look = (list) => {
    const poster = list.getEntries().find((entry) => entry.element?.tagName === "IMG");
    if (poster) resolve(poster.startTime / 1000);
  };
  new PerformanceObserver(look).observe({ type: "largest-contentful-paint", buffered: true });
})"""


def poster(options):
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        path, times = Path(name, "swarm.html"), []
        n88py(path.parent, "share", "--offline", Path(p.ROOT, "programs", "SWARM.BAS"), path)
        for _ in range(3):
            with browser.new_context(offline=True) as context:
                page = context.new_page()
                page.goto(path.as_uri())
                times.append(page.evaluate(_PAINTED))
        p.header("Page", "MB", "Seconds to the poster")
        p.row("SWARM, offline", path.stat().st_size / 1e6, statistics.median(times))
