"""What is on each page of the menu."""

from collections.abc import Callable
from functools import partial

from n88py.frontends.graphical import dial
from n88py.frontends.graphical.menu import Item, Page
from n88py.frontends.graphical.panels import Panels
from n88py.frontends.graphical.remembered import VOLUMES, Preferences
from n88py.frontends.graphical.shortcuts import OTHER_KEYS, Commands, Shortcut
from n88py.hardware.pace import Pace
from n88py.messages import Message, localised, translate

_STAYING = (Shortcut.FASTER, Shortcut.SLOWER, Shortcut.MUTE, Shortcut.SCAN_LINES)
"""The menu stays open after these, since their effect shows in it or behind it."""


class Pages:
    def __init__(
        self, commands: Commands, preferences: Preferences, panels: Panels, pace: Pace
    ) -> None:
        self._commands, self._preferences = commands, preferences
        self._panels, self._pace = panels, pace

    def items(self, *shortcuts: Shortcut) -> list[Item]:
        """Returns an item for each of the shortcuts that the host has."""
        return [
            Item(
                shortcut.label,
                command.do,
                shortcut=next(iter(shortcut.keys), ""),
                checked=command.is_on(),
                enabled=command.is_possible(),
                stays=shortcut in _STAYING,
            )
            for shortcut in shortcuts
            if (command := self._commands.get(shortcut))
        ]

    def submenus(self, pages: dict[Shortcut, Callable[[], Page]]) -> list[Item]:
        """Returns items that show their shortcuts, but lead to these pages."""
        return [
            item._replace(action=None, submenu=page)
            for shortcut, page in pages.items()
            for item in self.items(shortcut)
        ]

    def main(self, first: list[Item], pad: Callable[[], Page]) -> Page:
        volume = translate("Muted") if self._preferences.muted else f"{self._preferences.volume}%"
        items = [
            Item(translate("Go on"), lambda: None, shortcut="Esc"),
            *first,
            *self.items(Shortcut.REWIND, Shortcut.CODE, Shortcut.README),
            Item(translate("Speed"), submenu=self._speed, value=dial.describe(self._pace.setting)),
            Item(translate("Volume"), submenu=self._volume, value=volume),
            Item(translate("Gamepad"), submenu=pad),
            Item(translate("Text"), submenu=self._text),
            *self.items(Shortcut.FULL_SCREEN, Shortcut.SCAN_LINES),
            *self.items(Shortcut.PICTURE, Shortcut.RECORD, Shortcut.RESET, Shortcut.PICKER),
            *self.submenus({Shortcut.HELP: self.keys}),
            Item(translate("Notices"), submenu=self.notices, enabled=bool(self._panels.notices)),
        ]
        return Page("n88py", items)

    def keys(self) -> Page:
        ours: dict[str, str] = {
            ", ".join(one.keys): one.label for one in Shortcut if one in self._commands
        }
        groups = OTHER_KEYS | {Message("Shortcuts (on a Mac, Cmd serves for Ctrl+Shift)"): ours}
        items = []
        for heading, meanings in groups.items():
            items.append(Item(heading.for_user(), is_heading=True))
            items += [
                Item(localised(meaning), shortcut=localised(keys))
                for keys, meaning in meanings.items()
                if keys
            ]
        return Page(translate("Keys"), items)

    def notices(self) -> Page:
        return Page.of_text(translate("Notices"), "\n".join(self._panels.notices))

    def _speed(self) -> Page:
        settings = Shortcut.USUAL_SPEED, Shortcut.PERIOD_SPEED, Shortcut.FULL_SPEED
        items = self.items(Shortcut.FASTER, Shortcut.SLOWER, *settings, Shortcut.PAUSE)
        return Page(translate("Speed: {}", dial.describe(self._pace.setting)), items)

    def _volume(self) -> Page:
        preferences, items = self._preferences, self.items(Shortcut.MUTE)
        for volume in VOLUMES:
            choose = partial(preferences.change, volume=volume, muted=False)
            is_chosen = volume == preferences.volume
            items.append(Item(f"{volume}%", choose, checked=is_chosen, stays=True))
        return Page(translate("Volume"), items)

    def _text(self) -> Page:
        scrolling = Shortcut.BACK, Shortcut.FORWARD
        items = self.items(Shortcut.COPY, Shortcut.PASTE, *scrolling, Shortcut.HIDE_OUTPUT)
        return Page(translate("Text"), items)
