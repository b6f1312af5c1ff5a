"""Writes a region's steps as one LLVM function.

It takes the block and an entry point, and returns the address to go on at.
"""

from collections.abc import Callable, Collection
from types import CellType

from n88py.compiler.ir import Expr
from n88py.compiler.native import memory, numbers, strings
from n88py.compiler.native.assembly import TYPES, Assembly, literal
from n88py.compiler.native.calls import Calls
from n88py.compiler.native.emitter import UNLIKELY, module
from n88py.compiler.native.kernels.library import Library, sources
from n88py.compiler.native.values import Primitives, Values
from n88py.compiler.primitives import NUMBERS, Kind, Op
from n88py.compiler.steps import Safepoint, Step, StepOp, Steps
from n88py.runtime.code_address import CodeAddress

SIDE_EXIT = 1 << 49
"""A flag on the returned address: Python code must do the step there."""

_MOST_CALLS_TO_INLINE = 60

PRIMITIVES: Primitives = {
    Op.CALL: lambda values, node: values.call(values, node),
    Op.GUARD: Values.guard,
    Op.SELECT: Values.select,
    **memory.PRIMITIVES,
    **numbers.PRIMITIVES,
    **strings.PRIMITIVES,
}


class Function:
    def __init__(
        self,
        steps: Steps,
        covered: Collection[CodeAddress],
        entries: Collection[CodeAddress],
        safepoint: Safepoint,
        serve: Callable[[], float],
        library: Library,
    ) -> None:
        """`serve` stands in for that of `safepoint`, and gives the next limit."""
        self.out = out = Assembly()
        self.covered = {address: steps[address] for address in covered}
        calls = sum(node.op is Op.CALL for step in self.covered.values() for node in step.uses())
        self._calls = Calls(out, library, safepoint, inlines=calls <= _MOST_CALLS_TO_INLINE)
        self._serve = serve
        self._holders: list[CellType] = []
        self._exits: set[CodeAddress] = set()
        self._work = out.word_of(safepoint.work, Kind.FLOAT)
        self._returns = {s.returns_to for s in self.covered.values() if s.enters_subroutine}
        out.will_assign(self._work, "double")
        out.will_assign(Assembly.LIMIT, "double")
        for step in self.covered.values():
            changed = step.values[0] if step.op is StepOp.ASSIGN else None
            if changed and changed.op is Op.LOAD and changed.kind in NUMBERS:
                out.will_assign(out.variable(changed), TYPES[changed.kind])
        self._dispatch("%start", entries)
        for address, step in self.covered.items():
            self._step(address, step)
        for address in self._exits:
            out.block(f"to{address}")
            out.emit(f"ret i64 {address}")

    def module(self) -> str:
        definitions, declarations = sources(self._calls.inlined, exported=False)
        return module([self.out.region(), *definitions], declarations | self.out.declarations)

    def _dispatch(self, address: str, known: Collection[CodeAddress | None]) -> None:
        cases = " ".join(f"i64 {to}, label %at{to}" for to in known if to in self.covered)
        elsewhere = self.out.name("b")
        self.out.emit(f"switch i64 {address}, label %{elsewhere} [{cases}]")
        self.out.block(elsewhere)
        self.out.emit(f"ret i64 {address}")

    def _label(self, address: CodeAddress | None) -> str:
        assert address is not None
        if address in self.covered:
            return f"label %at{address}"
        self._exits.add(address)
        return f"label %to{address}"

    def _step(self, address: CodeAddress, step: Step) -> None:
        out = self.out
        out.block(f"at{address}")
        if step.needs_native_exit:
            out.emit(f"ret i64 {address | SIDE_EXIT}")
            return
        values = Values(out, PRIMITIVES, self._calls.call, address, self._holders)
        if step.op in (StepOp.BRANCH, StepOp.RETURN):
            value = values.number(step.values[0])
            values.settle()
            if step.op is StepOp.RETURN:
                self._dispatch(value, self._returns)
            else:
                out.emit(f"br i1 {value}, {self._label(step.target)}, {self._label(step.next)}")
        else:
            self._effect(step, values)
            out.emit(f"br {self._label(step.next)}")
        if values.side_exit:
            out.block(values.side_exit)
            out.emit(f"ret i64 {address | SIDE_EXIT}")
        for number, label in values.failures.items():
            out.block(label)
            out.emit(f"store i64 {number}, ptr {out.address(Assembly.FAILED_AT)}")
            out.emit("ret i64 0")

    def _effect(self, step: Step, values: Values) -> None:
        out = self.out
        if step.work:
            work = literal(step.work, Kind.FLOAT)
            out.write(
                self._work, out.value(f"fadd double {out.read(self._work, 'double')}, {work}")
            )
        if step.op is StepOp.SAFEPOINT:
            work, limit = out.read(self._work, "double"), out.read(Assembly.LIMIT, "double")
            due, serving = out.value(f"fcmp ogt double {work}, {limit}"), out.name("b")
            out.emit(f"br i1 {due}, label %{serving}, {self._label(step.next)}, {UNLIKELY}")
            out.block(serving)
            self._calls.serve(values, self._serve)
        if step.op is StepOp.DO:
            values.value(step.values[0])
        if step.op is StepOp.ASSIGN:
            self._assign(step.values[0], step.values[1], values)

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
        replaced = out.value(f"call i1 @replace(ptr {slot}, ptr {owner})")
        return values.succeeded(replaced, source.offset)
