"""Turns a browser's keys, pointers and gamepads into those of a graphical host."""

from collections.abc import Sequence

from n88py.frontends.graphical.host import GraphicalHost
from n88py.frontends.graphical.pad import directions
from n88py.frontends.graphical.shortcuts import Shortcut
from n88py.frontends.web.keystrokes import keystroke
from n88py.hardware.picture import HEIGHT, WIDTH
from n88py.messages import translate

_LEFT, _RIGHT = 1, 2
_GAMEPAD_BUTTONS = dict(enumerate(("a", "b", "x", "y", "l", "r", "l", "r", "select", "start")))
_GAMEPAD_BUTTONS |= {12: "up", 13: "down", 14: "left", 15: "right"}
"""These are the numbers of the W3C's standard gamepad."""
_CROSS_REACH = 3.2
"""A finger counts as a stick that is tilted this much for each width of the cross."""


class Events:
    def __init__(self, host: GraphicalHost) -> None:
        self._host = host
        self._buttons, self._dot = 0, (0, 0)
        self._on_gamepads: set[str] = set()
        self._on_cross: set[str] = set()
        self._on_buttons: set[str] = set()

    def key(
        self, code: str, key: str, control: bool, shift: bool, meta: bool, repeat: bool
    ) -> bool:
        """Handles a key. Returns True if the browser must not act on it, as by typing its text."""
        host, stroke = self._host, keystroke(code, key, control, shift, meta)
        if stroke.shortcut is Shortcut.PASTE or (key == "Tab" and shift):
            return False
        is_for_code = bool(host.code.typed_into)
        if key == "Tab" and not is_for_code:
            host.scene.panels.announce(translate("Shift+Tab goes to the buttons"))
        if not repeat:
            host.key_down(stroke)
        is_text = len(key) == 1 and not meta and (not control or not key.isalpha())
        is_graphic = "GRPH" in host.pc.keyboard.down  # Firefox would open its menus.
        is_ours = stroke.key and not (is_text or stroke.is_modifier) and (is_for_code or not meta)
        return bool(stroke.shortcut or is_graphic or is_ours)

    def release(self, code: str, key: str) -> bool:
        """Returns True if the browser must not act on the key."""
        is_graphic = "GRPH" in self._host.pc.keyboard.down
        self._host.keys.up(code or key)
        return is_graphic

    def pointer(self, across: float, down: float, buttons: int) -> None:
        """The place goes from 0 to 1 over the screen. `buttons` has a bit for each that is held."""
        x, y = int(across * WIDTH), int(down * HEIGHT)
        self._dot = max(0, min(x, WIDTH - 1)), max(0, min(y, HEIGHT - 1))
        self._host.mouse_moved(*self._dot, self._buttons == buttons == _LEFT)
        self.hold_mouse(buttons)

    def hold_mouse(self, buttons: int) -> None:
        changed, self._buttons = buttons ^ self._buttons, buttons
        for button in _LEFT, _RIGHT:
            if changed & button:
                self._host.mouse_button(*self._dot, button, bool(buttons & button))

    def gamepads(self, across: float, down: float, pressed: Sequence[int]) -> None:
        named = {_GAMEPAD_BUTTONS[number] for number in pressed if number in _GAMEPAD_BUTTONS}
        self._on_gamepads = directions(across, down) | named
        self._hold_pad()

    def cross(self, across: float = 0.5, down: float = 0.5) -> None:
        """The finger's place goes from 0 to 1 over the cross. With none, the finger has lifted."""
        self._on_cross = directions((across - 0.5) * _CROSS_REACH, (down - 0.5) * _CROSS_REACH)
        self._hold_pad()

    def button(self, name: str, is_held: bool) -> None:
        """The name is that of a key or a pad's control."""
        self._on_buttons = self._on_buttons | {name} if is_held else self._on_buttons - {name}
        self._hold_pad()

    def _hold_pad(self) -> None:
        self._host.hold_pad(self._on_gamepads | self._on_cross | self._on_buttons)
