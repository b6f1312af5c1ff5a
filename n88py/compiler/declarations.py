"""How a keyword is declared: one decorated function gives its arguments, help and behaviour.

    @function("SPACE$", "SPACE$(count)", example='PRINT "A";SPACE$(3);"B"')
    def space(count: Byte) -> bytes:
        '''A string of spaces.'''
        return b" " * count

The annotations say how each argument is converted and checked:

    int                  rounded; Overflow outside 16 bits
    Byte, Unsigned       likewise, within their ranges; so is Annotated[int, Between(1, 10)]
    float                any number
    bytes                a string
    float | bytes        either; so is int | bytes
    str                  a bare word, such as BF or XOR, in upper case
    Point                (x, y) or STEP(x, y)
    Reference            a variable or an element
    ArrayReference       an element, or a bare array name for its first element
    X | None = None      may be left out; so may any argument with a default
    *more: X             any number of them

A function returns int, Single, bytes or Double, which is packed as `runtime/doubles.py` says.

Leading parameters may ask for parts of the machine by their types: Computer, Files, State and the
others that `interpreter/parts.py` lists. Native code exits to run a keyword that may touch
variables: one with a plain Reference, a part that is no device, or the effect ALIASES. A function
that takes no part must have no side effect.

A first parameter of type Translator makes the keyword inline: it is called while compiling, and
emits steps or returns an expression. Its arguments are intermediate code, annotated as in
`compiler.inline`, or else the parser's own nodes, annotated as in `syntax.tree`.
"""

import inspect
from collections.abc import Callable, Mapping
from enum import Flag, auto
from functools import cache, partial
from types import NoneType
from typing import Annotated, Any, NamedTuple, TypeVar, get_args

from n88py.runtime.code_address import CodeAddress
from n88py.runtime.types import MAX_STRING, Type
from n88py.runtime.variables import Reference


class Between(NamedTuple):
    """Outside these bounds an argument is an Illegal function call."""

    low: int
    high: int


class Point(NamedTuple):
    x: float
    y: float
    relative: bool = False


Byte = Annotated[int, Between(0, 255)]
Position = Annotated[int, Between(1, MAX_STRING)]
Unsigned = Annotated[int, "unsigned"]
"""From -32768 to 65535, passed on as 0 to 65535."""
ArrayReference = Annotated[Reference, "array"]
Single = Annotated[float, Type.SINGLE]
Double = Annotated[float, Type.DOUBLE]


OwnAddress = Annotated[CodeAddress, "own"]
"""Not an argument: the address of the statement itself."""
NextAddress = Annotated[CodeAddress | None, "next"]
"""Returned by a statement that changes the program or its settings, or jumps: where to go on."""


class Effect(Flag):
    """How a keyword behaves, as far as code that only reads the program must know."""

    NONE = 0
    JUMPS = auto()
    """It ends a straight run of statements."""
    BRANCHES = auto()
    """It may go elsewhere than to the next statement."""
    CALLS = auto()
    """Its targets are subroutines."""
    RETURNS = auto()
    """It ends a subroutine."""
    LOOPS = auto()
    """It opens a counted loop."""
    ASSIGNS = auto()
    """It gives values to the variables that it names."""
    ALIASES = auto()
    """It may read or write variables that it does not name."""
    POLLS = auto()
    """It may look at the keys or the mouse, and does not wait for them."""
    WAITS = auto()
    """It takes the time that the program asks for, at any speed."""
    ASKS = auto()
    """It waits for keys."""
    DRAWS = auto()
    ERASES = auto()
    """It takes back some of what is on show, whatever its colour."""
    SWITCHES = auto()
    """It may change the page or the palette that is on show."""
    MOVES_CURSOR = auto()
    FILES = auto()
    """It moves data to or from a file."""
    UNPREDICTABLE = auto()
    """Its result is chance, or the time."""
    READS_CLOCK = auto()


class Parameter(NamedTuple):
    annotation: Any
    default: Any
    optional: bool
    repeats: bool


class Signature(NamedTuple):
    parameters: tuple[Parameter, ...]
    returns: Any


class Keyword(NamedTuple):
    name: str
    """As typed (`LEFT$`, `CMD PAL`), or as the grammar names the form (`GET@`, `ON GOTO`)."""
    kind: str
    """`statement`, `function`, or `command` for what only the prompt takes."""
    syntax: str
    """One form to a line."""
    example: str
    """A program that runs without an error. Its lines need no numbers unless it jumps."""
    cost: int
    """How many simple statements it was worth on the original."""
    missing: str
    """The feature that it needs, if we do not have that."""
    effects: Effect
    idle: Callable[..., int | bytes | None] | None
    """For a poll, given its arguments if they are constant: the result when nothing is pressed."""
    ink: int | None
    """Which of its arguments is the colour that it draws in."""
    body: Callable[..., Any]

    @property
    def meaning(self) -> str:
        return inspect.cleandoc(self.body.__doc__ or "")

    @property
    def signature(self) -> Signature:
        return _signature(self.body)


Keywords = Mapping[tuple[str, str], Keyword]
"""By kind and name."""


@cache
def _signature(body: Callable[..., Any]) -> Signature:
    signature = inspect.signature(body, eval_str=True)
    parameters = tuple(
        Parameter(
            annotation=p.annotation,
            default=None if p.default is p.empty else p.default,
            optional=p.default is not p.empty or NoneType in get_args(p.annotation),
            repeats=p.kind is p.VAR_POSITIONAL,
        )
        for p in signature.parameters.values()
    )
    return Signature(parameters, signature.return_annotation)


_Body = TypeVar("_Body", bound=Callable[..., Any])


def declared(body: object) -> list[Keyword]:
    """The keywords that a function was declared as."""
    return getattr(body, "keywords", []) if hasattr(body, "__code__") else []


def _declare(
    kind: str,
    name: str,
    syntax: str,
    *,
    example: str = "",
    cost: int = 0,
    missing: str = "",
    effects: Effect = Effect.NONE,
    idle: Callable[..., int | bytes | None] | None = None,
    ink: int | None = None,
) -> Callable[[_Body], _Body]:
    def decorate(body: _Body) -> _Body:
        keyword = Keyword(name, kind, syntax, example, cost, missing, effects, idle, ink, body)
        vars(body)["keywords"] = [keyword, *declared(body)]
        return body

    return decorate


statement = partial(_declare, "statement")
function = partial(_declare, "function")
command = partial(_declare, "command")
