"""The picker in a terminal: a plain list, and a question."""

import math
from pathlib import Path

import click

from n88py.charset import printable
from n88py.frontends.shelf import Item, Shelf

_MOST_SHOWN = 400
_QUESTION = "A number to run, letters to filter, or RETURN to leave"


def choose(shelf: Shelf) -> Path | None:
    """Asks which program to run. Returns None if the user wants to leave."""
    shelf.fill(math.inf)
    items = shelf.items
    if not items:
        raise click.UsageError(f"There is no BASIC program in {printable(str(shelf.path))}.")
    while True:
        _show(shelf, items)
        try:
            answer = click.prompt(_QUESTION, "", show_default=False).strip()
        except click.Abort:
            return None
        if not answer:
            return None
        if answer.isdecimal() and len(answer) < 9 and 1 <= int(answer) <= len(items):
            return items[int(answer) - 1].path
        if not (items := shelf.matching(answer)):
            click.echo("Nothing matches.")


def _show(shelf: Shelf, items: list[Item]) -> None:
    width = min(max((len(item.name) for item in items[:_MOST_SHOWN]), default=0), 40)
    for number, item in enumerate(items[:_MOST_SHOWN], 1):
        if item.title is None:
            shelf.read_title(item)
        about = [item.needs and f"(needs {item.needs})", (item.title or "")[:50]]
        click.echo(f"{number:4}  {item.name:{width}}  {' '.join(filter(None, about))}".rstrip())
    if len(items) > _MOST_SHOWN:
        click.echo(f"      and {len(items) - _MOST_SHOWN:,} more")
