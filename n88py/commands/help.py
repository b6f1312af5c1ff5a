"""`n88py help`."""

import sys

import click

from n88py.charset import printable
from n88py.keywords import manual
from n88py.messages import translate


@click.command("help")
@click.argument("words", metavar="[KEYWORD]", nargs=-1)
def help_(words: tuple[str, ...]) -> None:
    """Show a keyword's syntax, its meaning and an example."""
    topic = printable(" ".join(" ".join(words).upper().split()))
    try:
        text = manual.explain(topic)
    except LookupError as unknown:
        click.echo(unknown, err=True)
        sys.exit(2)
    if not topic:
        click.echo(translate("n88py help KEYWORD explains one of these. For commands, see --help."))
        click.echo(f"\n{manual.explain('KEYWORDS')}\n")
        click.echo(translate("At the Ok prompt:"))
    click.echo(text)
