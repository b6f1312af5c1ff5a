"""Writes the primitives as Python source."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from types import CellType
from typing import Any

from n88py.compiler.ir import EXACT_IN_SINGLE, FLOATS, NUMBERS, Expr, Fit, Kind
from n88py.compiler.steps import Step
from n88py.runtime import numbers, stack
from n88py.runtime.types import Type

_TEMPLATES = {
    "add": "({0}+{1})",
    "sub": "({0}-{1})",
    "mul": "({0}*{1})",
    "div": "({0}/{1})",
    "neg": "(-{0})",
    "abs": "abs({0})",
    "and": "({0}&{1})",
    "or": "({0}|{1})",
    "xor": "({0}^{1})",
    "not": "(not {0})",
    "shift": "({0}>>{1})",
    "lt": "({0}<{1})",
    "le": "({0}<={1})",
    "gt": "({0}>{1})",
    "ge": "({0}>={1})",
    "eq": "({0}=={1})",
    "ne": "({0}!={1})",
    "truth": "(-1 if {0} else 0)",
    "float": "({0}+0.0)",
    "widen": "{0}",
    "exact": "{0}",
    "floor": "({0}//1.0)",
    "round": "(floor({0}+.5) if {0}>=0.0 else -floor(.5-{0}))",
    "truncate": "floor({0})",
    "narrow": f"({{0}} if {-EXACT_IN_SINGLE}<{{0}}<{EXACT_IN_SINGLE} else int(to_single({{0}})))",
    "quotient": "({0}//{1} if {0}^{1}>=0 else -(-{0}//{1}))",
    "remainder": "({0}%{1} if {0}^{1}>=0 else -(-{0}%{1}))",
    "length": "len({0})",
    "byte": "{0}[{1}]",
    "character": "CHARACTERS[{0}]",
    "slice": "{0}[{1}:{2}]",
    "join": "({0}+{1})",
    "repeat": "(CHARACTERS[{0}]*{1})",
    "find": "{0}.find({1},{2})",
    "from_digits": "(float({0}) if is_decimal({0}) else inf)",
}
_FOR_CONDITIONS = {"and": "({0} and {1})", "or": "({0} or {1})", "xor": "({0}!={1})"}
_FOR_NATURALS = {"round": "floor({0}+.5)", "quotient": "({0}//{1})", "remainder": "({0}%{1})"}
_DIGITS = {8: "(b'%o'%{0})", 10: "(b'%d'%{0})", 16: "(b'%X'%{0})"}
_BUILTINS: dict[str, object] = {
    **{name: getattr(math, name) for name in ("floor", "sqrt", "sin", "cos", "tan", "atan")},
    **{"exp": math.exp, "log": math.log, "pow": numbers.power, "inf": math.inf},
    **{"to_single": numbers.to_single, "seek": stack.seek},
    "is_decimal": re.compile(rb" *-?(?:\d{1,15}|(?=.{2,16}\Z)\d*\.\d*)").fullmatch,
    "CHARACTERS": tuple(bytes([code]) for code in range(256)),
}
# Veltkamp's splitting rounds a double to 24 bits, ties to even, in three operations.
_TO_SINGLE = f"(s:={{0}}*{2.0**29 + 1})-(s-{{0}})"
_SMALLEST_NORMAL = 2.0**-126


class Writer:
    def __init__(self) -> None:
        self.lines: list[tuple[int, str]] = []
        """Each with the place of its step."""
        self.indent = 0
        self.cells: dict[str, CellType] = {}
        self.constants = dict(_BUILTINS)
        self._names: dict[int, str] = {}
        self._where = 0
        self._uses: Counter[Expr] = Counter()
        self._known: dict[Expr, str] = {}
        self._temporaries = 0

    def begin(self, where: int, step: Step) -> None:
        self._where, self._uses, self._known, self._temporaries = where, step.uses(), {}, 0

    def line(self, text: str) -> None:
        self.lines.append((self._where, " " * self.indent + text))

    @contextmanager
    def nested(self, header: str) -> Iterator[None]:
        self.line(header)
        self.indent += 1
        yield
        self.indent -= 1

    def cell(self, cell: CellType) -> str:
        name = self._names.setdefault(id(cell), f"v{len(self._names)}")
        self.cells[name] = cell
        return name

    def constant(self, value: object) -> str:
        name = self._names.setdefault(id(value), f"k{len(self._names)}")
        self.constants[name] = value
        return name

    def assign(self, destination: Expr, value: Expr) -> None:
        if destination.args:
            index = self.text(destination.args[0])
            target = f"{self.cell(destination.data.cell)}[{index}]"
        else:
            target = self.cell(destination.data)
        self.line(f"{target}={self._inline(value)}")

    def evaluate(self, call: Expr) -> None:
        self.line(self._inline(call))

    def text(self, node: Expr) -> str:
        """Source for a value. Whatever can fail is written out first, in BASIC's order."""
        if node in self._known:
            return self._known[node]
        if self._uses[node] > 1 or node.op in ("guard", "fit", "call", "select"):
            return self._atom(node)
        return self._source(node)

    def _inline(self, node: Expr) -> str:
        """For the last thing that a line evaluates, which needs no temporary."""
        return self.text(node) if self._uses[node] > 1 else self._source(node)

    def _atom(self, node: Expr) -> str:
        if node not in self._known:
            source = self._source(node)
            simple = node.constant or source.isidentifier()
            self._known[node] = source if simple else self._temporary(source)
        return self._known[node]

    def _temporary(self, source: str, name: str = "") -> str:
        if not name:
            self._temporaries += 1
            name = f"t{self._temporaries}"
        self.line(f"{name}={source}")
        return name

    def _source(self, node: Expr) -> str:
        match node.op:
            case "const":
                return f"({node.data!r})" if node.kind in NUMBERS else self.constant(node.data)
            case "load":
                return self.cell(node.data)
            case "item":
                return f"{self.cell(node.data.cell)}[{self.text(node.args[0])}]"
            case "seek":
                return f"seek({self.cell(node.data.cell)},{self._list(node)})"
            case "call":
                # An int in a float's place would go on to calculate exactly.
                as_float = "+0.0" if node.kind in FLOATS else ""
                return f"{self.constant(node.data.function)}({self._list(node)}){as_float}"
            case "maths":
                return f"{node.data}({self._list(node)})"
            case "fit":
                return self._fit(node, node.data)
            case "guard":
                for operand in node.args[2].args:
                    self._atom(operand)
                return self._choice(*node.args)
            case "select":
                return self._choice(*node.args)
        template = _template(node)
        operands = [
            self._atom(arg) if template.count(f"{{{i}}}") > 1 else self.text(arg)
            for i, arg in enumerate(node.args)
        ]
        return template.format(*operands)

    def _list(self, node: Expr) -> str:
        return ",".join([self.text(arg) for arg in node.args])

    def _fit(self, node: Expr, fit: Fit) -> str:
        if not (fit.rounds or fit.overflows or fit.underflows):
            return self.text(node.args[0])
        x = self._atom(node.args[0])
        rounded = _TO_SINGLE.format(x) if fit.rounds else x
        top, least = numbers.LARGEST[Type(node.kind.value)], _SMALLEST_NORMAL
        if fit.underflows and fit.overflows:
            test = f"({x}<{top} if {x}>{least} else {x}>{-top} if {x}<{-least} else not {x})"
        elif fit.underflows:
            test = f"{x}>{least} or {x}<{-least} or not {x}"
        elif fit.overflows:
            test = f"{x}<{top} and {x}>{-top}"
        else:
            return rounded
        return f"{rounded} if {test} else {self.constant(fit.slow)}({x})"

    def _choice(self, condition: Expr, *sides: Expr) -> str:
        test = self.text(condition)
        arms: list[tuple[list[Any], str]] = []
        for side in sides:
            outer = self.lines, self._known
            self.lines, self._known = [], dict(self._known)
            self.indent += 1
            source = self._inline(side)
            self.indent -= 1
            arms.append((self.lines, source))
            self.lines, self._known = outer
        if not any(lines for lines, _ in arms):
            return f"({arms[0][1]}) if {test} else ({arms[1][1]})"
        result = ""
        for header, (lines, source) in zip((f"if {test}:", "else:"), arms, strict=True):
            with self.nested(header):
                self.lines += lines
                result = self._temporary(source, result)
        return result


def _template(node: Expr) -> str:
    if node.op == "digits":
        return _DIGITS[node.data]
    if node.kind is Kind.BOOL and node.op in _FOR_CONDITIONS:
        return _FOR_CONDITIONS[node.op]
    natural = node.low >= 0 if node.op == "round" else all(arg.low >= 0 for arg in node.args)
    return _FOR_NATURALS[node.op] if natural and node.op in _FOR_NATURALS else _TEMPLATES[node.op]
