"""Writes a region's steps as one LLVM function.

It takes the block and an entry point. It returns the place to go on at, or the complement of a
place whose step Python code must do.
"""

from collections.abc import Callable, Collection, Mapping
from types import CellType

from n88py.compiler import ir
from n88py.compiler.ir import NUMBERS, Expr, Kind
from n88py.compiler.native import cpython
from n88py.compiler.native.assembly import TYPES, UNLIKELY, Assembly
from n88py.compiler.native.numbers import literal
from n88py.compiler.native.values import Values
from n88py.compiler.python import Ticker
from n88py.compiler.steps import Step


class Function:
    def __init__(
        self,
        steps: Mapping[int, Step],
        covered: Collection[int],
        entries: Collection[int],
        ticker: Ticker,
        attend: Callable[[], float],
    ) -> None:
        self.out = out = Assembly()
        self.covered = {where: steps[where] for where in covered}
        self._ticker = ticker
        self._attend = ir.call(attend, Kind.DOUBLE)
        self._holders: list[CellType] = []
        self._exits: set[int] = set()
        self._work = out.word_of(ticker.work, Kind.DOUBLE)
        self._returns = {step.target for step in self.covered.values() if step.op == "tick"}
        out.will_assign(self._work, "double")
        out.will_assign(Assembly.LIMIT, "double")
        for step in self.covered.values():
            changed = step.values[0] if step.op == "assign" else None
            if changed and changed.op == "load" and changed.kind in NUMBERS:
                out.will_assign(out.variable(changed), TYPES[changed.kind])
        self._dispatch("%start", entries)
        for where, step in self.covered.items():
            self._step(where, step)
        for where in self._exits:
            out.block(f"to{where}")
            out.emit(f"ret i64 {where}")

    def _dispatch(self, place: str, known: Collection[int | None]) -> None:
        cases = " ".join(f"i64 {to}, label %at{to}" for to in known if to in self.covered)
        elsewhere = self.out.name("b")
        self.out.emit(f"switch i64 {place}, label %{elsewhere} [{cases}]")
        self.out.block(elsewhere)
        self.out.emit(f"ret i64 {place}")

    def _label(self, where: int | None) -> str:
        assert where is not None
        if where in self.covered:
            return f"label %at{where}"
        self._exits.add(where)
        return f"label %to{where}"

    def _step(self, where: int, step: Step) -> None:
        out = self.out
        out.block(f"at{where}")
        if step.leaves:
            return out.emit(f"ret i64 {~where}")
        values = Values(out, f"python{where}", f"raised{where}", self._holders)
        if step.op in ("branch", "return"):
            value = values.number(step.values[0])
            values.settle()
            if step.op == "return":
                self._dispatch(value, self._returns)
            else:
                out.emit(f"br i1 {value}, {self._label(step.target)}, {self._label(step.next)}")
        else:
            self._effect(step, values)
            out.emit(f"br {self._label(step.next)}")
        if f"python{where}" in values.exits:
            out.block(f"python{where}")
            out.emit(f"ret i64 {~where}")
        if f"raised{where}" in values.exits:
            out.block(f"raised{where}")
            out.emit(f"store i64 {where}, ptr {out.address(Assembly.FAILED_AT)}")
            out.emit("ret i64 0")
        return None

    def _effect(self, step: Step, values: Values) -> None:
        out = self.out
        if step.op == "tick":
            cost = literal(step.values[0].data, Kind.DOUBLE)
            work = out.value(f"fadd double {out.read(self._work, 'double')}, {cost}")
            out.write(self._work, work)
            due = out.value(f"fcmp ogt double {work}, {out.read(Assembly.LIMIT, 'double')}")
            attend = out.name("b")
            out.emit(f"br i1 {due}, label %{attend}, {self._label(step.next)}, {UNLIKELY}")
            out.block(attend)
            self._call(self._attend, values)
            out.write(Assembly.LIMIT, values.number(self._attend))
        elif step.values and (last := step.values[-1]).op == "call" and not last.data.pure:
            for operand in step.operands[:-1]:
                values.number(operand)
            self._call(last, values)
            out.write(Assembly.LIMIT, self._float_in(self._ticker.limit))
        if step.op == "assign":
            self._assign(step.values[0], step.values[1], values)

    def _call(self, node: Expr, values: Values) -> None:
        """The function may read the clock, and add to it."""
        out = self.out
        call = values.invocation(node)
        work = out.value(f"call ptr @PyFloat_FromDouble(double {out.read(self._work, 'double')})")
        out.emit(f"call i1 @replace(ptr {out.slot(self._ticker.work)}, ptr {work})")
        result = out.value(call)
        out.write(self._work, self._float_in(self._ticker.work))
        values.receive(node, result)

    def _float_in(self, cell: CellType) -> str:
        out = self.out
        boxed = out.value(f"load ptr, ptr {out.slot(cell)}")
        return out.value(f"load double, ptr {out.offset(boxed, cpython.CONTENTS)}")

    def _assign(self, destination: Expr, source: Expr, values: Values) -> None:
        out = self.out
        stored, address = values.element(destination) if destination.args else ("", "")
        if destination.kind in NUMBERS:
            value = values.number(source)
            values.settle()
            if not destination.args:
                return out.write(out.variable(destination), value)
            if stored != TYPES[source.kind]:
                value = out.value(f"trunc i64 {value} to {stored}")
            return out.emit(f"store {stored} {value}, ptr {address}")
        is_text = source.kind is Kind.STRING
        start, length, owner = values.text(source) if is_text else ("", "", values.number(source))
        values.settle()
        if owner:
            out.emit(f"call void @Py_IncRef(ptr {owner})")
        else:
            owner = out.value(f"call ptr @PyBytes_FromStringAndSize(ptr {start}, i64 {length})")
        slot = address or out.slot(destination.data)
        return values.succeeded(out.value(f"call i1 @replace(ptr {slot}, ptr {owner})"))
