"""Saves and loads states for the user, and offers to go on where a program was left."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from n88py import demos, folders
from n88py.frontends.graphical.menu import Item, Menu, Page
from n88py.frontends.graphical.panels import Panels
from n88py.frontends.graphical.shortcuts import Command, Commands, Shortcut
from n88py.frontends.graphical.slots import NUMBERS, Slots, saved_at
from n88py.machine import Machine
from n88py.messages import translate
from n88py.runtime.errors import BasicError
from n88py.storage import os_files, state_files
from n88py.storage.errors import os_errors
from n88py.storage.files import loading
from n88py.storage.formats.listing import Listing


class Saving:
    """States belong to the program that the user opened, even if that has run another since.

    The demos' menu is the exception. It keeps no place, and what it runs counts as opened.
    """

    def __init__(self, machine: Machine, menu: Menu, panels: Panels, is_scripted: bool) -> None:
        """A run that `is_scripted` is offered nothing, and its place is not kept."""
        self._machine, self._menu, self._panels = machine, menu, panels
        self._is_scripted = is_scripted
        self._listing, self._swaps = machine.as_loaded, machine.swaps
        self._was_running = self._is_opening = self._offers = False
        self._owns_place = False
        """The kept place is from this very game, so a later one may simply replace it."""
        self._is_asking = False
        """The offer to go on has not been answered, so the kept place must stay as it is."""
        # A program that is running already has come from a state.
        self._begin(offers=not machine.states.is_running)

    def commands(self) -> Commands:
        return {
            Shortcut.SAVE_STATE: Command(lambda: self._save(self._slot)),
            Shortcut.LOAD_STATE: Command(lambda: self._load_slot(self._slot)),
        }

    def pages(self) -> dict[Shortcut, Callable[[], Page]]:
        """In the menu, these commands lead to a choice of slots."""
        return {Shortcut.SAVE_STATE: self._saving_page, Shortcut.LOAD_STATE: self._loading_page}

    def tick(self) -> None:
        """Notices that the user has loaded or saved a program, or has run this one."""
        machine = self._machine
        self._is_asking &= self._menu.is_open
        if machine.as_loaded is not self._listing:
            machine.edits.keep()  # If edits have been replaced, the user hears of it at once.
            before, self._listing = self._listing, machine.as_loaded
            if self._is_opening or machine.swaps == self._swaps:
                self._begin(self._is_opening and self._offers)
            elif _is_demo_menu(before) or _is_demo_menu(self._listing):
                self._end()
                machine.states.history.clear()
                self._begin(offers=True)
        self._swaps = machine.swaps
        self._has_run |= machine.running and not self._was_running
        self._was_running = machine.running

    def leave(self, then: Callable[[], None], opened: Path | None, offers: bool) -> None:
        """Keeps the program's place as soon as it can, and calls `then`.

        That may open a file. With `offers`, the user may then go on from where it was left.
        """

        def keep_and_go() -> None:
            self.keep_place()
            is_state = bool(opened and state_files.is_state(opened))
            self._has_run, self._is_opening = is_state, opened is not None
            self._offers = offers and not is_state
            then()

        self._has_run &= not self._is_asking
        if self._machine.running:
            self._machine.states.request(keep_and_go, needs_state=False)
        else:
            keep_and_go()

    def keep_place(self) -> None:
        """Keeps the state of a running program. The machine must have stopped between steps."""
        states = self._machine.states
        if not states.is_running:
            self._end()
        elif self._keeps_place and states.can_take and not _is_demo_menu(self._listing):
            self._owns_place |= self._write(self._slots.left_off, spares_old=not self._owns_place)

    @property
    def _keeps_place(self) -> bool:
        return self._has_run and self._is_from_file and not (self._is_scripted or self._is_asking)

    def _end(self) -> None:
        """The game is over, so there is nothing to go on with."""
        if self._keeps_place:
            with suppress(OSError):
                self._slots.set_aside(self._slots.left_off)

    def _begin(self, offers: bool) -> None:
        self._slots = Slots(self._listing, self._file())
        self._is_from_file = bool(self._listing.lines)
        self._slot = self._slots.latest
        self._has_run, self._is_opening = self._machine.running, False
        self._owns_place = False
        if offers and not self._is_scripted and saved_at(self._slots.left_off):
            go_on = self._item(translate("Go on"), self._slots.left_off, self._go_on)
            afresh = Item(translate("Start from the beginning"), lambda: None, shortcut="Esc")
            self._menu.open(
                lambda: Page(translate("You left this program running"), [go_on, afresh])
            )
            self._is_asking = True

    def _file(self) -> Path | None:
        """Returns the program's file. A demo has none, so it is the same however it is started."""
        machine = self._machine
        path = machine.mounts.program_path(machine.name) if machine.name else None
        return None if path and path.parent == demos.folder().resolve() else path

    def _saving_page(self) -> Page:
        items = [self._slot_item(number, self._save) for number in NUMBERS]
        return Page(Shortcut.SAVE_STATE.label, items)

    def _loading_page(self) -> Page:
        slots = self._slots
        items = [
            self._slot_item(n, self._load_slot)._replace(enabled=bool(saved_at(slots.numbered(n))))
            for n in NUMBERS
        ]
        if saved_at(slots.left_off):
            items.append(self._item(translate("Left running"), slots.left_off, self._go_on))
        more = {translate("Replaced"): slots.replaced, translate("Other version"): slots.others}
        for label, paths in more.items():
            loaded = translate("Loaded")
            items += [self._item(label, path, partial(self._load, path, loaded)) for path in paths]
        return Page(Shortcut.LOAD_STATE.label, items)

    def _slot_item(self, number: int, act: Callable[[int], None]) -> Item:
        item = self._item(
            translate("Slot {}", number), self._slots.numbered(number), partial(act, number)
        )
        return item._replace(checked=number == self._slot)

    def _item(self, label: str, path: Path, action: Callable[[], None]) -> Item:
        moment = saved_at(path)
        value = (
            time.strftime("%Y-%m-%d %H:%M", time.localtime(moment))
            if moment
            else translate("Empty")
        )
        return Item(label, action, value=value, picture=partial(_picture, path))

    def _save(self, number: int) -> None:
        def save() -> None:
            if self._write(self._slots.numbered(number), spares_old=True):
                self._panels.announce(translate("Saved to slot {}", number))

        self._slot = number
        self._machine.states.request(save)

    def _write(self, path: Path, spares_old: bool) -> bool:
        try:
            with os_errors(folders.data()):
                self._slots.write(path, self._machine.states.encode(), spares_old)
        except BasicError as error:
            self._panels.notify(translate("Cannot save the state: {}", error.detail))
            return False
        return True

    def _load_slot(self, number: int) -> None:
        self._slot = number
        if saved_at(path := self._slots.numbered(number)):
            self._load(path, translate("Loaded slot {}", number))
        else:
            self._panels.announce(translate("Slot {} is empty", number))

    def _go_on(self) -> None:
        self._load(self._slots.left_off, translate("This is where you left off"))

    def _load(self, path: Path, done: str) -> None:
        def load() -> None:
            states = self._machine.states
            states.restore(states.decode(_read(path), path.name))
            self._listing, self._has_run = self._machine.as_loaded, True
            self._owns_place |= path == self._slots.left_off
            self._panels.announce(done)

        self._machine.states.request(load, needs_state=False)


def _is_demo_menu(listing: Listing) -> bool:
    return listing.lines == _demo_menu().lines


@cache
def _demo_menu() -> Listing:
    return loading.load(demos.find("menu"))


def _read(path: Path) -> bytes:
    return os_files.read(path, state_files.MAX_BYTES)


def _picture(path: Path) -> bytes:
    with suppress(BasicError, OSError):
        return state_files.picture(_read(path), path.name)
    return b""
