"""This writer turns the low-level IR into LLVM's text, one instruction at a time."""

import struct
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from n88py.compiler.native import lir
from n88py.compiler.native.lir import BOOL, FLOAT, I8, POINTER, SINGLE, VOID, Opcode, Type

_LLVM_TYPES = "void", "i1", "i8", "i16", "i32", "i64", "i64", "float", "double", "ptr", "<16 x i8>"
_TYPES = dict(zip(Type, _LLVM_TYPES, strict=True))
_RANK_BY_SIZE = {type: rank for rank, type in enumerate(Type)}
_WEIGHTS = (
    '!0 = !{!"branch_weights", i32 2000, i32 1}',
    '!1 = !{!"branch_weights", i32 1, i32 2000}',
)

# In a template, {0} is the result, and {1} is its type. {2} is the type of the first operand, {3}
# is that of the last, and the operands start at {4}. LLVM declares intrinsics by itself.
_BINARY = {
    "add": "add", "sub": "sub", "mul": "mul", "div": "sdiv", "rem": "srem", "udiv": "udiv",
    "urem": "urem", "and": "and", "or": "or", "xor": "xor", "shl": "shl", "shr": "ashr",
    "ushr": "lshr", "eq": "icmp eq", "ne": "icmp ne", "lt": "icmp slt", "le": "icmp sle",
    "gt": "icmp sgt", "ge": "icmp sge", "below": "icmp ult",
}  # fmt: skip
_TEMPLATES = {
    **{opcode: "{0} = " + word + " {2} {4}, {5}" for opcode, word in _BINARY.items()},
    "neg": "{0} = sub {1} 0, {4}",
    "abs": "{0} = call {1} @llvm.abs.{1}({1} {4}, i1 false)",
    "leading_zeros": "{0} = call {1} @llvm.ctlz.{1}({1} {4}, i1 false)",
    "umin": "{0} = call {1} @llvm.umin.{1}({1} {4}, {1} {5})",
    "mul_high": "{0}.a = zext i64 {4} to i128\n{0}.b = zext i64 {5} to i128\n"
    "{0}.c = mul i128 {0}.a, {0}.b\n{0}.d = lshr i128 {0}.c, 64\n{0} = trunc i128 {0}.d to i64",
    "matches": "{0}.a = icmp eq {1} {4}, {5}\n{0} = zext <16 x i1> {0}.a to {1}",
    "saturate": "{0} = call i64 @llvm.fptosi.sat.i64.f64(double {4})",
    "bitcast": "{0} = bitcast {2} {4} to {1}",
    "select": "{0} = select i1 {4}, {1} {5}, {1} {6}",
    "rarely": "{0} = select i1 {4}, {1} {5}, {1} {6}, !prof !1",
    "get": "{0} = load {1}, ptr {4}",
    "set": "store {3} {5}, ptr {4}",
    "element": "{0} = getelementptr {6}, ptr {4}, i64 {5}",
    "load": "{0} = load {1}, ptr {4}, align 1",
    "load_fixed": "{0} = load {1}, ptr {4}, !invariant.load !{{}}",
    "store": "store {3} {5}, ptr {4}, align 1",
    "copy": "call void @llvm.memmove.p0.p0.i64(ptr {4}, ptr {5}, i64 {6}, i1 false)",
    "fill": "call void @llvm.memset.p0.i64(ptr {4}, i8 {5}, i64 {6}, i1 false)",
    "jump": "br label %{4}",
    "branch": "br i1 {4}, label %{5}, label %{6}",
    "expect": "br i1 {4}, label %{5}, label %{6}, !prof !0",
}
_FLOAT_TEMPLATES = {
    **_TEMPLATES,
    **{name: "{0} = f" + name + " {2} {4}, {5}" for name in ("add", "sub", "mul", "div")},
    **{name: "{0} = fcmp o" + name + " {2} {4}, {5}" for name in ("eq", "lt", "le", "gt", "ge")},
    **{name: "{0} = call {1} @llvm." + name + "({1} {4})" for name in ("floor", "ceil", "sqrt")},
    "ne": "{0} = fcmp one {2} {4}, {5}",
    "neg": "{0} = fneg {1} {4}",
    "abs": "{0} = call {1} @llvm.fabs({1} {4})",
    "copysign": "{0} = call {1} @llvm.copysign({1} {4}, {1} {5})",
}


class Module(lir.Names):
    """A module holds the text of some exported functions, and of all that they call."""

    def __init__(self, exported: Collection[lir.Function]) -> None:
        super().__init__()
        lines = [*_WEIGHTS]
        for function in lir.with_callees(exported):
            lines += self._function(function, function in exported)
        symbols = (f"{name} = external global [0 x i8]" for name in self.symbols.values())
        self.symbol_declarations = "\n".join(symbols)
        self.text = "\n".join([*lines, self.symbol_declarations])

    def describe(self, operand: lir.Operand) -> str:
        match operand:
            case lir.Constant() if operand.type in (SINGLE, FLOAT):
                return f"0x{struct.pack('>d', operand.value).hex()}"
            case lir.Constant() if operand.type is POINTER:
                return "null"
            case lir.Symbol():
                return f"getelementptr (i8, ptr {self.base(operand)}, i64 {operand.offset})"
            case Type():
                return _TYPES[operand]
        return super().describe(operand)

    def _function(self, function: lir.Function, is_exported: bool) -> Iterator[str]:
        private = function.private_bytes
        parameters = [f"{_TYPES[each.type]} {self[each]}" for each in function.parameters]
        if private:
            parameters[0] = parameters[0].replace(" ", f" noalias dereferenceable({private}) ")
        header = f"{_results(function.results)} {self[function]}({', '.join(parameters)}) nounwind"
        if not function.blocks:
            # LLVM must not fold a call such as sin(1), as its result may differ from Python's.
            yield f"declare {header}{' nobuiltin' * (FLOAT in function.results)}"
            return
        linkage = "external" if is_exported else "internal"
        yield f"define {linkage} {header}{' alwaysinline' * function.is_inline} {{"
        for block in function.blocks:
            yield f"{self[block]}:"
            for local in function.locals if block is function.blocks[0] else ():
                yield f"{self[local]} = alloca {_TYPES[local.type]}"
            yield from map(self._instruction, block.instructions)
        yield "}"

    def _instruction(self, instruction: lir.Instruction) -> str:
        operands: Sequence[Any] = instruction.operands
        name = self[instruction] = f"%v{len(self)}"
        first, last = getattr(operands[0], "type", VOID), getattr(operands[-1], "type", VOID)
        templates = _FLOAT_TEMPLATES if first is FLOAT or first is SINGLE else _TEMPLATES
        if template := templates.get(instruction.opcode):
            types = _TYPES[instruction.type], _TYPES[first], _TYPES[last]
            return template.format(name, *types, *map(self.__getitem__, operands))
        return self._irregular(instruction.opcode, name, instruction.type, *operands)

    def _irregular(self, opcode: Opcode, name: str, type: Type, first: Any, *rest: Any) -> str:
        match opcode:
            case "convert":
                return f"{name} = {_cast(first.type, type)} {self._typed(first)} to {_TYPES[type]}"
            case "call" | "call_at":
                callee, *arguments = rest if opcode == "call_at" else (first, *rest)
                call = f"call {_results(first.results)} {self[callee]}({self._typed(*arguments)})"
                return f"{name} = {call}" if first.results else call
            case "result":
                results = _results(first.operands[0].results)
                return f"{name} = extractvalue {results} {self[first]}, {self[rest[0]]}"
            case "switch":
                pairs = zip(rest[1::2], rest[2::2], strict=True)
                cases = " ".join(f"{self._typed(key)}, label %{self[to]}" for key, to in pairs)
                return f"switch {self._typed(first)}, label %{self[rest[0]]} [{cases}]"
            case "return" if rest:
                results = _results([each.type for each in (first, *rest)])
                lines, so_far = [], "undef"
                for index, each in enumerate((first, *rest)):
                    inserted = f"insertvalue {results} {so_far}, {self._typed(each)}, {index}"
                    lines.append(f"{(so_far := f'{name}.{index}')} = {inserted}")
                return "\n".join([*lines, f"ret {results} {so_far}"])
            case "return":
                return f"ret {self._typed(first)}"
        raise ValueError(f"{opcode} does not take this type")

    def _typed(self, *values: lir.Scalar) -> str:
        return ", ".join([f"{_TYPES[value.type]} {self[value]}" for value in values])


def _results(types: Sequence[Type]) -> str:
    listed = ", ".join([_TYPES[type] for type in types])
    return f"{{{listed}}}" if len(types) > 1 else listed or "void"


def _cast(source: Type, target: Type) -> str:
    is_unsigned, narrows = source in (BOOL, I8), _RANK_BY_SIZE[target] < _RANK_BY_SIZE[source]
    if _TYPES[source] == _TYPES[target]:
        return "bitcast"
    if source is POINTER:
        return "ptrtoint"
    if source in (SINGLE, FLOAT):
        return "fpext" if target is FLOAT else "fptrunc" if target is SINGLE else "fptosi"
    if target in (SINGLE, FLOAT):
        return "uitofp" if is_unsigned else "sitofp"
    return "trunc" if narrows else "zext" if is_unsigned else "sext"
