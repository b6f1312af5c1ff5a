"""The command line."""

import sys
from pathlib import Path

import click

from n88py import BasicError, Machine
from n88py.commands.convert import convert
from n88py.commands.disk import disk
from n88py.frontends.headless import StreamHost
from n88py.frontends.prompt import converse
from n88py.frontends.reports import basic_error


@click.group()
def main() -> None:
    """N88-BASIC(86)."""


main.add_command(convert)
main.add_command(disk)


@main.command()
@click.argument("file", type=Path)
@click.option("--seconds", type=float)
@click.option("--screenshot")
@click.option("--machine", "model")
@click.option("--speed", default="auto")
def run(file: Path, seconds: float | None, screenshot: str, model: str, speed: str) -> None:
    machine = Machine(model, speed, host=StreamHost(sys.stdin.buffer, sys.stdout))
    try:
        machine.load(file)
    except BasicError as error:
        print(error.detail, file=sys.stderr)
        sys.exit(2)
    try:
        sys.exit(3 if machine.run(seconds) == "waiting" else 0)
    except BasicError as error:
        machine.pc.host.notify(basic_error(error))
        sys.exit(1)
    finally:
        if screenshot:
            machine.screenshot(screenshot)


@main.command()
def repl() -> None:
    converse(Machine(host=StreamHost(sys.stdin.buffer, sys.stdout)))


@main.command()
@click.argument("file", type=Path, required=False)
def window(file: Path | None) -> None:
    from n88py.frontends.window import open_window

    def make(host):  # type: ignore[no-untyped-def]
        machine = Machine(host=host, drives={9: Path(__file__).parent.parent / "programs"})
        if file:
            machine.load(file)
        return machine

    open_window(make, bool(file))
