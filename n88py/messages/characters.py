"""Tells the user which characters the machine lacks."""

from collections.abc import Iterable

from n88py import charset
from n88py.messages import Message, joined, listed

MODES = {False: Message("kanji"), True: Message("graphic characters")}
_MOST_LISTED = 40


def describe_lacking(characters: Iterable[str], graphic: bool) -> Message:
    """Says what `charset.encode_lossy` makes of these characters, and why."""
    in_other_mode = Message("no such character is among the {}", MODES[graphic])
    in_neither = Message("the PC-98 has no such character")
    by_cause: dict[Message, list[str]] = {}
    for character in characters:
        cause = in_neither if charset.lacking(character, not graphic) else in_other_mode
        by_cause.setdefault(cause, []).append(character)
    return joined(
        *(Message("took {}: {}", _changes(own, graphic), cause) for cause, own in by_cause.items())
    )


def _changes(characters: list[str], graphic: bool) -> Message:
    def change(character: str) -> Message:
        shown = charset.decode(charset.encode_lossy(character, graphic), graphic)
        return Message("{} (U+{:04X}) as {}", character, ord(character), shown)

    changes, more = listed(*map(change, characters[:_MOST_LISTED])), characters[_MOST_LISTED:]
    return Message("{}, and {} more", changes, len(more)) if more else changes
