"""A dump shows what a program becomes at one stage of the compiler, without running it."""

from collections.abc import Callable, Iterator
from types import CellType

from n88py import charset
from n88py.compiler.engine import Engine
from n88py.compiler.ir import Expr
from n88py.compiler.lowering import Lowering
from n88py.compiler.native import lir
from n88py.compiler.native.kernels.library import Library
from n88py.compiler.native.llvm.writer import Module
from n88py.compiler.native.regions.builder import RegionContext
from n88py.compiler.native.regions.function import RegionFunction
from n88py.compiler.native.slices import at_once
from n88py.compiler.primitives import Kind, Op
from n88py.compiler.python.region import RegionWriter, gather
from n88py.compiler.steps import Step, StepOp, Steps
from n88py.interpreter.parts import Parts
from n88py.runtime import code_address
from n88py.runtime.code_address import CodeAddress, show
from n88py.runtime.formatting import format_number
from n88py.runtime.types import Type


class Dump:
    """The dump assumes that the DEF statements above each statement have run."""

    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._safepoint = Engine(parts.context).safepoint
        self._steps: Steps = {}
        state, lowering = parts.state, Lowering(parts.context)
        before = state.settings
        statement = parts.program.start
        while code_address.line_of(statement) != code_address.END_OF_PROGRAM:
            self._steps |= lowering.statement(statement)
            if (settings := lowering.settings_after(statement)) != state.settings:
                state.settings, lowering = settings, Lowering(parts.context)
            statement = parts.program.after(statement)
        state.settings = before
        self._names = {id(cell): name for name, cell in self._cells()}
        self._temporaries: dict[int, str] = {}
        self._shared: dict[Expr, str] = {}

    def steps(self) -> str:
        return self._annotated([(a, self._step(a, step)) for a, step in self._steps.items()], ";")

    def python(self) -> str:
        """Each region starts at a step that no earlier one has covered."""
        rows: list[tuple[CodeAddress, str]] = []
        steps, covered = self._steps, {code_address.at(code_address.END_OF_PROGRAM)}
        for entry in steps:
            if entry not in covered and entry == code_address.statement_of(entry):
                order = gather(steps, entry, len(steps), covered)
                region = RegionWriter(steps, order, covered, self._safepoint)
                rows.append((entry, f"def region_at_{entry}():"))
                rows += [(at.address, f" {text}") for at, text in region.lines]
                covered.update(order)
        return self._annotated(rows, "#")

    def ir(self) -> str:
        return lir.listing(self._functions())

    def llvm(self) -> str:
        return Module(self._functions()).text

    def _functions(self) -> list[lir.Function]:
        """Lowers the whole program as one region, and lists it with the kernels that it calls."""
        context = RegionContext(library := Library(), self._safepoint, float)
        region = RegionFunction(context, self._steps)
        at_once(region.lower(entries=list(self._steps)[:1]))
        return [region.function, *library.unlinked]

    def _annotated(self, rows: list[tuple[CodeAddress, str]], comment: str) -> str:
        program, graphic = self._parts.program, self._parts.pc.text.graphic
        lines, shown = [], None
        for address, text in rows:
            if (number := code_address.line_of(address)) != shown:
                source = charset.decode(program.listed(number), graphic)
                lines.append(f"{comment} {charset.printable(source)}")
                shown = number
            lines.append(text)
        return "\n".join(lines)

    def _cells(self) -> Iterator[tuple[str, CellType]]:
        state = self._parts.state
        yield "work", self._parts.pc.clock.work
        yield "depth", state.stack.depth
        yield from zip(("tags", "marks", "limits", "increments"), state.stack.cells, strict=True)
        for holder in state.variables:
            yield holder.name, holder.cell

    def _step(self, address: CodeAddress, step: Step) -> str:
        uses, self._shared = step.uses(), {}
        text = " = ".join(self._expression(value, uses.__getitem__) for value in step.values)
        notes = [f"{step.op:<9}", text]
        if step.work:
            notes.append(f"work {step.work}")
        if step.target is not None:
            notes.append(f"then {show(step.target)}")
        if step.next is not None and step.op in (StepOp.JUMP, StepOp.SAFEPOINT):
            notes.append(f"to {show(step.next)}")
        if step.enters_subroutine and step.returns_to is not None:
            notes.append(f"and back to {show(step.returns_to)}")
        return f"{show(address):<10} {' '.join(filter(None, notes))}"

    def _expression(self, node: Expr, uses: Callable[[Expr], int]) -> str:
        if node in self._shared:
            return self._shared[node]
        args = ", ".join(self._expression(arg, uses) for arg in node.args)
        match node.op:
            case Op.CONST if node.kind is Kind.DOUBLE:
                return f"{format_number(node.data, Type.DOUBLE).decode().strip()}#"
            case Op.CONST:
                plain = node.kind is not Kind.OBJECT or isinstance(node.data, str | bool | None)
                return repr(node.data) if plain else f"<{type(node.data).__name__}>"
            case Op.LOAD:
                return self._name(node.data)
            case Op.ITEM:
                text = f"{self._name(node.data.cell)}[{args}]"
            case Op.CALL:
                text = f"{getattr(node.data.function, '__name__', 'call')}({args})"
            case Op.MATHS:
                text = f"{node.data}({args})"
            case _:
                text = f"{node.op}({args})"
        if uses(node) > 1:
            self._shared[node] = f"e{len(self._shared) + 1}"
            return f"({self._shared[node]} := {text})"
        return text

    def _name(self, cell: CellType) -> str:
        temporary = f"t{len(self._temporaries) + 1}"
        return self._names.get(id(cell)) or self._temporaries.setdefault(id(cell), temporary)
