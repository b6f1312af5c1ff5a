"""This writer turns the primitives into Python source."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CellType

from n88py.compiler.ir import EXACT_IN_SINGLE, Expr
from n88py.compiler.primitives import FLOATS, NUMBERS, Kind, Op
from n88py.compiler.steps import Location, Step
from n88py.runtime import code_address, numbers, stack
from n88py.runtime.code_address import CodeAddress

_TEMPLATES = {
    Op.ADD: "({0}+{1})",
    Op.SUB: "({0}-{1})",
    Op.MUL: "({0}*{1})",
    Op.DIV: "({0}/{1})",
    Op.NEG: "(-{0})",
    Op.ABS: "abs({0})",
    Op.AND: "({0}&{1})",
    Op.OR: "({0}|{1})",
    Op.XOR: "({0}^{1})",
    Op.NOT: "(not {0})",
    Op.SHIFT: "({0}>>{1})",
    Op.LT: "({0}<{1})",
    Op.LE: "({0}<={1})",
    Op.GT: "({0}>{1})",
    Op.GE: "({0}>={1})",
    Op.EQ: "({0}=={1})",
    Op.NE: "({0}!={1})",
    Op.TRUTH: "(-1 if {0} else 0)",
    Op.INT_TO_FLOAT: "({0}+0.0)",
    Op.WIDEN: "{0}",
    Op.EXACT: "{0}",
    Op.FLOOR: "({0}//1.0)",
    Op.ROUND_TO_INT: "(floor({0}+.5) if {0}>=0.0 else -floor(.5-{0}))",
    Op.TRUNCATE: "floor({0})",
    Op.NARROW: f"({{0}} if {-EXACT_IN_SINGLE}<{{0}}<{EXACT_IN_SINGLE} else int(to_single({{0}})))",
    Op.QUOTIENT: "({0}//{1} if {0}^{1}>=0 else -(-{0}//{1}))",
    Op.REMAINDER: "({0}%{1} if {0}^{1}>=0 else -(-{0}%{1}))",
    Op.LENGTH: "len({0})",
    Op.BYTE: "{0}[{1}]",
    Op.CHARACTER: "CHARACTERS[{0}]",
    Op.SLICE: "{0}[{1}:{2}]",
    Op.JOIN: "({0}+{1})",
    Op.REPEAT: "(CHARACTERS[{0}]*{1})",
    Op.FIND: "{0}.find({1},{2})",
    Op.FROM_DIGITS: "(float({0}) if is_decimal({0}) else inf)",
}
_FOR_CONDITIONS = {Op.AND: "({0} and {1})", Op.OR: "({0} or {1})", Op.XOR: "({0}!={1})"}
_FOR_NATURALS = {
    Op.ROUND_TO_INT: "floor({0}+.5)",
    Op.QUOTIENT: "({0}//{1})",
    Op.REMAINDER: "({0}%{1})",
}
_DIGITS = {8: "(b'%o'%{0})", 10: "(b'%d'%{0})", 16: "(b'%X'%{0})"}
_BUILTINS: dict[str, object] = {
    **{name: getattr(math, name) for name in ("floor", "sqrt", "sin", "cos", "tan", "atan")},
    **{"exp": math.exp, "log": math.log, "pow": numbers.power, "inf": math.inf},
    **{"to_single": numbers.to_single, "seek": stack.seek},
    "is_decimal": re.compile(rb" *-?(?:\d{1,15}|(?=\S{2,16} *\Z)\d*\.\d*) *").fullmatch,
    "CHARACTERS": tuple(bytes([code]) for code in range(256)),
}
_TO_SINGLE = f"(s:={{0}}*{numbers.SPLITTER})-(s-{{0}})"
_ON_A_LINE_OF_ITS_OWN = (Op.GUARD, Op.TO_SINGLE, Op.CALL, Op.SELECT)


class Writer:
    def __init__(self) -> None:
        self.lines: list[tuple[Location, str]] = []
        self.indent = 0
        self.cells: dict[str, CellType] = {}
        self.constants = dict(_BUILTINS)
        self._names: dict[int, str] = {}
        self._address = code_address.HALT
        self._offset: int | None = None
        self._uses: Counter[Expr] = Counter()
        self._known: dict[Expr, str] = {}
        self._temporaries = 0

    def begin(self, address: CodeAddress, step: Step) -> None:
        self._address, self._offset = address, None
        self._uses, self._known, self._temporaries = step.uses(), {}, 0

    def line(self, text: str) -> None:
        self.lines.append((Location(self._address, self._offset), " " * self.indent + text))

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
        """Returns the source of a value. Whatever can fail is written first, in BASIC's order."""
        if node in self._known:
            return self._known[node]
        if self._uses[node] > 1 or node.op in _ON_A_LINE_OF_ITS_OWN:
            return self._atom(node)
        return self._source(node)

    def _inline(self, node: Expr) -> str:
        """Returns the source of a line's last value, which needs no temporary."""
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
        source = PRIMITIVES[node.op](self, node)
        if node.op in _ON_A_LINE_OF_ITS_OWN:
            self._offset = node.offset
        return source

    def _list(self, node: Expr) -> str:
        return ",".join([self.text(arg) for arg in node.args])

    def _const(self, node: Expr) -> str:
        return f"({node.data!r})" if node.kind in NUMBERS else self.constant(node.data)

    def _call(self, node: Expr) -> str:
        # An int in a float's place would go on to calculate exactly.
        as_float = "+0.0" if node.kind in FLOATS else ""
        return f"{self.constant(node.data.function)}({self._list(node)}){as_float}"

    def _guard(self, node: Expr) -> str:
        for operand in node.args[2].args:
            self._atom(operand)
        return self._select(node)

    def _select(self, node: Expr) -> str:
        condition, *sides = node.args
        test = self.text(condition)
        arms: list[tuple[list[tuple[Location, str]], str, int | None]] = []
        for side in sides:
            outer = self.lines, self._known
            self.lines, self._known = [], dict(self._known)
            self.indent += 1
            source = self._inline(side)
            self.indent -= 1
            arms.append((self.lines, source, side.offset))
            self.lines, self._known = outer
        if not any(lines for lines, *_ in arms):
            return f"({arms[0][1]}) if {test} else ({arms[1][1]})"
        result = ""
        for header, (lines, source, offset) in zip((f"if {test}:", "else:"), arms, strict=True):
            with self.nested(header):
                self.lines += lines
                self._offset = offset
                result = self._temporary(source, result)
        return result

    def _to_single(self, node: Expr) -> str:
        rounding = node.data
        if not (rounding.rounds or rounding.overflows or rounding.underflows):
            return self.text(node.args[0])
        x = self._atom(node.args[0])
        rounded = _TO_SINGLE.format(x) if rounding.rounds else x
        top, small = numbers.LARGEST_SINGLE, numbers.SMALLEST_NORMAL
        if rounding.underflows and rounding.overflows:
            test = f"({x}<{top} if {x}>{small} else {x}>{-top} if {x}<{-small} else not {x})"
        elif rounding.underflows:
            test = f"{x}>{small} or {x}<{-small} or not {x}"
        elif rounding.overflows:
            test = f"{x}<{top} and {x}>{-top}"
        else:
            return rounded
        return f"{rounded} if {test} else {self.constant(rounding.slow)}({x})"

    def _templated(self, node: Expr) -> str:
        template = _template(node)
        operands = [
            self._atom(arg) if template.count(f"{{{i}}}") > 1 else self.text(arg)
            for i, arg in enumerate(node.args)
        ]
        return template.format(*operands)


PRIMITIVES: dict[Op, Callable[[Writer, Expr], str]] = {
    **dict.fromkeys([*_TEMPLATES, Op.DIGITS], Writer._templated),
    Op.CONST: Writer._const,
    Op.LOAD: lambda out, node: out.cell(node.data),
    Op.ITEM: lambda out, node: f"{out.cell(node.data.cell)}[{out.text(node.args[0])}]",
    Op.SEEK: lambda out, node: f"seek({out.cell(node.data.cell)},{out._list(node)})",
    Op.MATHS: lambda out, node: f"{node.data}({out._list(node)})",
    Op.CALL: Writer._call,
    Op.GUARD: Writer._guard,
    Op.SELECT: Writer._select,
    Op.TO_SINGLE: Writer._to_single,
}


def _template(node: Expr) -> str:
    if node.op is Op.DIGITS:
        return _DIGITS[node.data]
    if node.kind is Kind.BOOL and node.op in _FOR_CONDITIONS:
        return _FOR_CONDITIONS[node.op]
    checked = [node] if node.op is Op.ROUND_TO_INT else node.args
    if node.op in _FOR_NATURALS and all(value.low >= 0 for value in checked):
        return _FOR_NATURALS[node.op]
    return _TEMPLATES[node.op]
