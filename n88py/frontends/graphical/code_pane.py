"""Opens the code view when it is first wanted, and decides which keys are for it."""

import re
from functools import partial
from typing import TYPE_CHECKING

from n88py.frontends.graphical.keys import Keys
from n88py.frontends.graphical.scene import Scene
from n88py.frontends.graphical.shortcuts import Keystroke, Shortcut
from n88py.hardware.computer import Computer
from n88py.machine import Machine
from n88py.messages import translate

if TYPE_CHECKING:
    from n88py.frontends.code_view.view import CodeView
    from n88py.frontends.code_view.workbench import Surroundings

_ALWAYS_THE_HOSTS = (Shortcut.MENU, Shortcut.FULL_SCREEN, Shortcut.CODE)
_EDITING = (Shortcut.REWIND, Shortcut.FASTER, Shortcut.SLOWER)
"""In the view, the keys of these shortcuts redo and select."""
_NAMES = {"RETURN": "Enter", "ESCAPE": "Esc"}
_REPEATING = re.compile(r"(.*\+)?(Left|Right|Up|Down|Page\w+|Backspace|Delete|Enter|Z|Y|F[38]|F10)")


class CodePane:
    def __init__(
        self, machine: Machine, pc: Computer, keys: Keys, scene: Scene, host: "Surroundings"
    ) -> None:
        self._machine, self._pc, self._keys, self._host = machine, pc, keys, host
        self._scene = scene
        self._view: CodeView | None = None
        self._opens_on_errors = True

    @property
    def view(self) -> "CodeView | None":
        """This is the view while it is open."""
        return self._view if self._view and self._view.is_open else None

    @property
    def typed_into(self) -> "CodeView | None":
        """This is the view while it has the keys."""
        return self._view if self._view and self._view.has_keys else None

    @property
    def holds_program(self) -> bool:
        return bool(self.view) and self._machine.debugger.status.is_held

    @property
    def has_work(self) -> bool:
        """A host that would sleep for long must tick often while this is true."""
        return bool(self.view and self.view.has_work)

    def tick(self) -> None:
        scene = self._scene
        scene.has_keys = not self.typed_into
        if view := self.view:
            if view.has_keys and scene.paused:  # The view's own pause takes over.
                scene.paused = False
                view.press("F6")
            view.tick()

    def toggle(self) -> None:
        """Opens the view and gives it the keys. If it has them already, this closes it."""
        if view := self.typed_into:
            view.close()
        else:
            self._keys.release_all()
            self._made().enter()

    def toggle_open(self) -> None:
        if view := self.view:
            view.close()
        else:
            self.toggle()

    def show_error(self) -> None:
        """Opens the view without the keys. Whoever closes it then is not troubled again."""
        if self._opens_on_errors and not self.view:
            self._opens_on_errors = False
            if self._host.has_room_for_code():
                self._made().show()
            else:
                self._scene.panels.announce(translate("The menu's Code view shows the error."))

    def leave(self) -> None:
        if view := self.typed_into:
            view.leave()

    def takes(self, stroke: Keystroke) -> bool:
        """Gives a key to the view if it is for the view, and says whether it was."""
        if stroke.label == "F6" and not stroke.shift and self._is_beside_a_run:
            self.toggle()  # F5 has given the keys away, but the button still names this one.
        view, shortcut = self.typed_into, stroke.shortcut
        if self.holds_program and not (view or shortcut or stroke.is_stop):
            held = translate("The program is paused. The code view can go on with it or stop it.")
            self._scene.panels.announce(held)
        is_for_host = shortcut and stroke.control and stroke.shift and shortcut not in _EDITING
        if not view or is_for_host or shortcut in _ALWAYS_THE_HOSTS:
            return False
        control = stroke.control or stroke.command
        label = _NAMES.get(stroke.label, stroke.label)
        if stroke.control and len(label) == 1:
            label = stroke.control_key or label
        name = "Ctrl+" * control + "Shift+" * stroke.shift + label.capitalize()
        if control or (len(label) > 1 and label != "SPACE"):
            self._keys.divert(stroke, partial(view.press, name), bool(_REPEATING.fullmatch(name)))
        return True

    def keep(self) -> None:
        """Puts all that has been typed into RECOVER's copy."""
        if self._view:
            self._view.keep()

    @property
    def _is_beside_a_run(self) -> bool:
        return bool(self.view and not self.typed_into and self._machine.running)

    def _made(self) -> "CodeView":
        from n88py.frontends.code_view.view import CodeView

        self._view = self._view or CodeView(self._machine, self._pc, self._host)
        return self._view
