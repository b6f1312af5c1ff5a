"""Sends the computer's sound to the browser, a little at a time."""

from n88py.frontends.web.browser import Browser
from n88py.hardware.computer import Computer

_CHUNK, _LONGEST_LAG = 0.04, 0.2


class Speakers:
    def __init__(self, browser: Browser) -> None:
        self._browser = browser
        self._heard_to = 0.0

    def play(self, pc: Computer, gain: float) -> None:
        sound, now = pc.sound, pc.clock.elapsed()
        if not sound.active:
            self._heard_to = now
        self._heard_to = max(self._heard_to, now - _LONGEST_LAG)
        if now - self._heard_to >= _CHUNK:
            samples = int((now - self._heard_to) * sound.RATE)
            self._browser.play(sound.render(self._heard_to, samples), sound.RATE, gain)
            self._heard_to += samples / sound.RATE
