"""Drives a shared page in a headless Chromium that reaches no network."""

import base64
import shutil
import time
from contextlib import contextmanager
from io import BytesIO

from PIL import Image

PATIENCE = 40
_SPIES = """
const writeText = async (text) => { window.copied = text; };
Object.defineProperty(navigator, "clipboard", { value: { writeText } });
const start = AudioBufferSourceNode.prototype.start;
window.heard = 0;
AudioBufferSourceNode.prototype.start = function (when) {
  if (this.buffer.getChannelData(0).some(Boolean)) window.heard += this.buffer.duration;
  start.call(this, when);
};
"""


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


class Tab:
    def __init__(self, context, path):
        self.page, self.requests, self.errors = context.new_page(), [], []
        self.page.add_init_script(_SPIES)
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", self.errors.append)
        self.page.goto(path.as_uri())

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            assert time.monotonic() < deadline and not self.errors, self.errors
            self.page.wait_for_timeout(20)
        return result

    def started(self):
        self.until(self.page.locator("#progress").is_hidden)
        assert self.page.locator("#loading").is_hidden(), self.page.inner_text("#message")
        return self

    def enter(self, line):
        self.page.keyboard.type(line + "\n")

    def text(self):
        self.page.keyboard.press("Control+Shift+C")
        return self.page.evaluate("window.copied")

    def shows(self, text):
        self.until(lambda: text in self.text())

    def picture(self):
        url = self.page.evaluate("document.getElementById('screen').toDataURL()")
        return Image.open(BytesIO(base64.b64decode(url.partition(",")[2]))).convert("RGB")
