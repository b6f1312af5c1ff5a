"""`n88py check`."""

import sys
from collections import Counter
from pathlib import Path

import click

from n88py.charset import printable
from n88py.commands.options import Paths, encoding_option
from n88py.commands.output import say
from n88py.interpreter import checking
from n88py.interpreter.checking import Finding
from n88py.interpreter.checking.strictness import edition_of
from n88py.messages import Message, about, counted, joined, listed, translate
from n88py.runtime.errors import BasicError
from n88py.storage.files import catalogue, loading
from n88py.storage.files.catalogue import Found
from n88py.storage.files.drives.recent import RecentArchives
from n88py.storage.formats.listing import Listing
from n88py.storage.formats.tokens.dialects import DIALECTS, Dialect

_MOST_WARNINGS = 20


@click.command()
@click.argument("paths", metavar="PATH...", cls=Paths, required=True)
@click.option(
    "--strict", is_flag=True, help="Report what the real machine would refuse or treat otherwise."
)
@click.option(
    "--edition",
    type=click.Choice(sorted(DIALECTS), case_sensitive=False),
    help="Implies --strict. By default the program decides, or else it is pc98, for MS-DOS.",
)
@encoding_option
def check(paths: tuple[Path, ...], strict: bool, edition: str | None, encoding: str | None) -> None:
    """Report syntax errors, missing jump targets and likely slips.

    A folder, an archive or a disk image stands for all the programs in it. The exit status is 1 if
    there are faults, and 2 if a file cannot be loaded.
    """
    totals: Counter[str] = Counter()
    archives = RecentArchives()
    for found in catalogue.find_all(paths):
        totals["programs"] += 1
        if not (listing := _load(found, encoding, archives)):
            totals["unloaded"] += 1
            continue
        real = DIALECTS[edition] if edition else edition_of(listing) if strict else None
        findings = checking.check(listing, real)
        for finding in findings:
            click.echo(_describe(found.path, listing, finding, "note: " * finding.is_note))
        faults = sum(not finding.is_note for finding in findings)
        totals.update(faults=faults, faulty=bool(faults), notes=len(findings) - faults)
    say(_summary(totals))
    sys.exit(2 if totals["unloaded"] else int(totals["faults"] > 0))


def _summary(totals: Counter[str]) -> Message:
    programs = counted(totals["programs"], "{:,} program", "{:,} programs")
    faults = counted(totals["faults"], "{:,} fault", "{:,} faults")
    if totals["programs"] > 1 and totals["faulty"]:
        faults = Message("{} in {:,} of them", faults, totals["faulty"])
    found = about(programs, listed(faults, counted(totals["notes"], "{:,} note", "{:,} notes")))
    unloaded = totals["unloaded"]
    return joined(found, Message("{:,} could not be loaded", unloaded) if unloaded else None)


def warn_of_differences(name: object, listing: Listing, edition: Dialect) -> None:
    """Prints what `check --strict` finds as warnings, for a program going to a real machine."""
    findings = checking.differences(listing, edition)
    for finding in findings[:_MOST_WARNINGS]:
        click.echo(_describe(name, listing, finding, "warning: "), err=True)
    if more := findings[_MOST_WARNINGS:]:
        command = f"n88py check --edition {edition.name}"
        say(Message("{}: and {} more, which `{}` lists", name, len(more), command), err=True)


def _load(found: Found, encoding: str | None, archives: RecentArchives) -> Listing | None:
    try:
        if found.problem:
            raise found.problem
        listing = loading.load(found.path, encoding, archives)
    except BasicError as error:
        say(error.detail, err=True)
        return None
    for note in listing.notes:
        say(note, err=True)
    return listing


def _describe(name: object, listing: Listing, finding: Finding, kind: str) -> str:
    line, column, message, _ = finding
    row = listing.origins.get(line, line)
    return printable(f"{name}:{row}:{column}: {kind}") + translate("{} (line {})", message, line)
