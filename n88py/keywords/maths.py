"""Numeric functions."""

import math
from collections.abc import Callable

from n88py.compiler import arithmetic, inline, ir
from n88py.compiler.declarations import Effect, function, statement
from n88py.compiler.ir import Callee, Expr
from n88py.compiler.primitives import Kind, Op
from n88py.compiler.translator import Translator
from n88py.hardware.computer import Computer
from n88py.keywords.console import ask
from n88py.messages import Message
from n88py.runtime import double_maths, doubles
from n88py.runtime.errors import illegal
from n88py.runtime.random import Random
from n88py.runtime.types import Type

_OF_DOUBLES = {
    "sin": double_maths.sin,
    "cos": double_maths.cos,
    "tan": double_maths.tan,
    "atan": double_maths.atan,
    "log": double_maths.log,
    "sqrt": doubles.square_root,
}
_LARGEST_EXPONENT = 89
"""Above this exponent EXP is sure to overflow, and even a Python float may."""


@function("ABS", "ABS(x)", example="PRINT ABS(-3)")
def abs_(code: Translator, x: inline.Number) -> Expr:
    """Gives x without its sign."""
    return abs(x)


@function("SGN", "SGN(x)", example="PRINT SGN(-3)")
def sgn(code: Translator, x: inline.Number) -> Expr:
    """Gives -1 if x is negative, 0 if it is zero, and 1 if it is positive."""
    return ir.select(x > 0, 1, ir.truth(x < 0))


@function("INT", "INT(x)", example="PRINT INT(-2.5)")
def int_(code: Translator, x: inline.Number) -> Expr:
    """Gives the largest whole number that is not above x."""
    return x if x.kind is Kind.INT else ir.floor(x)


@function("FIX", "FIX(x)", example="PRINT FIX(-2.5)")
def fix(code: Translator, x: inline.Number) -> Expr:
    """Gives x without its fraction."""
    return x if x.kind is Kind.INT else ir.select(x >= 0, ir.floor(x), -ir.floor(-x))


@function("CINT", "CINT(x)", example="PRINT CINT(2.5)")
def cint(code: Translator, x: inline.Integer) -> Expr:
    """Rounds x to an integer. Halves round away from zero."""
    return x


@function("CSNG", "CSNG(x)", example="PRINT CSNG(1#/3)")
def csng(code: Translator, x: inline.Number) -> Expr:
    """Converts x to single precision."""
    return code.arithmetic.convert(x, Kind.SINGLE)


@function("CDBL", "CDBL(x)", example="PRINT CDBL(1)/3")
def cdbl(code: Translator, x: inline.Number) -> Expr:
    """Converts x to double precision."""
    return code.arithmetic.convert(x, Kind.DOUBLE)


@function("SIN", "SIN(radians)", example="PRINT SIN(1)", cost=2)
def sin(code: Translator, x: inline.Number) -> Expr:
    """Gives the sine."""
    return _function(code, "sin", x, (-1, 1))


@function("COS", "COS(radians)", example="PRINT COS(1)", cost=2)
def cos(code: Translator, x: inline.Number) -> Expr:
    """Gives the cosine."""
    return _function(code, "cos", x, (-1, 1))


@function("TAN", "TAN(radians)", example="PRINT TAN(1)", cost=2)
def tan(code: Translator, x: inline.Number) -> Expr:
    """Gives the tangent."""
    return _function(code, "tan", x, (-1e30, 1e30))


@function("ATN", "ATN(x)", example="PRINT 4*ATN(1#)", cost=2)
def atn(code: Translator, x: inline.Number) -> Expr:
    """Gives the arc tangent, in radians."""
    return _function(code, "atan", x, (-2, 2))


@function("SQR", "SQR(x)", example="PRINT SQR(2)", cost=2)
def sqr(code: Translator, x: inline.Number) -> Expr:
    """Gives the square root."""
    root = _function(code, "sqrt", x, (0, 1.4e19))
    refuse = _refusal(Message("a negative number has no square root"))
    return ir.guard(ir.within(x, 0), root, refuse, x)


@function("LOG", "LOG(x)", example="PRINT LOG(10)", cost=2)
def log(code: Translator, x: inline.Number) -> Expr:
    """Gives the natural logarithm."""
    logarithm = _function(code, "log", x, (-200, 100))
    refuse = _refusal(Message("only a positive number has a logarithm"))
    return ir.guard(x > 0, logarithm, refuse, x)


@function("EXP", "EXP(x)", example="PRINT EXP(1)", cost=2)
def exp(code: Translator, x: inline.Number) -> Expr:
    """Gives e to the power of x."""
    if x.kind is Kind.DOUBLE:
        return code.arithmetic.double(double_maths.exp, x)
    power, to_single = _function(code, "exp", x, (0, 1e39)), code.state.overflow.to_single
    full_range = (0, ir.RANGES[power.kind][1])
    return ir.guard(
        x <= _LARGEST_EXPONENT, power, lambda _: to_single(math.inf), x, bounds=full_range
    )


def _function(code: Translator, name: str, x: Expr, bounds: ir.Bounds) -> Expr:
    """Applies the named function. The result is a double for a double, and otherwise a single."""
    if x.kind is Kind.DOUBLE:
        return Expr(Op.CALL, Kind.DOUBLE, x, data=Callee(_OF_DOUBLES[name]))
    return code.arithmetic.to_single(ir.maths(name, x, bounds=bounds))


def _refusal(why: Message) -> Callable[[float], float]:
    def refuse(x: float) -> float:
        raise illegal(why)

    return refuse


@function(
    "RND", "RND[(x)]", example="PRINT INT(RND*6)+1", effects=Effect.UNPREDICTABLE | Effect.CONSUMES
)
def rnd(code: Translator, x: inline.Float = ir.const(1)) -> Expr:  # noqa: B008
    """Gives a random number from 0 up to 1. RND(0) repeats it; a negative x starts a sequence.

    Every RUN gives the same numbers, unless the program uses RANDOMIZE.
    """
    if code.part(Computer).model.documented_rnd:
        return code.result_of(code.state.microsoft_random.next, Kind.SINGLE, x, bounds=(0, 1))
    state = ir.load(code.state.random.state, Kind.INT, (0, 2**63 - 1))
    stepped = (state & 0xFFFFFFFF) * Random.MULTIPLIER + (state >> 32)
    if not (x.constant and x.data > 0):
        reseeded = ir.call(Random.seeded, Kind.INT, x)
        stepped = ir.select(x > 0, stepped, ir.select(x < 0, reseeded, state))
    code.assign(state, stepped)
    fraction = ir.as_float(state >> 8 & 0xFFFFFF, Kind.SINGLE)
    return code.to_temp(ir.exactly(fraction * 2.0**-24, Kind.SINGLE))


@statement("RANDOMIZE", "RANDOMIZE [seed]", example="RANDOMIZE VAL(RIGHT$(TIME$,2)):PRINT RND")
def randomize(code: Translator, seed: inline.Number | None) -> None:
    """Starts another sequence of random numbers. Without a seed it asks for one."""
    if seed is None:
        (seed,) = ask(code, b"Random number seed (-32768 to 32767)? ", [Type.INTEGER])
    documented = code.part(Computer).model.documented_rnd
    generator = code.state.microsoft_random if documented else code.state.random
    code.do(generator.randomize, arithmetic.integer(seed), needs_native_exit=True)
