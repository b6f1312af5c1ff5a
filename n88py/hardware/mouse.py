"""The mouse of the MS-DOS edition. Positions are dots of the 640x400 picture."""

from collections.abc import Callable

from n88py.hardware.graphics.registers import HEIGHT, WIDTH
from n88py.hardware.graphics.viewport import BOX, DOT, Box, Dot
from n88py.runtime import saved


class Clicks:
    """The count of one button's presses or releases, and the position of the latest."""

    position: Dot = (0, 0)
    count = 0
    SAVED = saved.Fields(position=DOT, count=saved.COUNT)

    def take_count(self) -> int:
        count, self.count = self.count, 0
        return count


_BY_BUTTON = saved.Converted(
    saved.Row(*[saved.Part(Clicks)] * 2), dict.values, lambda pair: dict(enumerate(pair, 1))
)


class Mouse:
    SAVED = saved.Fields(
        position=DOT,
        started=saved.FLAG,
        visible=saved.FLAG,
        range=BOX,
        presses=_BY_BUTTON,
        releases=_BY_BUTTON,
        _travel=saved.Many(saved.Whole(-(1 << 31), 1 << 31), 2, 2),
        derived="_signal _on_input held",
    )

    def __init__(self, signal: Callable[[str], bool], on_input: Callable[[], None]) -> None:
        self._signal, self._on_input = signal, on_input
        self.position: Dot = (WIDTH // 2 - 1, HEIGHT // 2 - 1)
        self.held = {1: False, 2: False}
        self.reset(started=False)

    def reset(self, started: bool) -> None:
        self.started = started
        self.visible = False
        self.range = Box.sized(0, 0, WIDTH, HEIGHT)
        self.presses = {number: Clicks() for number in self.held}
        self.releases = {number: Clicks() for number in self.held}
        self._travel = [0, 0]

    def place(self, x: int, y: int) -> None:
        self.position = self.range.nearest(x, y)

    def take_travel(self, axis: int) -> int:
        """Returns how far the mouse has moved across (0) or down (1) since the last call."""
        distance, self._travel[axis] = self._travel[axis], 0
        return distance

    def move(self, x: int, y: int) -> None:
        before = self.position
        self.place(x, y)
        if self.position != before:
            for axis in (0, 1):
                self._travel[axis] += self.position[axis] - before[axis]
            self._report(1)

    def button(self, number: int, down: bool) -> None:
        """Presses or releases the left (1) or right (2) button, and ignores any other."""
        if number not in self.held or self.held[number] == down:
            return
        self.held[number] = down
        self._on_input()
        clicks = (self.presses if down else self.releases)[number]
        clicks.position = self.position
        clicks.count += 1
        self._report(number + (1 if down else 3))

    def _report(self, event: int) -> None:
        if self.started:
            self._signal(f"MOUSE{event}")
