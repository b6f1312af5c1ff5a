"""Argument types for inline keywords. Each is checked as in `declarations`, but is an Expr."""

from typing import Annotated, NamedTuple

from n88py.compiler import declarations
from n88py.compiler.ir import Expr

Value = Expr
Integer = Annotated[Expr, int]
Number = Annotated[Expr, Annotated[float, "any type"]]
Float = Annotated[Expr, float]
"""This is an integer or a host float, and never a packed double."""
String = Annotated[Expr, bytes]
Byte = Annotated[Expr, declarations.Byte]
Unsigned = Annotated[Expr, declarations.Unsigned]
Position = Annotated[Expr, declarations.Position]


class PointExpr(NamedTuple):
    x: Expr
    y: Expr
    relative: bool
