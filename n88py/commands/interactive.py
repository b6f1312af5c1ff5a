"""The commands that lead to the Ok prompt: `n88py [FILE]`, `demo` and `repl`."""

from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

import click

from n88py import demos
from n88py.commands import launch
from n88py.commands.choosing import choose
from n88py.commands.options import PATH, Options, with_options
from n88py.commands.output import say
from n88py.frontends.shelf import Shelf, is_collection
from n88py.frontends.watch import Watch
from n88py.frontends.window import NoDisplay, open_window
from n88py.hardware.computer import Computer
from n88py.interpreter.frontend import Frontend
from n88py.interpreter.prompt import Prompt
from n88py.machine import Machine
from n88py.messages import reason, translate
from n88py.runtime.errors import BasicError, Quit
from n88py.storage import media


class _Session(NamedTuple):
    options: Options
    file: Path | None
    run_first: bool
    watch: bool = False
    demo: str = ""

    @property
    def is_scripted(self) -> bool:
        options = self.options
        makes_files = options.screenshot or options.record
        return bool(self.watch or options.keys or makes_files or options.seconds is not None)

    def start(self, host: Frontend) -> Machine:
        machine = launch.start(self.options, host, None if self.demo else self.file)
        if self.demo:
            machine.load_demo(self.demo)
        return machine


@click.command(hidden=True)
@click.argument("file", type=PATH, required=False)
@with_options
@click.option("--watch", is_flag=True, help="Run FILE again whenever it is saved.")
def window(options: Options, file: Path | None, watch: bool) -> None:
    """Open the window at the Ok prompt. With FILE, run it first, or list its programs."""
    if watch and not file:
        raise click.UsageError(translate("--watch needs a FILE."))
    _in_window(_Session(options, file, bool(file), watch))


@click.command()
@click.argument("name", default="menu")
@with_options
def demo(options: Options, name: str) -> None:
    """Run a bundled program, or the menu of them."""
    try:
        path = demos.find(name)
    except ValueError as error:
        raise click.UsageError(reason(error).for_user()) from None
    _in_window(_Session(options, path, run_first=True, demo=name))


@click.command()
@click.argument("file", type=PATH, required=False)
@with_options
def repl(options: Options, file: Path | None) -> None:
    """The Ok prompt in the terminal, or for piped lines. FILE is loaded, not run."""
    medium = media.of_file(file) if file else None
    show_disk = medium is not None and not medium.is_archive
    _in_terminal(_Session(options, file, run_first=show_disk))


def _in_window(session: _Session) -> None:
    options, file = session.options, session.file
    try:
        with open_window(options.machine, options.encoding) as host:
            picks = file is not None and is_collection(file)
            machine = launch.start(options, host, None) if picks else session.start(host)
            prompt = machine.prompt(session.run_first and not picks)
            host.is_scripted = session.is_scripted
            host.attach(machine, prompt, recalls_speed=options.speed is None)
            if file and picks:
                host.picker.show_collection(file)
            with launch.running(machine, host.pc, options), closing(host):
                _converse(session, machine, prompt, host.pc)
    except NoDisplay as error:
        notice = translate(
            "No display for a window ({}), so this runs in the terminal.", reason(error)
        )
        _in_terminal(session, notice)


def _in_terminal(session: _Session, notice: str = "") -> None:
    if not (session.file and launch.on_terminal() and is_collection(session.file)):
        _at_the_prompt(session, notice)
        return
    shelf = Shelf(session.file, session.options.encoding)
    while path := choose(shelf):
        try:
            chosen = _Session(session.options, path, run_first=True)
            _at_the_prompt(chosen, translate("SYSTEM goes back to the list."))
        except BasicError as error:
            say(error.detail, err=True)


def _at_the_prompt(session: _Session, notice: str) -> None:
    options = session.options
    with ExitStack() as stack:
        host: Frontend
        if launch.on_terminal():
            from n88py.frontends.terminal import open_terminal
            from n88py.frontends.terminal.line_reader import LineReader

            host = terminal = stack.enter_context(open_terminal())
            machine, reader = session.start(host), LineReader(terminal)
        else:
            host = launch.stream_host(options)
            machine, reader = session.start(host), None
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

        prompt = machine.prompt(session.run_first, reader.read if reader else None, before_ok)
        stack.enter_context(launch.running(machine, host.pc, options))
        _converse(session, machine, prompt, host.pc)
        if not mentioned:
            launch.mention_graphics(host.pc, options)


def _converse(session: _Session, machine: Machine, prompt: Prompt, pc: Computer) -> None:
    if session.watch and session.file:
        Watch(machine, prompt, pc.clock, session.file).look()
    if session.options.seconds is not None:
        pc.deadline = session.options.seconds
        pc.clock.at(session.options.seconds, lambda: pc.interrupt(Quit()))
    prompt.converse()
