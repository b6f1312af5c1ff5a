"""The options of every command that runs a program."""

import functools
import os
import sys
from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from n88py.commands.output import say
from n88py.hardware.models import MODELS
from n88py.hardware.pace import SPEEDS, Speed, checked_speed
from n88py.messages import Message, about, either, reason, translate
from n88py.runtime.errors import BasicError
from n88py.storage import encodings, os_files, state_files
from n88py.storage.backup.drafts import Draft
from n88py.storage.errors import os_errors

if TYPE_CHECKING:
    from n88py.frontends.key_script import KeyScript

_LAST_DRIVE = 26
_MOST_SECONDS = 1e9
_LONGEST_SCRIPT = 1 << 20
_CLOCK_FORMS = [f"%Y-%m-%d{time}" for time in ("", " %H:%M", "T%H:%M", " %H:%M:%S", "T%H:%M:%S")]

_Callback = Callable[[click.Context, click.Parameter, Any], Any]


class _Path(click.Path):
    """A path whose ~, variables and wildcards are expanded on Windows, as other shells do."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if isinstance(value, str):
            value, *others = _expanded(value)
            if others:
                self.fail(translate("{} is one of several files that match.", value), param, ctx)
        return super().convert(value, param, ctx)


PATH = _Path(path_type=Path, readable=False)
"""Click does not check the file, because the storage code gives better messages."""


class Paths(click.Argument):
    def __init__(self, names: Sequence[str], **settings: Any) -> None:
        super().__init__(names, type=PATH, nargs=-1, **settings)

    def type_cast_value(self, ctx: click.Context, value: Any) -> Any:
        if isinstance(value, tuple | list):
            value = [path for pattern in value for path in _expanded(pattern)]
        return super().type_cast_value(ctx, value)


def _expanded(pattern: str) -> list[str]:
    if sys.platform != "win32" or os.path.lexists(pattern):
        return [pattern]
    from glob import glob

    pattern = os.path.expanduser(os.path.expandvars(pattern))  # noqa: PTH111
    return sorted(glob(pattern, recursive=True)) or [pattern]  # noqa: PTH207


class Options(NamedTuple):
    machine: str | None
    speed: Speed | None
    drives: dict[int, Path]
    seconds: float | None
    screenshot: Path | None
    save_state: Path | None
    record: tuple[Path, ...]
    keys: "KeyScript | None"
    clock: datetime | None
    encoding: str | None

    @property
    def records_gif(self) -> bool:
        return any(path.suffix.lower() == ".gif" for path in self.record)


def with_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command these options, as its first argument."""

    @functools.wraps(command)
    def gather(**values: Any) -> None:
        command(Options(*(values.pop(name) for name in Options._fields)), **values)

    return functools.reduce(lambda inner, option: option(inner), reversed(_OPTIONS), gather)


def output_file(*suffixes: str) -> _Callback:
    return _checked(functools.partial(_output, suffixes))


def _checked(read: Callable[[Any], object]) -> _Callback:
    def callback(_context: click.Context, _parameter: click.Parameter, value: Any) -> object:
        try:
            return None if value is None else read(value)
        except ValueError as error:
            raise click.BadParameter(reason(error).for_user()) from None
        except BasicError as error:
            raise click.BadParameter(error.detail.for_user()) from None

    return callback


def _drives(values: tuple[str, ...]) -> dict[int, Path]:
    drives = {}
    for value in values:
        number, _, path = value.partition("=")
        if not (path and number.isdecimal() and 1 <= int(number) <= _LAST_DRIVE):
            raise ValueError(Message("{!r} is not N=PATH, with N from 1 to {}", value, _LAST_DRIVE))
        drives[int(number)] = Path(os.path.expanduser(path))  # noqa: PTH111 (Path's may raise)
    return drives


def _seconds(seconds: float) -> float:
    if not 0 <= seconds <= _MOST_SECONDS:
        raise ValueError(Message("it must be from 0 to {:,.0f}", _MOST_SECONDS))
    return seconds


def _output(suffixes: tuple[str, ...], path: Path) -> Path:
    """Refuses a path that could not be written after the run, or that may be a listing's."""
    if path.suffix.lower() not in suffixes:
        raise ValueError(Message("the name must end in {}", either(*suffixes)))
    return _writable(path)


def _state_file(path: Path) -> Path:
    """A state may have any name, but it replaces no other kind of file."""
    if os.path.lexists(path) and not state_files.is_state(path):
        raise ValueError(Message("another kind of file has that name"))
    return _writable(path)


def _writable(path: Path) -> Path:
    with os_errors(path):
        os_files.check_replaceable(path)
        Draft(path).discard()
    return path


def _recordings(paths: tuple[Path, ...]) -> tuple[Path, ...]:
    return tuple(_output((".gif", ".wav"), path) for path in dict.fromkeys(paths))


def _key_script(source: str) -> "KeyScript":
    from n88py.frontends.key_script import KeyScript

    if source.startswith("@"):
        data = os_files.read(Path(source[1:]), _LONGEST_SCRIPT)
        decoded = encodings.decode(data, click.get_current_context().params.get("encoding"))
        if decoded.doubt:
            say(about(source[1:], decoded.doubt), err=True)
        source = decoded.text
    return KeyScript(source)


encoding_option = click.option(
    "--encoding",
    metavar="|".join(encodings.ENCODINGS),
    is_eager=True,
    callback=_checked(encodings.named),
    help="For text that could be read in two ways.",
)
machine_option = click.option(
    "--machine",
    type=click.Choice(list(MODELS), case_sensitive=False),
    help="By default the program decides, or else it is pc98.",
)
speed_option = click.option(
    "--speed",
    metavar="|".join([*SPEEDS, "N"]),
    callback=_checked(checked_speed),
    help="auto, the default, runs games at their old pace and all else flat out. "
    "A number, such as 4 or 0.5, makes that pace so many times as fast.",
)
_OPTIONS = [
    machine_option,
    speed_option,
    click.option(
        "--drive",
        "drives",
        metavar="N=PATH",
        multiple=True,
        callback=_checked(_drives),
        help="Mount a folder, an image or an archive. May be repeated.",
    ),
    click.option(
        "--seconds",
        metavar="N",
        type=float,
        callback=_checked(_seconds),
        help="Stop after N seconds of machine time.",
    ),
    click.option(
        "--screenshot",
        metavar="F.png",
        type=PATH,
        callback=output_file(".png"),
        help="Save the 640x400 picture at the end.",
    ),
    click.option(
        "--save-state",
        metavar=f"F{state_files.SUFFIX}",
        type=PATH,
        callback=_checked(_state_file),
        help="Save the whole machine at the end, to go on from there later.",
    ),
    click.option(
        "--record",
        metavar="F.gif|F.wav",
        type=PATH,
        multiple=True,
        callback=_checked(_recordings),
        help="Record an animation, or the sound. May be repeated.",
    ),
    click.option(
        "--keys",
        metavar="SCRIPT|@FILE",
        callback=_checked(_key_script),
        help="Press keys, such as 'yes{RETURN}{2s}{LEFT 0.5s}': type, tap, wait, hold.",
    ),
    click.option(
        "--clock",
        metavar="'YYYY-MM-DD [HH:MM:SS]'",
        type=click.DateTime(_CLOCK_FORMS),
        help="The date and time at power-on.",
    ),
    encoding_option,
]
