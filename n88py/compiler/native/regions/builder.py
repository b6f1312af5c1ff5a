"""This builder keeps what the steps of one region share: its slots and its ways out."""

from collections.abc import Callable, Mapping
from functools import partial, reduce
from types import CellType

from n88py.compiler.ir import Expr
from n88py.compiler.native import cpython, lir
from n88py.compiler.native.kernels.library import Library
from n88py.compiler.native.lir import FLOAT, INT, POINTER, Block, Constant, Scalar, Type
from n88py.compiler.native.strings import Strings
from n88py.compiler.native.values import Span, Value
from n88py.compiler.primitives import Kind, Op
from n88py.compiler.steps import Location, Safepoint
from n88py.runtime import code_address
from n88py.runtime.code_address import CodeAddress

SIDE_EXIT = 1 << 49
"""This flag on a returned address says that Python code must do the step there."""
TYPES = {
    Kind.BOOL: lir.BOOL,
    Kind.INT: INT,
    Kind.SINGLE: lir.SINGLE,
    Kind.DOUBLE: INT,
    Kind.FLOAT: FLOAT,
}
SCRATCH_BYTES = 520
LIMIT, FAILED_AT = range(2)
"""The first two slots hold the limit of work, and the number of the call that raised."""

Primitives = Mapping[Op, Callable[["RegionBuilder", Expr], Value]]


class RegionContext:
    """All the functions of one region share this. Their first parameter points to the slots.

    A slot has eight bytes. It holds a numeric variable, or the address of a buffer.
    """

    def __init__(self, library: Library, safepoint: Safepoint, serve: Callable[[], float]) -> None:
        """`serve` takes the place of the safepoint's own function, and returns the next limit."""
        self.library, self.safepoint, self.serve = library, safepoint, serve
        self.slots: dict[int, tuple[int, CellType, Type]] = {}
        """The id of a cell gives the number of its slot, the cell and the slot's type."""
        self.calls: list[Location | None] = [None]
        """The number in FAILED_AT is an index into this list of the calls that can raise."""


class RegionBuilder(Strings):
    def __init__(self, primitives: Primitives, context: RegionContext, inlines: bool) -> None:
        """With `inlines`, small kernels become part of the function's own code."""
        super().__init__(lir.Function("region", [INT], POINTER, INT))
        self.library, self.safepoint, self.inlines = context.library, context.safepoint, inlines
        self._slots, self._calls = context.slots, context.calls
        self.assigned: dict[int, lir.Local] = {}
        """Each slot that the function changes has a copy in a local."""
        self.guards: list[Scalar] = []
        """These conditions must hold before the next branch or effect, and share one test."""
        self._primitives = primitives
        self._pointers: dict[int, lir.Instruction] = {}
        self._scratches: list[Scalar] = []
        self.work = self.slot_of(self.safepoint.work, FLOAT)
        self.begin_step(code_address.HALT)

    def slot_of(self, cell: CellType, type: Type) -> int:
        return self._slots.setdefault(id(cell), (FAILED_AT + 1 + len(self._slots), cell, type))[0]

    def slot_pointer(self, slot: int) -> Scalar:
        if slot not in self._pointers:
            operands = self.function.parameters[0], Constant(INT, slot), INT
            self._pointers[slot] = lir.Instruction("element", POINTER, operands)
            self.function.blocks[0].instructions.insert(0, self._pointers[slot])
            self.function.private_bytes = max(self.function.private_bytes, 8 * slot + 8)
        return self._pointers[slot]

    def will_assign(self, slot: int, type: Type) -> None:
        if slot not in self.assigned:
            self.assigned[slot] = self.local(type, self.load(type, self.slot_pointer(slot)))

    def read_slot(self, slot: int, type: Type) -> Scalar:
        if slot in self.assigned:
            return self.get(self.assigned[slot])
        return self.emit("load_fixed", type, self.slot_pointer(slot))

    def write_slot(self, slot: int, value: Scalar) -> None:
        """Writes both the copy and the slot, so that leaving the region is only a `return`."""
        self.set(self.assigned[slot], value)
        self.store(self.slot_pointer(slot), value)

    def begin_step(self, address: CodeAddress) -> None:
        self._address, self._first_block = address, self.block
        self._known: dict[Expr, Value] = {}
        self._side_exit: Block | None = None
        self._failures: dict[int, Block] = {}
        self._scratches_used = 0
        self._arena_is_emptied = False

    def end_step(self) -> None:
        if self._side_exit:
            self.enter(self._side_exit)
            self.return_(Constant(INT, self._address | SIDE_EXIT))
        for number, block in self._failures.items():
            self.enter(block)
            self.store(self.slot_pointer(FAILED_AT), Constant(INT, number))
            self.return_(Constant(INT, 0))

    def empty_arena(self) -> None:
        """Has the step start by freeing the bytes that kernels made in earlier steps."""
        if not self._arena_is_emptied:
            self._arena_is_emptied = True
            operands = self.library.arena, Constant(INT, 0)
            self._first_block.instructions.insert(0, lir.Instruction("store", lir.VOID, operands))

    def allocate(self, length: Scalar) -> Span:
        """The length is known to be less than SCRATCH_BYTES."""
        if self._scratches_used == len(self._scratches):
            self._scratches.append(cpython.buffer_symbol(bytearray(SCRATCH_BYTES), "scratch"))
        self._scratches_used += 1
        return Span(self._scratches[self._scratches_used - 1], length)

    def emit_pending_guards(self, *conditions: Scalar) -> None:
        """Takes the side exit unless these conditions and all the pending guards hold."""
        guards, self.guards = [*self.guards, *conditions], []
        if guards:
            passed = reduce(partial(self.op, "and"), guards[:-1], guards[-1])
            self._side_exit = self._side_exit or Block("side_exit")
            self.go_on_if(passed, self._side_exit)

    def raise_unless(self, condition: Scalar, offset: int | None) -> None:
        """Leaves the region, with Python's exception pending, unless the condition holds."""
        if self._calls[-1] != (location := Location(self._address, offset)):
            self._calls.append(location)
        self.go_on_if(condition, self._failures.setdefault(len(self._calls) - 1, Block("raised")))

    def value(self, node: Expr) -> Value:
        if node not in self._known:
            self._known[node] = self._primitives[node.op](self, node)
        return self._known[node]

    def scalar(self, node: Expr) -> Scalar:
        value = self.value(node)
        assert isinstance(value, Scalar)
        return value

    def span(self, node: Expr) -> Span:
        value = self.value(node)
        assert isinstance(value, Span)
        return value

    def either(self, test: Scalar, *sides: Callable[[], Value], likely: bool = False) -> Value:
        """Chooses between two sides, and keeps the guards and values of each side within it."""

        def apart(side: Callable[[], Value]) -> Value:
            outer, self._known = self._known, dict(self._known)
            value = side()
            self.emit_pending_guards()
            self._known = outer
            return value

        self.emit_pending_guards()
        return self.choose(test, *(partial(apart, side) for side in sides), likely=likely)
