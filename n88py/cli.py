"""The command line. Only the command that is asked for is imported, to start quickly."""

import errno
import gc
import importlib
import io
import os
import sys
from typing import IO, Any

import click

from n88py import __version__
from n88py.charset import printable
from n88py.messages import about, localised, reason, translate, wants_japanese
from n88py.messages.wrapping import columns
from n88py.runtime.errors import BasicError

_GC_THRESHOLDS = 50_000, 2, 2
"""Garbage is seldom collected, as compiling makes many objects that last, and few cycles."""
_BUFFER = 1 << 16
_DEFAULT = "window"
_COMMANDS = {
    _DEFAULT: "interactive:window",
    "demo": "interactive:demo",
    "run": "run:run",
    "repl": "interactive:repl",
    "survey": "survey:survey",
    "check": "check:check",
    "convert": "convert:convert",
    "picture": "picture:picture",
    "disk": "disk:disk",
    "share": "share:share",
    "restore": "restore:restore",
    "help": "help:help_",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        module, _, name = _COMMANDS[cmd_name].partition(":")
        command: click.Command = getattr(importlib.import_module(f"n88py.commands.{module}"), name)
        if not gc.isenabled():
            gc.freeze()
            gc.set_threshold(*_GC_THRESHOLDS)
            gc.enable()
        return _in_users_language(command)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[0] in (*_COMMANDS, *ctx.help_option_names, "--version"):
            return super().parse_args(ctx, args)
        if len(args) > 1 and args[0].isalpha() and not args[1].startswith("-"):
            ctx.fail(translate("No such command {!r}.", args[0]))
        return super().parse_args(ctx, [_DEFAULT, *args])

    def format_usage(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        formatter.write_usage(ctx.command_path, "[OPTIONS] [FILE]")
        indent = " " * (columns(translate("Usage:")) + 1)
        formatter.write_usage(ctx.command_path, "COMMAND [ARGS]...", prefix=indent)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        self.format_commands(ctx, formatter)
        options = [*self.get_command(ctx, _DEFAULT).params, *self.get_params(ctx)]
        with formatter.section(translate("Options")):
            records = (o.get_help_record(ctx) for o in options if isinstance(o, click.Option))
            formatter.write_dl(list(filter(None, records)))

    def invoke(self, ctx: click.Context) -> None:
        """Turns every failure into one line. Click would give some of them statuses of its own."""
        try:
            try:
                super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except click.UsageError as error:
            if error.ctx and error.ctx.info_name == _DEFAULT:
                error.ctx = ctx
            lines = error.format_message().split("\n")
            if (safe := list(map(printable, lines))) != lines:  # Click quotes arguments raw.
                raise click.UsageError("\n".join(safe), error.ctx) from None
            raise
        except (click.ClickException, click.exceptions.Exit):
            raise
        except KeyboardInterrupt:
            sys.exit(130)
        except BasicError as error:
            _fail(error.detail, 2)
        except OSError as error:
            from n88py.frontends.signals import discard_output

            discard_output()
            if not isinstance(error, BrokenPipeError):
                _fail(about(error.filename or "n88py", reason(error)), 2)
        except Exception as error:
            from n88py.interpreter.reports import internal_fault

            _fail(internal_fault(error), 70)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="n88py %(version)s")
def n88py() -> None:
    """NEC's N88-BASIC(86) and the PC-98's screen.

    With no command, opens the window at the Ok prompt, and runs FILE first if one is given. To see
    what it can do, try: n88py demo
    """


def main() -> None:
    sys.stdin = _reopened(sys.stdin, "r")
    sys.stdout = _reopened(sys.stdout, "w")
    sys.stderr = _reopened(sys.stderr, "w", by_line=True)
    try:
        # Not every * is in a file's name.
        _in_users_language(n88py)(prog_name="n88py", windows_expand_args=False)
    finally:
        gc.freeze()  # The system frees the memory faster than a last collection would.


def _in_users_language(command: click.Command) -> click.Command:
    if not wants_japanese():
        return command
    from n88py.commands import japanese

    japanese.translate_click()
    return japanese.translated(command)


def _reopened(stream: IO[str] | None, mode: str, by_line: bool = False) -> IO[str]:
    """Reopens a stream, which may be missing, as buffered UTF-8 whatever the environment says."""
    descriptor = stream.fileno() if stream else os.open(os.devnull, os.O_RDWR)
    raw: Any = open(descriptor, f"{mode}b", 0, closefd=False)  # noqa: SIM115
    if sys.platform == "win32" and isinstance(raw, io.FileIO):  # A console has another class.
        raw = _Redirected(descriptor, mode, closefd=False)
    buffer = io.BufferedReader(raw, _BUFFER) if mode == "r" else io.BufferedWriter(raw, _BUFFER)
    return io.TextIOWrapper(buffer, "utf-8", "replace", line_buffering=by_line)


class _Redirected(io.FileIO):
    """A file, a pipe or NUL on Windows, made to behave as it does elsewhere."""

    def isatty(self) -> bool:
        return False

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL:
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from None
            raise


def _fail(message: str, status: int) -> None:
    click.echo(localised(message), err=True)
    sys.exit(status)
