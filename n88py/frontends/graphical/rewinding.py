"""Takes the machine back through its history for as long as the user holds a key."""

import time

from n88py.frontends.graphical.keys import Keys
from n88py.frontends.graphical.scene import Scene
from n88py.machine import Machine

_STEP_SECONDS = 1 / 32
"""The history has about 15 states for each second, so it is played back twice as fast."""
_STEPS_FROM_MENU = 45


class Rewinding:
    def __init__(self, machine: Machine, keys: Keys, scene: Scene) -> None:
        self._states, self._keys, self._scene = machine.states, keys, scene
        self._states.history.start()
        self.is_on = False
        self._steps_owed = 0
        self._due = 0.0

    def start(self) -> None:
        """The menu has no key to hold, so it goes back a few seconds and then pauses."""
        if not len(self._states.history):
            self._scene.panels.announce("There is nothing to rewind")
            return
        self.is_on, self._due = True, 0.0
        self._steps_owed = 1 if self._keys.rewind_is_held else _STEPS_FROM_MENU
        self._scene.paused = not self._keys.rewind_is_held

    def tick(self) -> None:
        if self.is_on and (now := time.perf_counter()) >= self._due:
            self._due = max(self._due + _STEP_SECONDS, now)
            self._states.request(self._step, needs_state=False)

    def _step(self) -> None:
        history, scene = self._states.history, self._scene
        if not self.is_on:
            return
        if self._steps_owed > 0 or self._keys.rewind_is_held:
            self._steps_owed -= 1
            has_more = history.back()
            left = f"Rewinding: {history.seconds:.0f} s left"
            scene.activity = left if has_more else "This is as far back as it goes"
        else:
            history.stay()
            self.is_on, scene.activity = False, ""
