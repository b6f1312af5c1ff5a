"""`n88py survey`."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Generator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

import click

from n88py.charset import printable
from n88py.commands import gallery
from n88py.commands.options import PATH, Paths, encoding_option, machine_option, output_file
from n88py.commands.output import command_changes, say
from n88py.frontends import trial
from n88py.frontends.trial import Trial, Verdict
from n88py.messages import Message, counted, localised
from n88py.runtime.errors import Error
from n88py.storage import media
from n88py.storage.errors import fault, os_errors
from n88py.storage.files import catalogue
from n88py.storage.files.catalogue import Found

_MOST_WORKERS = 61  # Windows allows no more.
_COLOURS = dict(zip(Verdict, ("green", "cyan", "yellow", "red"), strict=True))


@click.command()
@click.argument("paths", metavar="PATH...", cls=Paths, required=True)
@click.option(
    "--html",
    metavar="F.html",
    type=PATH,
    callback=output_file(".html", ".htm"),
    help="Make a gallery with the last screen of each program.",
)
@click.option(
    "--seconds",
    metavar="N",
    type=click.IntRange(1, 3600),
    default=trial.SECONDS,
    show_default=True,
    help="Of machine time, for each program.",
)
@machine_option
@encoding_option
def survey(
    paths: tuple[Path, ...],
    html: Path | None,
    seconds: int,
    machine: str | None,
    encoding: str | None,
) -> None:
    """Run every program in folders, archives and disk images, and say how each fares.

    Each runs briefly with no keys, and whatever it writes is thrown away. It runs, waits for a key,
    needs something that is not there, or fails.
    """
    for path in paths:
        with os_errors(path):
            media.split(path)[0].stat()
    found = catalogue.find_all(paths)
    try_out = partial(
        trial.try_out, seconds=seconds, model=machine, encoding=encoding, with_picture=bool(html)
    )
    results: list[tuple[Path, Trial]] = []
    bar = click.progressbar(found, show_pos=True, file=sys.stderr, hidden=not sys.stderr.isatty())
    try:
        with bar, closing(_in_parallel(partial(_try, try_out), found)) as trials:
            results.extend((each.path, next(trials)) for each in bar)
        if html:
            command_changes().write(html, gallery.page(results, paths).encode())
    except BrokenExecutor:
        cause = Message("a process was killed while it ran this or a later program")
        raise fault(Error.DISK_IO, found[len(results)].path, cause) from None
    finally:  # What was found before Ctrl+C is still worth having.
        _report(results)


def _report(results: list[tuple[Path, Trial]]) -> None:
    for path, result in results:
        verdict = click.style(result.verdict.ljust(5), _COLOURS[result.verdict])
        click.echo(f"{verdict}  {printable(f'{path}  {localised(result.detail)}'.rstrip())}")
    counts = Counter(result.verdict for _, result in results)
    totals = ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict)
    say(Message("{}: {}", counted(len(results), "{:,} program", "{:,} programs"), totals))


def _try(try_out: Callable[[Path], Trial], found: Found) -> Trial:
    return trial.unloaded(found.path, found.problem) if found.problem else try_out(found.path)


def _in_parallel(job: Callable[[Found], Trial], found: list[Found]) -> Generator[Trial, None, None]:
    workers = min(os.cpu_count() or 1, len(found), _MOST_WORKERS)
    with ProcessPoolExecutor(workers, initializer=trial.follow_parent) as pool:
        yield from pool.map(job, found)
