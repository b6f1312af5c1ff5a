"""These tests on a single statement help to classify the loop that it is in."""

from n88py.compiler.control_flow import Block, ControlFlow
from n88py.compiler.declarations import Effect
from n88py.runtime import structure
from n88py.runtime.code_address import CodeAddress
from n88py.runtime.errors import BasicError
from n88py.runtime.reading import read_float
from n88py.syntax import tree

ERASING = Effect.ERASES | Effect.SWITCHES
_QUIT_KEYS = b"\x1bQq"


def jumps_back(block: Block) -> list[CodeAddress]:
    ways = (step.next for step in block.exits if not step.enters_subroutine)
    return [way for way in ways if way is not None and way <= block.address]


def is_delay(flow: ControlFlow, block: Block) -> bool:
    """Says whether the statement is the NEXT of an empty FOR loop."""
    if not (Effect.JUMPS in block.effects and block.writes):
        return False
    bodies = (structure.past_comments(flow.program, body) for body in jumps_back(block))
    return block.address in bodies


def is_test(block: Block) -> bool:
    return Effect.BRANCHES in block.effects and not block.writes


def is_quit_test(block: Block) -> bool:
    """Says whether the statement is a condition that names ESC or Q, and no other key."""
    keys: list[float | None] = []
    for node in tree.walk(block.statement.arguments):
        match node:
            case tree.String(value):
                keys += value or [None]
            case tree.Call("CHR$", (code,)) | tree.Binary(_, tree.Call("ASC"), code):
                keys.append(constant(code))
    named = set(keys) - {0}  # ASC(K$+CHR$(0)) is safe for an empty string.
    return is_test(block) and bool(named) and named <= set(_QUIT_KEYS)


def calls_function(block: Block) -> bool:
    return any(isinstance(node, tree.Call) for node in tree.walk(block.statement.arguments))


def calculates(block: Block) -> bool:
    """Says whether the statement does more arithmetic than counting or drawing a random number."""
    if Effect.UNPREDICTABLE in block.effects or not (block.writes or is_test(block)):
        return False
    for node in tree.walk(block.statement.arguments):
        match node:
            case tree.Binary("*" | "/" | "^" | "\\") | tree.Variable(_, (_, *_)):
                return True
            case tree.Binary("+" | "-", _, tree.Variable() | tree.Call()):
                return True
    return False


def constant(node: tree.Node | None) -> float | None:
    try:
        return read_float(node.text.encode()) if isinstance(node, tree.Number) else None
    except BasicError:  # The error is reported when the statement is reached.
        return None
