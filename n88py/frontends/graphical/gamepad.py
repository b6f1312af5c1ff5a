"""A gamepad presses the keys that games are played with."""

_DEAD_ZONE = 0.5


def keys_for(across: float, down: float, fire: bool, start: bool) -> set[str]:
    """The stick or the cross goes from -1 to 1."""
    pressed = {
        "K4": across < -_DEAD_ZONE,
        "K6": across > _DEAD_ZONE,
        "K8": down < -_DEAD_ZONE,
        "K2": down > _DEAD_ZONE,
        "SPACE": fire,
        "RETURN": start,
    }
    return set(filter(pressed.get, pressed))
