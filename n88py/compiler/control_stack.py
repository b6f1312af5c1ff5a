"""Inline keywords use these steps to work on the control stack of `runtime/stack.py`."""

from n88py.compiler import ir
from n88py.compiler.builder import Builder, Transfer
from n88py.compiler.ir import Buffer, Expr
from n88py.compiler.primitives import Kind
from n88py.runtime import stack
from n88py.runtime.code_address import CodeAddress


class StackEmitter:
    def __init__(self, code: Builder) -> None:
        self._code = code
        frames = code.state.stack
        self._tags, self._addresses = (Buffer(cell, "q") for cell in frames.cells[:2])
        self.depth = ir.load(frames.depth, Kind.INT, (0, stack.CAPACITY))

    def tag(self, depth: Expr) -> Expr:
        return ir.item(self._tags, depth, ir.WIDE)

    def address(self, depth: Expr) -> Expr:
        return ir.item(self._addresses, depth, ir.WIDE)

    def bounds(self, counter: Kind) -> tuple[Expr, Expr]:
        """Returns the limit and the increment of the innermost loop."""
        stack = self._code.state.stack
        cells, typecode = (
            (stack.double_cells, "#") if counter is Kind.DOUBLE else (stack.cells[2:], "d")
        )
        limit, increment = (ir.item(Buffer(cell, typecode), self.depth) for cell in cells)
        return limit, increment

    def push(self, tag: int, address: CodeAddress) -> None:
        room = self.depth < stack.CAPACITY
        self._code.assign(self.depth, ir.guard(room, self.depth + 1, stack.overflow))
        self._code.assign(self.tag(self.depth), tag)
        self._code.assign(self.address(self.depth), address)

    def pop(self) -> None:
        self._code.assign(self.depth, self.depth - 1)

    def discard(self, tag: int) -> None:
        """Drops a loop that is started again while it is open, and the loops inside it."""
        found = ir.seek(self._tags, self.depth, tag)
        self._code.assign(self.depth, ir.select(self.tag(found).equals(tag), found - 1, self.depth))

    def unwind_to(
        self, tag: int, mark: CodeAddress | None, otherwise: Transfer, *args: object
    ) -> None:
        """Drops abandoned loops above the expected frame. Without that frame, calls `otherwise`."""
        code = self._code

        def expected(depth: Expr) -> Expr:
            return self.tag(depth).equals(tag) if mark is None else self.address(depth).equals(mark)

        on_top = code.skip_if(expected(self.depth))
        depth = code.to_temp(ir.seek(self._tags, self.depth, tag))
        below = code.skip_if(expected(depth))
        code.transfer(otherwise, *args)
        code.mark(below)
        code.assign(self.depth, depth)
        code.mark(on_top)
