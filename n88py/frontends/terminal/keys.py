"""The terminal's keys as the machine's. A terminal reports no releases, so each key is a tap."""

import time
from collections.abc import Iterable

from prompt_toolkit.input import Input
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys as Named

from n88py.frontends import typist
from n88py.frontends.signals import StopKey
from n88py.hardware.computer import Computer
from n88py.runtime.errors import Quit

_TAP = 0.15
_ESCAPE_ALONE = 0.05
"""ESC also starts other keys' codes. At this interval, one that is still alone counts as ESC."""
_NAMED: dict[str, str] = {
    **{name.lower(): name for name in ("UP", "DOWN", "LEFT", "RIGHT", "HOME")},
    **{f"f{number}": f"F{number}" for number in range(1, 11)},
    Named.Escape: "ESC",
    Named.Enter: "RETURN",
    Named.ControlJ: "RETURN",
    Named.Tab: "TAB",
    Named.Backspace: "BS",
    Named.Delete: "DEL",
    Named.Insert: "INS",
    Named.End: "HELP",
    Named.PageDown: "ROLLUP",
    Named.PageUp: "ROLLDOWN",
}


class Keys:
    def __init__(self, pc: Computer, source: Input) -> None:
        self._pc, self._source = pc, source
        self._stop_key = StopKey(pc)
        self._down_until: dict[str, float] = {}
        self._flushed_at = 0.0

    def take(self) -> None:
        now = time.perf_counter()
        for key in [key for key, until in self._down_until.items() if until < now]:
            del self._down_until[key]
            self._pc.keyboard.release(key)
        presses = self._source.read_keys()
        if not presses and now - self._flushed_at > _ESCAPE_ALONE:
            presses, self._flushed_at = self._source.flush_keys(), now
        self.feed(presses)
        if self._source.closed:
            self._pc.interrupt(Quit())

    def feed(self, presses: Iterable[KeyPress]) -> None:
        for press in presses:
            if press.key == Named.ControlC:
                self._stop_key.press()
            elif press.key == Named.BracketedPaste:
                typist.paste(self._pc, press.data)
            elif press.key in _NAMED:
                self._tap((_NAMED[press.key],), "")
            elif len(press.data) == 1:
                self._tap(*typist.keys_for(press.data))

    def _tap(self, keys: tuple[str, ...], text: str) -> None:
        typist.press(self._pc, keys, text)
        self._down_until |= dict.fromkeys(keys, time.perf_counter() + _TAP)
