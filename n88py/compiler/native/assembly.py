"""A region's LLVM function, and the block of memory that it works on."""

from types import CellType

from n88py.compiler.ir import Expr
from n88py.compiler.native import cpython
from n88py.compiler.native.emitter import Emitter, float_literal
from n88py.compiler.primitives import FLOATS, Kind, Op
from n88py.compiler.steps import Location

TYPES = {
    Kind.BOOL: "i1",
    Kind.INT: "i64",
    Kind.SINGLE: "float",
    Kind.DOUBLE: "i64",
    Kind.FLOAT: "double",
}
RELATIONS = {Op.LT: "slt", Op.LE: "sle", Op.GT: "sgt", Op.GE: "sge", Op.EQ: "eq", Op.NE: "ne"}
SCRATCH_BYTES = 520


def literal(value: float, kind: Kind) -> str:
    return float_literal(value) if kind in FLOATS else str(value).lower()


class Assembly(Emitter):
    """The block has a word for each numeric variable and each buffer's address, after two words
    of its own: the limit of work, and which call raised.
    """

    LIMIT, FAILED_AT, _FIRST_VARIABLE = range(3)

    def __init__(self) -> None:
        super().__init__()
        self.variables: list[tuple[CellType, Kind | None]] = []
        """What the rest of the block holds. The kind of a buffer is None."""
        self.assigned: dict[int, str] = {}
        """The type of each word that the function changes."""
        self.calls: list[Location | None] = [None]
        """Those that can raise, by the number that FAILED_AT then holds."""
        self._words: dict[int, int] = {}

    def words(self) -> list[tuple[int, CellType, Kind | None]]:
        return [(self._words[id(cell)], cell, kind) for cell, kind in self.variables]

    def scratch(self, number: int) -> str:
        return self.local(f"%scratch{number}", f"[{SCRATCH_BYTES} x i8]")

    def slot(self, cell: CellType) -> str:
        self.objects.append(cell)
        return cpython.slot(cell)

    def word_of(self, cell: CellType, kind: Kind | None) -> int:
        if id(cell) not in self._words:
            self._words[id(cell)] = len(self.variables) + self._FIRST_VARIABLE
            self.variables.append((cell, kind))
        return self._words[id(cell)]

    def address(self, word: int) -> str:
        self._prologue[f"%word{word}"] = f"getelementptr i64, ptr %block, i64 {word}"
        return f"%word{word}"

    def will_assign(self, word: int, type: str) -> None:
        """Such a word is also kept in a register. Each change is still written through to the
        block, so that leaving costs nothing more than a return.
        """
        self.assigned[word] = type
        self.address(word)

    def read(self, word: int, type: str) -> str:
        if word in self.assigned:
            return self.value(f"load {type}, ptr %copy{word}")
        return self.value(f"load {type}, ptr {self.address(word)}, !invariant.load !{{}}")

    def write(self, word: int, value: str) -> None:
        self.emit(f"store {self.assigned[word]} {value}, ptr %copy{word}")
        self.emit(f"store {self.assigned[word]} {value}, ptr %word{word}")

    def variable(self, node: Expr) -> int:
        return self.word_of(node.data, node.kind)

    def region(self) -> str:
        copies = []
        for word, type in self.assigned.items():
            copies += [
                f"%copy{word} = alloca {type}",
                f"%first{word} = load {type}, ptr %word{word}",
                f"store {type} %first{word}, ptr %copy{word}",
            ]
        size = 8 * (len(self.variables) + self._FIRST_VARIABLE)
        header = f"i64 @region(ptr noalias dereferenceable({size}) %block, i64 %start) nounwind"
        return self.definition(header, *copies)
