"""The gamepads that are plugged in."""

from contextlib import suppress

import pygame

from n88py.frontends.graphical.pad import directions

EVENTS = range(pygame.JOYAXISMOTION, pygame.JOYDEVICEREMOVED + 1)
_WITH_HAT = dict(enumerate(("a", "b", "x", "y", "l", "r", "select", "start")))
_WITHOUT_HAT = dict(enumerate("abxy")) | {4: "select", 6: "start", 9: "l", 10: "r"}
_WITHOUT_HAT |= dict(enumerate(("up", "down", "left", "right"), 11))
"""Some pads, such as Sony's and Nintendo's, report the cross as buttons, in another order."""


class Gamepads:
    def __init__(self) -> None:
        self._pads: dict[int, pygame.joystick.JoystickType] = {}
        with suppress(pygame.error):
            pygame.joystick.init()

    def held_after(self, event: pygame.Event) -> set[str]:
        if event.type == pygame.JOYDEVICEADDED:
            with suppress(pygame.error):
                pad = pygame.Joystick(event.device_index)
                self._pads[pad.get_instance_id()] = pad
        elif event.type == pygame.JOYDEVICEREMOVED:
            self._pads.pop(event.instance_id, None)
        return {name for pad in self._pads.values() for name in _held(pad)}


def _held(pad: pygame.joystick.JoystickType) -> set[str]:
    names = _WITH_HAT if pad.get_numhats() else _WITHOUT_HAT
    buttons = {
        name for at, name in names.items() if at < pad.get_numbuttons() and pad.get_button(at)
    }
    right, up = pad.get_hat(0) if pad.get_numhats() else (0, 0)
    x, y = (pad.get_axis(axis) if axis < pad.get_numaxes() else 0 for axis in (0, 1))
    return buttons | directions(x + right, y - up)
