"""`n88py share`."""

from collections.abc import Iterator
from pathlib import Path

import click

from n88py import charset, keywords
from n88py.commands.options import PATH, encoding_option, machine_option, speed_option
from n88py.commands.output import command_changes, say
from n88py.frontends.web import page, poster, runtime
from n88py.hardware.keyboard import KEYS
from n88py.hardware.pace import Speed
from n88py.interpreter.checking.needs import file_names
from n88py.messages import Message, in_english, translate
from n88py.runtime.errors import BasicError, Error
from n88py.runtime.program import Program
from n88py.storage.backup.journal import quoted
from n88py.storage.errors import os_errors
from n88py.storage.files import loading
from n88py.storage.files.drives import mounting
from n88py.storage.files.drives.recent import RecentArchives
from n88py.storage.media import names
from n88py.syntax import tree

_MOST_MB = 64
_MOST_KEYS = 9
_MACHINE_CODE = ("CALL", "USR")
_MUSIC = ("PLAY", "CMD PLAY", "VOICE", "CMD VOICE")


def _pad_keys(context: click.Context, option: click.Parameter, lists: tuple[str, ...]) -> list[str]:
    """A comma parts the names, so the comma's own key is called COMMA."""
    names = [name for each in lists for name in each.upper().replace(",", " ").split()]
    keys = ["," if name == "COMMA" else name for name in names]
    if unknown := [key for key in keys if key not in KEYS]:
        raise click.BadParameter(
            translate(
                "The PC-98 has no key {}. "
                "Keys are named like Z, 1, SHIFT, F1, and K5 for the keypad's 5.",
                unknown[0],
            )
        )
    if len(set(keys)) > _MOST_KEYS:
        raise click.BadParameter(
            translate("A phone has room for at most {} more keys.", _MOST_KEYS)
        )
    return keys


@click.command()
@click.argument("paths", metavar="[FILE] PAGE.html", type=PATH, nargs=-1, required=True)
@click.option(
    "--with",
    "others",
    metavar="PATH",
    type=PATH,
    multiple=True,
    help="Put a file, or all those of a folder, on the page's drive. May be repeated.",
)
@click.option(
    "--pad",
    metavar="KEYS",
    multiple=True,
    callback=_pad_keys,
    help="Add keys to the pad of a phone, as in --pad Z,X,SHIFT.",
)
@click.option("--offline", is_flag=True, help="Put Python inside too. It needs npm and pip once.")
@machine_option
@speed_option
@encoding_option
def share(
    paths: tuple[Path, ...],
    others: tuple[Path, ...],
    pad: list[str],
    offline: bool,
    machine: str | None,
    speed: Speed | None,
    encoding: str | None,
) -> None:
    """Write one web page that plays a program. With no FILE it is the Ok prompt, with the demos."""
    *sources, target = paths
    if len(sources) > 1 or target.suffix.lower() not in (".html", ".htm"):
        raise click.UsageError(
            translate("Name at most one program, and then a page that ends in .html.")
        )
    source = loading.program_path(sources[0]) if sources else None
    files = _gathered(source, others, target)
    program = charset.file_name(source.name) if source else ""
    shown, remarks = None, []
    if source:
        statements = _statements(source, encoding)
        used = _keywords_in(statements)
        remarks = [*_lacks(source, used), *_missing_files(source, statements, files)]
        # A picture of machine code at work would promise what the page cannot do.
        runs = used.isdisjoint(_MACHINE_CODE)
        with in_english():
            picture = poster.screen(files, program, machine, encoding) if runs else b""
        shown = poster.Poster(*poster.words(source, encoding), picture)
    inside = runtime.files(lambda line: click.echo(line, err=True)) if offline else None
    settings = {"machine": machine, "speed": speed, "encoding": encoding}
    data = page.page(files, settings | {"program": program}, inside, shown, pad).encode()
    command_changes().write(target, data)
    for name, contents in files.items():
        click.echo(translate("Included {} ({:,} bytes)", name, len(contents)))
    written = target, len(data) / 1e6
    if offline:
        say(Message("Wrote {} ({:.1f} MB). It needs no network.", *written))
    else:
        say(
            Message(
                "Wrote {} ({:.1f} MB). It fetches Python from Pyodide's CDN when it is opened.",
                *written,
            )
        )
    for remark in remarks:
        click.echo(remark, err=True)


def _gathered(source: Path | None, others: tuple[Path, ...], target: Path) -> dict[str, bytes]:
    """Returns the files for the page's drive, under the names that the program uses for them."""
    top = (source.parent if source else Path()).resolve()
    files = {charset.file_name(source.name): mounting.read(source)} if source else {}
    size = 0
    for other in others:
        home = top if other.resolve().is_relative_to(top) else other.resolve().parent
        with os_errors(other):
            members = _visible_files(other) if other.is_dir() else [other]
        for path in (path for path in members if path.resolve() != target.resolve()):
            parts = (other.resolve() / path.relative_to(other)).relative_to(home).parts
            name = "/".join(map(charset.file_name, parts))
            data = mounting.read(path)
            if files.setdefault(name, data) != data:
                raise BasicError(Error.FILE_ALREADY_EXISTS, "two files would be {}", name)
            if (size := size + len(data)) > _MOST_MB << 20:
                cause = Message("a page's files are larger than the limit of {} MB", _MOST_MB)
                raise BasicError(Error.OUT_OF_MEMORY, cause)
    return files


def _visible_files(folder: Path) -> list[Path]:
    """Leaves out hidden files and links, which the user may not mean to publish."""
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not path.is_symlink()
        if not any(part.startswith(".") for part in path.relative_to(folder).parts)
    ]


def _statements(source: Path, encoding: str | None) -> list[tree.Statement]:
    program = Program(keywords.parser(), loading.load(source, encoding).lines)
    return [statement for _, statement in program.walk()]


def _keywords_in(statements: list[tree.Statement]) -> set[str]:
    nodes = (node for each in statements for node in tree.walk([each, *each.arguments]))
    return {node.name for node in nodes if isinstance(node, tree.Call | tree.Statement)}


def _lacks(source: Path, used: set[str]) -> Iterator[str]:
    if not used.isdisjoint(_MACHINE_CODE):
        yield translate(
            "{} has machine code, which a browser cannot run: that will be Feature not available.",
            source.name,
        )
    if not used.isdisjoint(_MUSIC):
        yield translate("{} has music: in a browser, FM voices are plain tones.", source.name)


def _missing_files(
    source: Path, statements: list[tree.Statement], files: dict[str, bytes]
) -> Iterator[str]:
    opened = {name.value: None for statement in statements for name in file_names(statement)}
    included = {name.casefold() for name in files}
    archives = RecentArchives()
    for path in dict.fromkeys(filter(None, (_beside(source, name, archives) for name in opened))):
        if path.relative_to(source.parent).as_posix().casefold() not in included:
            yield translate("A file that it uses is not included: add --with {}", quoted(str(path)))


def _beside(source: Path, name: bytes, archives: RecentArchives) -> Path | None:
    """Returns the file that a name in the program refers to, if that file exists."""
    parts = [charset.decode(part) for part in names.parts(name.strip().removeprefix(b"1:")) if part]
    try:
        found = mounting.resolve(source.parent, recent=archives).opened().follow(tuple(parts))
    except BasicError:
        return None
    return found.path if found.file else None
