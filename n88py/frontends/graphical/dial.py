"""The speed control. The user's choice is remembered for each program."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from n88py.frontends.graphical import remembered
from n88py.frontends.graphical.shortcuts import Command, Commands, Shortcut
from n88py.hardware.pace import Pace, Speed, checked_speed
from n88py.messages import Message, translate
from n88py.storage.formats.listing import Listing

_NOTCHES = (0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, 8, 16, 32, 64, 128, 256, 512, 1024)
_NAMES = {"auto": Message("auto"), "max": Message("full speed"), "period": Message("period speed")}


def describe(setting: Speed) -> str:
    if isinstance(setting, str):
        return _NAMES[setting].for_user()
    return translate("auto x{:g}", setting)


class Dial:
    def __init__(self, pace: Pace, announce: Callable[[str], None], recalls: bool) -> None:
        """With `recalls`, each program gets the speed that was last chosen for it."""
        self._pace, self._announce, self._recalls = pace, announce, recalls
        self._usual = self._before = pace.setting
        self._listing = Listing({})

    def commands(self) -> Commands:
        def switch(do: Callable[[str], None], setting: str) -> Command:
            return Command(partial(do, setting), lambda: self._pace.setting == setting)

        return {
            Shortcut.FASTER: Command(partial(self.step, 1)),
            Shortcut.SLOWER: Command(partial(self.step, -1)),
            Shortcut.USUAL_SPEED: switch(self.choose, "auto"),
            Shortcut.PERIOD_SPEED: switch(self.toggle, "period"),
            Shortcut.FULL_SPEED: switch(self.toggle, "max"),
        }

    def follow(self, listing: Listing) -> None:
        """Takes the program as it was last loaded or saved, and sets the speed if it is new."""
        if listing is self._listing:
            return
        earlier, self._listing = self._listing, listing
        if not self._recalls:
            return
        if recalled := self._recall():
            self._pace.set(recalled)
            self._announce(translate("Speed: {}, as you left it", describe(recalled)))
        elif remembered.is_edit_of(listing, earlier):
            self._remember()
        elif self._pace.setting != self._usual:
            self._set(self._usual)

    def step(self, direction: int) -> None:
        factor = self._pace.factor
        beyond = [notch for notch in _NOTCHES[::direction] if (notch - factor) * direction > 0]
        self.choose(checked_speed(beyond[0] if beyond else factor))

    def toggle(self, setting: str) -> None:
        if self._pace.setting == setting:
            self.choose("auto" if self._before == setting else self._before)
        else:
            self._before = self._pace.setting
            self.choose(setting)

    def choose(self, setting: Speed) -> None:
        self._set(setting)
        self._remember()

    def _set(self, setting: Speed) -> None:
        self._pace.set(setting)
        self._announce(translate("Speed: {}", describe(setting)))

    def _remember(self) -> None:
        """Stores the speed, unless it is full speed, which only serves to skip ahead."""
        setting = self._pace.setting
        if self._listing.lines and setting != "max":
            with suppress(OSError):
                if setting == "auto":
                    self._path.unlink()
                else:
                    self._path.parent.mkdir(parents=True, exist_ok=True)
                    self._path.write_text(str(setting), "ascii")

    def _recall(self) -> Speed | None:
        with suppress(OSError, ValueError):
            return checked_speed(self._path.read_text("ascii"))
        return None

    @property
    def _path(self) -> Path:
        return remembered.place_for("speeds", self._listing)
