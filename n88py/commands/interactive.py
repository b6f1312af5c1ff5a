"""The commands that lead to the Ok prompt: `n88py [FILE]`, `demo` and `repl`."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import click

from n88py import demos
from n88py.commands import launch
from n88py.commands.choosing import choose
from n88py.commands.options import PATH, Options, with_options
from n88py.frontends.shelf import Shelf, is_collection
from n88py.frontends.watch import Watch
from n88py.frontends.window import NoDisplay, open_window
from n88py.hardware.computer import Computer
from n88py.interpreter.frontend import Frontend
from n88py.interpreter.prompt import Prompt
from n88py.machine import Machine
from n88py.runtime.errors import BasicError, Quit
from n88py.storage import media

Starter = Callable[[Frontend, Path | None], Machine]


@click.command(hidden=True)
@click.argument("file", type=PATH, required=False)
@with_options
@click.option("--watch", is_flag=True, help="Run FILE again whenever it is saved.")
def window(options: Options, file: Path | None, watch: bool) -> None:
    """Open the window at the Ok prompt. With FILE, run it first, or list its programs."""
    if watch and not file:
        raise click.UsageError("--watch needs a FILE.")

    _in_window(partial(launch.start, options), options, file, watch)


@click.command()
@click.argument("name", default="menu")
@with_options
def demo(options: Options, name: str) -> None:
    """Run a bundled program, or the menu of them."""
    try:
        path = demos.find(name)
    except ValueError as error:
        raise click.UsageError(str(error)) from None

    def start(host: Frontend, _file: Path | None) -> Machine:
        machine = launch.start(options, host, None)
        machine.load_demo(name)
        return machine

    _in_window(start, options, path)


@click.command()
@click.argument("file", type=PATH, required=False)
@with_options
def repl(options: Options, file: Path | None) -> None:
    """The Ok prompt in the terminal, or for piped lines. FILE is loaded, not run."""
    medium = media.of_file(file) if file else None
    show_disk = medium is not None and not medium.is_archive
    _in_terminal(partial(launch.start, options), options, file, run_first=show_disk)


def _in_window(start: Starter, options: Options, file: Path | None, watch: bool = False) -> None:
    watched = file if watch else None
    try:
        with open_window() as host:
            picks = file is not None and is_collection(file)
            machine = start(host, None if picks else file)
            prompt = machine.prompt(run_first=bool(file) and not picks)
            host.attach(machine, prompt, recalls_speed=options.speed is None)
            host.browser.model, host.browser.encoding = options.machine, options.encoding
            if file and picks:
                host.browser.browse(file)
            with launch.running(machine, host.pc, options):
                _converse(machine, prompt, host.pc, options, watched)
    except NoDisplay as reason:
        notice = f"No display for a window ({reason}), so this runs in the terminal."
        _in_terminal(start, options, file, bool(file), watched, notice)


def _in_terminal(
    start: Starter,
    options: Options,
    file: Path | None,
    run_first: bool,
    watched: Path | None = None,
    notice: str = "",
) -> None:
    if not (file and launch.on_terminal() and is_collection(file)):
        _at_the_prompt(lambda host: start(host, file), options, run_first, watched, notice)
        return
    shelf = Shelf(file, options.encoding)
    while path := choose(shelf):
        try:
            _at_the_prompt(
                lambda host: start(host, path), options, True, None, "SYSTEM goes back to the list."
            )
        except BasicError as error:
            click.echo(error.detail, err=True)


def _at_the_prompt(
    start: Callable[[Frontend], Machine],
    options: Options,
    run_first: bool,
    watched: Path | None,
    notice: str,
) -> None:
    with ExitStack() as stack:
        host: Frontend
        if launch.on_terminal():
            from n88py.frontends.terminal import open_terminal
            from n88py.frontends.terminal.line_reader import LineReader

            host = terminal = stack.enter_context(open_terminal())
            machine, reader = start(host), LineReader(terminal)
        else:
            host = launch.stream_host(options)
            machine, reader = start(host), None
        if notice:
            host.notify(notice)
        mentioned = False

        def before_ok() -> None:
            nonlocal mentioned
            if reader:
                reader.make_room()
            if not mentioned:
                mentioned = host.pc.graphics.used
                launch.mention_graphics(host.pc, options)

        prompt = machine.prompt(run_first, reader.read if reader else None, before_ok)
        stack.enter_context(launch.running(machine, host.pc, options))
        _converse(machine, prompt, host.pc, options, watched)
        if not mentioned:
            launch.mention_graphics(host.pc, options)


def _converse(
    machine: Machine, prompt: Prompt, pc: Computer, options: Options, watched: Path | None
) -> None:
    if watched:
        Watch(machine, prompt, pc.clock, watched).look()
    if options.seconds is not None:
        pc.has_deadline = True
        pc.clock.at(options.seconds, lambda: pc.interrupt(Quit()))
    prompt.converse()
