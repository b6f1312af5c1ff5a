"""The gamepads that are plugged in."""

from contextlib import suppress

import pygame

from n88py.frontends.graphical.keys import pad_keys

EVENTS = range(pygame.JOYAXISMOTION, pygame.JOYDEVICEREMOVED + 1)
_FIRE, _START = (0, 2), (1, 3)
_UP, _DOWN, _LEFT, _RIGHT = range(11, 15)
"""Some pads, such as Sony's and Nintendo's, report the cross as these buttons and not as a hat."""


class Gamepads:
    def __init__(self) -> None:
        self._pads: dict[int, pygame.joystick.JoystickType] = {}
        with suppress(pygame.error):
            pygame.joystick.init()

    def keys_after(self, event: pygame.Event) -> set[str]:
        if event.type == pygame.JOYDEVICEADDED:
            with suppress(pygame.error):
                pad = pygame.Joystick(event.device_index)
                self._pads[pad.get_instance_id()] = pad
        elif event.type == pygame.JOYDEVICEREMOVED:
            self._pads.pop(event.instance_id, None)
        return {key for pad in self._pads.values() for key in _keys(pad)}


def _keys(pad: pygame.joystick.JoystickType) -> set[str]:
    down = set(filter(pad.get_button, range(pad.get_numbuttons())))
    cross = (_RIGHT in down) - (_LEFT in down), (_UP in down) - (_DOWN in down)
    right, up = pad.get_hat(0) if pad.get_numhats() else cross
    x, y = (pad.get_axis(axis) if axis < pad.get_numaxes() else 0 for axis in (0, 1))
    return pad_keys(x + right, y - up, not down.isdisjoint(_FIRE), not down.isdisjoint(_START))
