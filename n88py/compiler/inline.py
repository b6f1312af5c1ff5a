"""Argument types for inline keywords: checked as in `declarations`, but passed as expressions."""

from typing import Annotated

from n88py.compiler import declarations
from n88py.compiler.ir import Expr

Value = Expr
Integer = Annotated[Expr, int]
Number = Annotated[Expr, float]
String = Annotated[Expr, bytes]
Byte = Annotated[Expr, declarations.Byte]
Address = Annotated[Expr, declarations.Address]
Position = Annotated[Expr, declarations.Position]
