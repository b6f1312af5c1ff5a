"""n88py's own words. A page shows them beside the screen, where they hide nothing."""

import time

from n88py.frontends.graphical.panels import Panels, Rows
from n88py.messages import translate
from n88py.messages.wrapping import columns

_SHORTEST_TIME, _SECONDS_A_LETTER = 4.0, 0.1


class Notices(Panels):
    def __init__(self) -> None:
        super().__init__()
        self.is_recording = False
        self._state = ""
        self._announced = self._notified = "", 0.0

    def announce(self, status: str) -> None:
        self._announced = status, _read_by(status)

    def notify(self, notice: str) -> None:
        self._notified = notice, _read_by(notice)
        self.notices.appendleft(notice)

    def words(self, over_program: bool, state: str = "") -> Rows:
        self._state = state
        return []

    def current(self) -> list[str]:
        now = time.perf_counter()
        fresh = [text for text, until in (self._notified, self._announced) if now < until]
        lasting = self._state, translate("Recording") if self.is_recording else ""
        return [*fresh, *filter(None, lasting)]


def _read_by(text: str) -> float:
    return time.perf_counter() + max(_SHORTEST_TIME, _SECONDS_A_LETTER * columns(text))
