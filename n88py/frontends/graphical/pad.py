"""A gamepad, or the pad on a touch screen, as keys. The user's choices are kept for each program.

A control has a name in lower case, such as "left" or "a". Any other name is one of the PC-98's
keys, such as "Z" or "K5", which a button on a touch screen presses whatever the choices are.
"""

from collections.abc import Callable
from functools import cache, partial

from n88py.frontends import typist
from n88py.frontends.graphical import remembered
from n88py.frontends.graphical.keys import Keys
from n88py.frontends.graphical.menu import Item, Page
from n88py.frontends.graphical.shortcuts import Keystroke, Shortcut
from n88py.frontends.graphical.steering import tests_for
from n88py.hardware.keyboard import CODES, KEYS
from n88py.messages import Message, localised, translate
from n88py.storage.formats.listing import Listing

_DEAD_ZONE = 0.5
_KEYPAD = {"up": "K8", "down": "K2", "left": "K4", "right": "K6"}
_BUTTONS = {"a": "SPACE", "b": "RETURN", "x": "SPACE", "y": "RETURN", "l": "REWIND", "r": "SHIFT"}
_USUAL = {way: way.upper() for way in _KEYPAD} | _BUTTONS | {"select": "ESC", "start": "MENU"}
_IN_LISTS = _USUAL | {"a": "RETURN", "b": "ESC", "x": "", "y": "", "l": "ROLLDOWN", "r": "ROLLUP"}
_COMMANDS = ("REWIND", "SAVE_STATE", "LOAD_STATE", "PAUSE", "MENU")
_BY_LENGTH = sorted(KEYS, key=lambda key: (len(key) > 1, key))
_CHOICES = tuple(dict.fromkeys(("SPACE", "RETURN", "ESC", "SHIFT", *_COMMANDS, *_BY_LENGTH)))


def directions(across: float, down: float) -> set[str]:
    """Returns the controls that a stick holds. Each of its axes goes from -1 to 1."""
    tilts = {"left": -across, "right": across, "up": -down, "down": down}
    return {way for way, tilt in tilts.items() if tilt > _DEAD_ZONE}


class Pad:
    def __init__(self, keys: Keys, press: Callable[[Keystroke], None]) -> None:
        self._keys, self._press = keys, press
        self._held: set[str] = set()
        self._listing = Listing({})
        self._chosen: dict[str, str] = {}
        self._tests_for = cache(partial(tests_for, self._listing))

    def follow(self, listing: Listing) -> None:
        """Takes the program as it was last loaded or saved, and recalls the choices for it."""
        if listing is self._listing:
            return
        earlier, self._listing = self._listing, listing
        self._tests_for = cache(partial(tests_for, listing))
        stored = remembered.recall(remembered.place_for("pads", listing))
        if self._chosen and not stored and remembered.is_edit_of(listing, earlier):
            self._choose(self._chosen)
        else:
            self._chosen = {name: key for name, key in stored.items() if key in _CHOICES}

    def hold(self, names: set[str], in_list: bool, editing: bool) -> None:
        """Holds exactly these. `in_list` says that the menu or the picker takes the keys."""
        before, self._held = self._held, set(names)
        for name in before - names:
            self._keys.up(("pad", name))
            self._keys.up(("arrow", name))
        for name in sorted(names - before):
            if name not in _USUAL:
                self._strike(name, name)
            elif in_list or (editing and name in _KEYPAD):
                self._strike(name, _IN_LISTS[name])
            else:
                self._strike(name, key := self._key_of(name))
                if key == _KEYPAD.get(name):  # A game may scan the arrows and never read them.
                    self._keys.hold_silently(("arrow", name), name.upper())

    def page(self) -> Page:
        items = [
            Item(_title(name), submenu=partial(self._keys_page, name), value=_label(key))
            for name, key in zip(_USUAL, map(self._key_of, _USUAL), strict=True)
        ]
        arrows = {way: way.upper() for way in _KEYPAD}
        sets = {
            translate("Steer with the arrows"): self._chosen | arrows,
            translate("Steer with the keypad"): self._chosen | _KEYPAD,
            translate("Use the usual keys"): {},
        }
        items += [Item(label, partial(self._choose, sets[label]), stays=True) for label in sets]
        return Page(translate("The gamepad in this program"), items)

    def _keys_page(self, name: str) -> Page:
        def item(key: str) -> Item:
            choose = partial(self._choose, self._chosen | {name: key})
            return Item(_label(key), choose, checked=key == self._key_of(name), stays=True)

        return Page(_title(name), list(map(item, _CHOICES)))

    def _choose(self, chosen: dict[str, str]) -> None:
        self._chosen = chosen
        remembered.remember(remembered.place_for("pads", self._listing), chosen)

    def _key_of(self, name: str) -> str:
        if name in self._chosen:
            return self._chosen[name]
        return _KEYPAD[name] if name in _KEYPAD and not self._reads_arrows else _USUAL[name]

    @property
    def _reads_arrows(self) -> bool:
        pairs = ("LEFT", "RIGHT"), ("UP", "DOWN")
        return any(all(self._tests_for(CODES[key]) for key in pair) for pair in pairs)

    def _strike(self, name: str, key: str) -> None:
        if key in _COMMANDS:
            self._press(Keystroke.named(Shortcut[key].keys[0], ("pad", name)))
        elif key in KEYS:
            text = typist.character_of(key)
            if text.isalpha() and self._tests_for(ord(text.upper())):
                text = text.upper()
            self._press(Keystroke(("pad", name), key, text=text))


def key_label(key: str) -> Message:
    return Message("Keypad {}", key[1]) if len(key) == 2 and key[0] == "K" else Message("{}", key)


def _label(choice: str) -> str:
    return Shortcut[choice].label if choice in _COMMANDS else key_label(choice).for_user()


def _title(control: str) -> str:
    ways = Message("Up"), Message("Down"), Message("Left"), Message("Right")
    return localised(dict(zip(_KEYPAD, ways, strict=True)).get(control, control.title()))
