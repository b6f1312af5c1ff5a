"""Drives a shared page in a headless Chromium that reaches no network."""

import base64
import re
import shutil
import subprocess
import time
from contextlib import contextmanager
from functools import cached_property
from io import BytesIO

import numpy as np
from PIL import Image

from tests.frontends.checkout import N88PY, environment

PATIENCE = 60
UPRIGHT, SIDEWAYS = {"width": 390, "height": 844}, {"width": 667, "height": 320}
PHONE = {"viewport": UPRIGHT, "has_touch": True, "is_mobile": True, "device_scale_factor": 2}
_STAND_INS = """
const clipboard = {
  writeText: async (text) => { window.copied = text; },
  readText: async () => window.copied,
};
Object.defineProperty(navigator, "clipboard", { value: clipboard });
const start = AudioBufferSourceNode.prototype.start;
window.heard = 0;
AudioBufferSourceNode.prototype.start = function (when) {
  if (this.buffer.getChannelData(0).some(Boolean)) window.heard += this.buffer.duration;
  start.call(this, when);
};
const connect = AudioNode.prototype.connect;
AudioNode.prototype.connect = function (target) {
  if (target instanceof AudioDestinationNode) window.volume = this.gain;
  return connect.call(this, target);
};
"""
_UNNAMED = r"\s*- (button|textbox|img|dialog|progressbar)( \[.*)?(:.*)?"
_SEND = "async (values) => (await import('bridge.js')).send(...values)"


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


def n88py(folder, *arguments):
    command = [*N88PY, *map(str, arguments)]
    env = environment() | {"N88PY_DATA": str(folder / "data")}
    subprocess.run(command, cwd=folder, env=env, check=True, stdin=subprocess.DEVNULL)


def decoded(data_url):
    return Image.open(BytesIO(base64.b64decode(data_url.partition(",")[2]))).convert("RGB")


class Tab:
    def __init__(self, context, place):
        """`place` is a path or a URL."""
        self.page, self.requests, self.errors = context.new_page(), [], []
        self.page.set_default_timeout(PATIENCE * 1000)
        self.page.add_init_script(_STAND_INS)
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", self.errors.append)
        self.page.goto(place if isinstance(place, str) else place.as_uri())

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            assert time.monotonic() < deadline and not self.errors, self.errors or self.text()
            self.page.wait_for_timeout(20)
        return result

    def loaded(self):
        self.until(self.page.locator("#progress").is_hidden)
        return self

    def started(self):
        """Waits for the page to load, and presses Play if it has that button."""
        if self.loaded().page.is_visible("#play"):
            self.page.click("#play")
        assert self.page.is_hidden("#poster"), self.page.inner_text("#message")
        return self

    def enter(self, line):
        self.page.keyboard.type(line + "\n")

    def ask(self, method, *values):
        """Calls a method of the host, to see what a user could not see as promptly."""
        return self.page.evaluate(_SEND, [method, *values])

    def text(self):
        return self.ask("machine.text") or ""

    def shows(self, text):
        self.until(lambda: text in self.text())

    def notices(self):
        """Returns all the notices so far, with the latest first."""
        return self.ask("scene.panels.notices.__repr__")

    def says(self, words):
        self.until(lambda: words in self.page.inner_text("#notice"))

    def start_afresh(self):
        """Closes any box, stops any program, and has SYSTEM make a new machine."""
        self._close_box()
        self.page.keyboard.press("Control+c")
        self.until(lambda: not self.ask("machine.running.__bool__"))
        self.page.keyboard.press("Home")
        self.enter("NEW")
        self.enter('PRINT "LEAV";"ING"')
        self.shows("LEAVING")
        self.enter("SYSTEM")
        self.until(lambda: "LEAVING" not in self.text() and "Ok" in self.text())

    def restart(self):
        self._close_box()
        self.page.keyboard.press("Control+c")
        self.shows("Ok")
        self.page.click("#restart")
        self.until(lambda: "Ok" not in self.text())

    def _close_box(self):
        self.page.evaluate("document.querySelector('dialog[open]')?.close()")
        self.until(lambda: self.page.evaluate("document.activeElement.id") == "typing")

    @cached_property
    def session(self):
        return self.page.context.new_cdp_session(self.page)

    def _touch(self, kind, places):
        points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(places)]
        self.session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    @contextmanager
    def touching(self, *selectors):
        """Holds a finger on the middle of each element."""
        boxes = [self.page.locator(selector).bounding_box() for selector in selectors]
        self._touch(
            "touchStart", [(b["x"] + b["width"] / 2, b["y"] + b["height"] / 2) for b in boxes]
        )
        try:
            yield
        finally:
            self._touch("touchEnd", [])

    def drag(self, selector, starts, ends):
        """Moves some fingers, each between two places in an element."""
        box = self.page.locator(selector).bounding_box()
        paths = np.linspace(starts, ends, 10) + np.array([box["x"], box["y"]])
        for step, places in enumerate(paths.tolist()):
            self._touch("touchMove" if step else "touchStart", places)
        self._touch("touchEnd", [])

    def run(self, *lines):
        for line in *lines, "CLS:RUN":
            self.page.keyboard.insert_text(line)
            self.enter("")

    def choose(self, *labels):
        self.page.click("#open-menu")
        self.pick(*labels)

    def pick(self, *labels):
        """Clicks one item of the menu after another."""
        for label in labels:
            self.page.click(f"#items button:has(b:text-is('{label}'))")

    def unnamed_controls(self):
        rows = self.page.locator("body").aria_snapshot().splitlines()
        return [row for row in rows if re.fullmatch(_UNNAMED, row)]

    def picture(self):
        return decoded(self.page.evaluate("document.getElementById('screen').toDataURL()"))

    def poster(self):
        return decoded(self.page.get_attribute("#poster img", "src"))

    def screenshot(self):
        return Image.open(BytesIO(self.page.screenshot())).convert("RGB")
