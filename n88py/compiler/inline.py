"""Argument types for inline keywords: checked as in `declarations`, but passed as expressions."""

from typing import Annotated, NamedTuple

from n88py.compiler import declarations
from n88py.compiler.ir import Expr

Value = Expr
Integer = Annotated[Expr, int]
Number = Annotated[Expr, Annotated[float, "any type"]]
Float = Annotated[Expr, float]
"""An integer or a host float, never a packed double."""
String = Annotated[Expr, bytes]
Byte = Annotated[Expr, declarations.Byte]
Unsigned = Annotated[Expr, declarations.Unsigned]
Position = Annotated[Expr, declarations.Position]


class Point(NamedTuple):
    x: Expr
    y: Expr
    relative: bool
