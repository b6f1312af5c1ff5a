"""How a keyword is declared: one decorated function gives its arguments, help and behaviour.

    @function("SPACE$", "SPACE$(count)", example='PRINT "A";SPACE$(3);"B"')
    def space(count: Byte) -> bytes:
        '''Gives a string of spaces.'''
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
from dataclasses import dataclass, replace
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
"""The argument may be from -32768 to 65535, and is passed on as 0 to 65535."""
ArrayReference = Annotated[Reference, "array"]
Single = Annotated[float, Type.SINGLE]
Double = Annotated[float, Type.DOUBLE]


OwnAddress = Annotated[CodeAddress, "own"]
"""This parameter is no argument. It receives the address of the statement itself."""
NextAddress = Annotated[CodeAddress | None, "next"]
"""A statement that jumps, or changes the program or its settings, returns where to go on."""


class Effect(Flag):
    """What a keyword does, as far as code that only reads the program needs to know."""

    NONE = 0
    JUMPS = auto()
    """The keyword ends a straight run of statements."""
    BRANCHES = auto()
    """The keyword may go elsewhere than to the next statement."""
    CALLS = auto()
    """The lines that the keyword names are subroutines."""
    RETURNS = auto()
    LOOPS = auto()
    """The keyword opens a counted loop."""
    ASSIGNS = auto()
    """The keyword gives values to the variables that it names."""
    ALIASES = auto()
    """The keyword may read or write variables that it does not name."""
    POLLS = auto()
    """The keyword may look at the keys or the mouse, and does not wait for them."""
    WAITS = auto()
    """The keyword takes the time that the program asks for, at any speed."""
    ASKS = auto()
    """The keyword waits for keys."""
    DRAWS = auto()
    ERASES = auto()
    """The keyword erases a part of the screen, whatever colour it is given."""
    SWITCHES = auto()
    """The keyword may change the page or the palette that is shown."""
    MOVES_CURSOR = auto()
    FILES = auto()
    """The keyword moves data to or from a file."""
    UNPREDICTABLE = auto()
    """The result depends on chance or on the time."""
    READS_CLOCK = auto()
    CONSUMES = auto()
    """The function uses up something that the program would have read, or writes to memory."""
    BROWSES = auto()
    """The keyword takes a pattern of file names."""
    ANY_LINES = auto()
    """The lines that the keyword names need not be in the program."""
    TYPED = auto()
    """The keyword is mostly typed at the prompt, where a misuse shows its syntax."""


class Parameter(NamedTuple):
    annotation: Any
    default: Any
    optional: bool
    repeats: bool


class Signature(NamedTuple):
    parameters: tuple[Parameter, ...]
    returns: Any


_Body = TypeVar("_Body", bound=Callable[..., Any])


@dataclass(eq=False, repr=False)
class Keyword:
    """The declaration of a keyword. Used as a decorator, it takes the function as its body."""

    kind: str
    """The kind is `statement`, `function`, or `command` for what only the prompt takes."""
    name: str
    """The name is as typed (`LEFT$`, `CMD PAL`), or as the grammar has it (`GET@`, `ON GOTO`)."""
    syntax: str
    """Each form of the keyword has a line of its own."""
    example: str = ""
    """This program runs without an error. Its lines need no numbers unless it jumps."""
    cost: int = 0
    """On the original, the keyword took as long as this many simple statements."""
    missing: str = ""
    """The keyword needs this feature, which n88py does not have."""
    effects: Effect = Effect.NONE
    idle: Callable[..., int | bytes | None] | None = None
    """Given a poll's constant arguments, this returns its result while nothing is pressed."""
    ink: int | None = None
    """The keyword draws in the colour that is its argument at this position."""
    colours: tuple[int, ...] = ()
    """The arguments at these positions are palette numbers too."""
    paths: tuple[int, ...] = ()
    """The arguments at these positions name files or folders."""
    body: Callable[..., Any] = lambda: None

    def __call__(self, body: _Body) -> _Body:
        vars(body)["keywords"] = [replace(self, body=body), *declared(body)]
        return body

    @property
    def meaning(self) -> str:
        return inspect.cleandoc(self.body.__doc__ or "")

    @property
    def signature(self) -> Signature:
        return _signature(self.body)


Keywords = Mapping[tuple[str, str], Keyword]
"""Each key is a kind and a name."""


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


def declared(body: object) -> list[Keyword]:
    """Returns the keywords that a function was declared as."""
    return getattr(body, "keywords", []) if hasattr(body, "__code__") else []


statement = partial(Keyword, "statement")
function = partial(Keyword, "function")
command = partial(Keyword, "command")
