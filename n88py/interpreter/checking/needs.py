"""Finds where a program asks for hardware that n88py lacks, as far as its constants show."""

from collections.abc import Callable, Iterator
from functools import partial

from n88py import keywords
from n88py.compiler.pacing.statements import constant
from n88py.hardware import ports
from n88py.hardware.computer import Computer
from n88py.keywords.routines import check_processor
from n88py.runtime.errors import BasicError, Error
from n88py.storage.files.mounts import device_of
from n88py.syntax import tree


def unsigned(node: tree.Node | None) -> int | None:
    """Returns the value of a literal number as 16 bits without a sign."""
    return None if (value := constant(node)) is None else round(value) & 0xFFFF


def file_names(statement: tree.Statement) -> list[tree.String]:
    """Returns the names of files and folders that the statement gives as constants."""
    paths, arguments = keywords.find(statement.name).paths, enumerate(statement.arguments)
    return [node for at, node in arguments if at in paths and isinstance(node, tree.String)]


def missing_features(pc: Computer, statement: tree.Statement) -> Iterator[BasicError]:
    """Tries each use of hardware on `pc`, which must be a spare machine, and yields the errors."""
    for node in (statement, *tree.walk(statement.arguments)):
        match node:
            case tree.Call("INP", (port,)) | tree.Statement("WAIT", (port, *_)):
                if (number := unsigned(port)) is not None:
                    yield from _tried(node, [partial(ports.read_port, pc, number)])
            case tree.Call("USR") | tree.Statement("CALL") if pc.model.segments:
                yield from _tried(node, [partial(check_processor, pc)])
            case tree.Statement("OUT", (port, value)) if (number := unsigned(port)) is not None:
                values = range(256) if (known := unsigned(value)) is None else [known & 0xFF]
                write = partial(ports.write_port, pc, number)
                yield from _tried(node, [partial(write, value) for value in values])
    for name in file_names(statement):
        yield from _tried(name, [partial(device_of, name.value)])


def _tried(node: tree.Node, ways: list[Callable[[], object]]) -> list[BasicError]:
    """Returns the error for a missing feature, if every one of the ways fails."""
    refusals = []
    for way in ways:
        try:
            way()
            return []
        except BasicError as error:
            error.offset = node.offset
            refusals.append(error)
    return [error for error in refusals[:1] if error.number == Error.FEATURE_NOT_AVAILABLE]
