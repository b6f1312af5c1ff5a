"""`n88py convert`."""

from functools import partial
from pathlib import Path

import click

from n88py import keywords
from n88py.commands.check import warn_of_differences
from n88py.commands.options import PATH, encoding_option
from n88py.commands.output import command_changes, force_option, say, write_new
from n88py.interpreter.checking.strictness import edition_of
from n88py.storage.files import loading
from n88py.storage.formats import programs
from n88py.storage.formats.listing import Form, Listing, Report, TextForm, TokenForm
from n88py.storage.formats.tokens.dialects import RESERVED
from n88py.syntax.lexer import plain_spelling

FORMS: dict[str, Form] = {
    "utf8": programs.UTF8,
    "sjis": programs.SHIFT_JIS._replace(end_mark=True),
    "jis": TextForm("jis", end_mark=True),
    "pc98": TokenForm("pc98"),
    "pc98-disk": TokenForm("pc98-disk"),
    "pc88": TokenForm("pc88"),
}
form_option = partial(click.option, "--to", "form", type=click.Choice(FORMS, case_sensitive=False))


@click.command()
@click.argument("source", metavar="IN", type=PATH)
@click.argument("target", metavar="OUT", type=PATH)
@form_option(
    default="utf8",
    show_default=True,
    help="Text (utf8, sjis, or disk BASIC's jis) or tokens (pc98 is the MS-DOS edition's).",
)
@force_option
@encoding_option
def convert(source: Path, target: Path, form: str, force: bool, encoding: str | None) -> None:
    """Convert a program between the text forms and the tokenised ones.

    IN may be in any form. An OUT of - is standard output. Every form but utf8 is a real machine's,
    and gets the warnings of `check --strict`.
    """
    data, listing = converted(source, form, str(target), encoding)
    write_new(target, data, force, command_changes())
    for note in listing.notes:
        say(note, err=True)
    if form != "utf8":
        warn_of_differences(source, listing, edition_of(listing))


def converted(source: Path, form: str, name: str, encoding: str | None) -> tuple[bytes, Listing]:
    """Returns the converted bytes, and their listing with every note and its rows in `source`."""
    report = Report(name)
    listing = _in_plain_spelling(loading.load(source, encoding)._replace(source=None), report)
    data = programs.serialise(listing, FORMS[form], report, keywords.parser())
    result = programs.parse(data, name)
    _note_lost_settings(listing, result, report)
    result = result._replace(form=FORMS[form], model=listing.model, origins=listing.origins)
    return data, result._replace(notes=[*listing.notes, *report.notes()])


def _in_plain_spelling(listing: Listing, report: Report) -> Listing:
    """Replaces curly quotes and full-width brackets with ASCII, since only n88py accepts them."""
    lines = {number: plain_spelling(text, RESERVED) for number, text in listing.lines.items()}
    if changed := [str(number) for number in lines if lines[number] != listing.lines[number]]:
        report.note(None, "marks have become plain ASCII in line {}", ", ".join(changed))
    return listing._replace(lines=lines)


def _note_lost_settings(before: Listing, after: Listing, report: Report) -> None:
    if before.model == "pc88" and after.model != "pc88":
        report.note(
            None, "was a PC-88 program; put {} in a comment, or use --machine pc88", "{8801}"
        )
    if before.graphic and not after.graphic:
        report.note(
            None, "has graphic characters that look like kanji; put {} in a comment", "{GRPH}"
        )
