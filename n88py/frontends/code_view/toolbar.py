"""The view's commands, and the row of buttons that shows the commonest with their keys."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from n88py.frontends.code_view.grid import Box, Colour, Grid, width
from n88py.frontends.code_view.panel import Item

HEIGHT = 2


class Command(NamedTuple):
    key: str
    title: str
    action: Callable[[], object]
    button: str = ""
    """A command that has a button shows this short word on it."""


def draw(grid: Grid, y: int, commands: Sequence[Command], always: int, keys_work: bool) -> None:
    """Draws the last so many buttons `always`, and before them as many of the others as fit."""
    buttons = [command for command in commands if command.button]
    while len(buttons) > always and sum(_width(each) + 1 for each in buttons) > grid.columns + 1:
        del buttons[-always - 1]
    spare = grid.columns + 1 - sum(_width(each) + 1 for each in buttons)
    x, padding = 0, min(spare // len(buttons), 4)
    for command in buttons:
        box = Box(x, y, _width(command) + padding, HEIGHT)
        grid.put_button(box, command.button, command.action)
        key_ink = Colour.NOTE if keys_work else Colour.DIM
        grid.write(box._replace(y=y + 1).centring(command.key), command.key, key_ink)
        x += box.width + 1


def items(commands: Sequence[Command]) -> list[Item]:
    rows = {f"{command.key:<13}{command.title}": command.action for command in commands}
    return [Item(text, action, cells=width(text)) for text, action in rows.items()]


def _width(command: Command) -> int:
    return max(width(command.button), width(command.key), 4) + 1
