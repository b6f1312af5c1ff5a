"""Gives the text of the screen to a screen reader."""

import time
from difflib import SequenceMatcher

from n88py.frontends.web.browser import Browser
from n88py.hardware.computer import Computer

_INTERVAL = 0.4


class Narrator:
    def __init__(self, browser: Browser) -> None:
        self._browser = browser
        self._shown: list[str] = []
        self._spoken: list[str] = []
        self._looked_at = 0.0

    def look(self, pc: Computer) -> None:
        """New rows are spoken once the text is still, so that a running score does not chatter."""
        if (now := time.perf_counter()) - self._looked_at < _INTERVAL:
            return
        self._looked_at, rows = now, pc.text.lines()
        if rows != self._shown:
            self._shown = rows
            self._browser.setText("text", "\n".join(rows).rstrip())
        elif rows != self._spoken:
            changes = SequenceMatcher(None, self._spoken, rows).get_opcodes()
            new = (row for kind, _, _, a, b in changes if kind != "equal" for row in rows[a:b])
            self._browser.setText("spoken", "\n".join(filter(None, new)))
            self._spoken = rows
