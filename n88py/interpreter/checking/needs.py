"""What a program asks of hardware that we lack, where its constants show that before it runs."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from n88py.hardware import ports
from n88py.hardware.computer import Computer
from n88py.keywords.routines import check_processor
from n88py.runtime.errors import BasicError, Error
from n88py.runtime.reading import read_float
from n88py.storage.files.open_files import device_of
from n88py.syntax import tree

_NAMES_AT = {
    **dict.fromkeys(
        ["OPEN", "KILL", "LOAD", "SAVE", "RUN", "MERGE", "BLOAD", "BSAVE", "SET"], slice(0, 1)
    ),
    **dict.fromkeys(["CHDIR", "MKDIR", "RMDIR", "NAME"], slice(0, 2)),
    "CHAIN": slice(1, 2),
}


def constant(node: tree.Node | None) -> int | None:
    """As a word without a sign."""
    with suppress(BasicError):
        if isinstance(node, tree.Number):
            return round(read_float(node.text.encode())) & 0xFFFF
    return None


def file_names(statement: tree.Statement) -> list[tree.String]:
    """Those that are constants."""
    arguments = statement.arguments[_NAMES_AT.get(statement.name, slice(0))]
    return [node for node in arguments if isinstance(node, tree.String)]


def lacks(pc: Computer, statement: tree.Statement) -> Iterator[BasicError]:
    """Each use is tried on `pc`, which must be of no other use."""
    for node in (statement, *tree.walk(statement.arguments)):
        match node:
            case tree.Call("INP", (port,)) | tree.Statement("WAIT", (port, *_)):
                if (number := constant(port)) is not None:
                    yield from _tried(node, [partial(ports.read_port, pc, number)])
            case tree.Call("USR") | tree.Statement("CALL") if pc.model.segments:
                yield from _tried(node, [partial(check_processor, pc)])
            case tree.Statement("OUT", (port, value)) if (number := constant(port)) is not None:
                values = range(256) if (known := constant(value)) is None else [known & 0xFF]
                write = partial(ports.write_port, pc, number)
                yield from _tried(node, [partial(write, value) for value in values])
    for name in file_names(statement):
        yield from _tried(name, [partial(device_of, name.value)])


def _tried(node: tree.Node, ways: list[Callable[[], object]]) -> list[BasicError]:
    """The refusal, if every way meets one."""
    refusals = []
    for way in ways:
        try:
            way()
            return []
        except BasicError as error:
            error.offset = node.offset
            refusals.append(error)
    return [error for error in refusals[:1] if error.number == Error.FEATURE_NOT_AVAILABLE]
