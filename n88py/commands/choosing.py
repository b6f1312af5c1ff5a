"""The picker in a terminal: a plain list, and a question."""

import math
from pathlib import Path

import click

from n88py.frontends.shelf import Item, Shelf
from n88py.messages import Message, translate
from n88py.messages.wrapping import columns, left_aligned

_MOST_SHOWN = 400
_QUESTION = Message("A number to run, letters to filter, or RETURN to leave")


def choose(shelf: Shelf) -> Path | None:
    """Asks which program to run. Returns None if the user wants to leave."""
    shelf.fill(math.inf)
    items = shelf.items
    if not items:
        raise click.UsageError(translate("There is no BASIC program in {}.", shelf.path))
    while True:
        _show(shelf, items)
        try:
            answer = click.prompt(_QUESTION.for_user(), "", show_default=False).strip()
        except click.Abort:
            return None
        if not answer:
            return None
        if answer.isdecimal() and len(answer) < 9 and 1 <= int(answer) <= len(items):
            return items[int(answer) - 1].path
        if not (items := shelf.matching(answer)):
            click.echo(translate("Nothing matches."))


def _show(shelf: Shelf, items: list[Item]) -> None:
    width = min(max((columns(item.name) for item in items[:_MOST_SHOWN]), default=0), 40)
    for number, item in enumerate(items[:_MOST_SHOWN], 1):
        if item.title is None:
            shelf.read_title(item)
        remarks = [item.needs and translate("(needs {})", item.needs), (item.title or "")[:50]]
        name = left_aligned(item.name, width)
        click.echo(f"{number:4}  {name}  {' '.join(filter(None, remarks))}".rstrip())
    if len(items) > _MOST_SHOWN:
        click.echo(" " * 6 + translate("and {:,} more", len(items) - _MOST_SHOWN))
