"""The view's commands, and the row of buttons that shows the commonest with their keys."""

from collections.abc import Sequence
from typing import NamedTuple

from n88py.frontends.code_view.grid import Box, Colour, Grid, width
from n88py.frontends.code_view.panel import Action, Item
from n88py.messages import Message

HEIGHT = 2
_MOST_PADDING = 4
_WHERE_THERE_IS_ROOM = {
    "F5": Message("Run"),
    "F6": Message("Pause"),
    "F8": Message("Step"),
    "F10": Message("Over"),
    "Shift+F8": Message("Back"),
    "Ctrl+Z": Message("Undo"),
    "Ctrl+S": Message("Save"),
    "F9": Message("Break"),
    "Ctrl+F": Message("Find"),
    "Shift+F10": Message("Out"),
    "Shift+F5": Message("Restart"),
}
_ALWAYS = {"Ctrl+P": Message("More"), "Esc": Message("Screen")}


class Command(NamedTuple):
    key: str
    title: str
    action: Action


def draw(grid: Grid, y: int, commands: Sequence[Command], key_ink: Colour | None) -> None:
    """With no ink for the keys, the buttons show only their labels."""
    labels = {key: label.for_user() for key, label in (_WHERE_THERE_IS_ROOM | _ALWAYS).items()}
    cells = {
        key: max(width(label), width(key) if key_ink else 0, 4) + 1 for key, label in labels.items()
    }
    optional = list(_WHERE_THERE_IS_ROOM)
    while (spare := grid.columns + 1 - sum(cells.values()) - len(cells)) < 0 and optional:
        del cells[optional.pop()]
    actions = {command.key: command.action for command in commands}
    x, padding = 0, min(spare // len(cells), _MOST_PADDING)
    for key, across in cells.items():
        box = Box(x, y, across + padding, HEIGHT)
        grid.put_button(box, labels[key], actions[key])
        grid.on_click(box._replace(width=box.width + 1), actions[key])  # A finger may hit the gap.
        if key_ink:
            grid.write(box._replace(y=y + 1).centring(key), key, key_ink)
        x += box.width + 1


def items(commands: Sequence[Command], names_keys: bool) -> list[Item]:
    rows = {(f"{key:<13}{title}" if names_keys else title): does for key, title, does in commands}
    return [Item(text, action, cells=width(text)) for text, action in rows.items()]
