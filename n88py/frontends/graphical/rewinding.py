"""Takes the machine back through its history for as long as the user holds a key."""

import math
import time

from n88py.frontends.graphical.keys import Keys
from n88py.frontends.graphical.scene import Scene
from n88py.machine import Machine
from n88py.messages import translate

_SPEED = 2
_LONGEST_STEP = 0.15
"""Play is shown backwards at this speed, but no picture stays for longer than this."""
_SECONDS_FROM_MENU = 3


class Rewinding:
    def __init__(self, machine: Machine, keys: Keys, scene: Scene) -> None:
        self._states, self._keys, self._scene = machine.states, keys, scene
        self._states.history.start()
        self.is_on = False
        self._due = self._goal = 0.0
        """Even with no key held, it goes on until the history is no longer than the goal."""

    def start(self) -> None:
        """The menu has no key to hold, so it goes back a few seconds and then pauses."""
        history, is_held = self._states.history, self._keys.rewind_is_held
        if not len(history):
            self._scene.panels.announce(translate("There is nothing to rewind"))
            return
        self.is_on, self._due, self._scene.paused = True, 0.0, not is_held
        self._goal = history.seconds - (0 if is_held else _SECONDS_FROM_MENU)

    def tick(self) -> None:
        if self.is_on and time.perf_counter() >= self._due:
            self._due = math.inf
            self._states.request(self._step, needs_state=False)

    def _step(self) -> None:
        history, scene = self._states.history, self._scene
        before, started = history.seconds, time.perf_counter()
        self._due = started + _LONGEST_STEP
        if self._keys.rewind_is_held or (before >= self._goal and len(history) > 1):
            has_more = history.back()
            left = translate("Rewinding: {:.0f} s left", history.seconds)
            scene.activity = left if has_more else translate("This is as far back as it goes")
            if has_more:
                self._due = min(self._due, started + (before - history.seconds) / _SPEED)
        else:
            history.stay()
            self.is_on, scene.activity = False, ""
