"""These tables give the code for each instruction of the IR that only computes a value."""

from collections.abc import Iterator
from typing import get_args

from n88py.compiler.native.lir import (
    BOOL,
    FLOAT,
    I8,
    I16,
    INT,
    POINTER,
    SINGLE,
    VECTOR,
    Opcode,
    Type,
)
from n88py.compiler.native.wasm.encoding import NAMES, OPCODES, constant

_FOR_INTEGERS = {
    **{name: f"{name}_s" for name in ("div", "rem", "shr", "lt", "le", "gt", "ge")},
    "udiv": "div_u", "urem": "rem_u", "ushr": "shr_u", "below": "lt_u", "leading_zeros": "clz",
}  # fmt: skip


def _arithmetic(type: Type) -> Iterator[tuple[str, str]]:
    for opcode in set(get_args(Opcode)) - {"load", "store"}:
        name = opcode if type in (SINGLE, FLOAT) else _FOR_INTEGERS.get(opcode, opcode)
        if code := OPCODES.get(f"{NAMES[type]}.{name}"):
            yield opcode, code


def _conversion(source: Type, target: Type) -> str:
    """The value fits, so a narrow integer needs no mask. A float that does not fit cannot trap."""
    old, new, sign = NAMES[source], NAMES[target], "u" if source in (BOOL, I8, POINTER) else "s"
    ways = (f"{way}_{old}_{sign}" for way in ("extend", "convert", "trunc_sat"))
    names = (f"{new}.{way}" for way in (*ways, f"wrap_{old}", f"promote_{old}", f"demote_{old}"))
    return next(filter(None, map(OPCODES.get, names)), "")


OPERATIONS: dict[tuple[str, Type], str] = {
    **{(opcode, type): code for type in Type for opcode, code in _arithmetic(type)},
    ("neg", INT): constant(INT, -1) + OPCODES["i64.mul"],
    ("matches", VECTOR): OPCODES["i8x16.eq"] + OPCODES["i8x16.neg"],
    ("saturate", FLOAT): OPCODES["i64.trunc_sat_f64_s"],
    ("bitcast", FLOAT): OPCODES["i64.reinterpret_f64"],
    ("bitcast", INT): OPCODES["f64.reinterpret_i64"],
}
"""A key is an opcode and the type of its first operand. The code follows that of the operands."""
CONVERSIONS = {(source, target): _conversion(source, target) for source in Type for target in Type}
LOADS = {type: OPCODES[f"{name}.load"] for type, name in NAMES.items()}
LOADS |= {I8: OPCODES["i32.load8_u"], I16: OPCODES["i32.load16_s"]}
STORES = {type: OPCODES[f"{name}.store"] for type, name in NAMES.items()}
STORES |= {I8: OPCODES["i32.store8"], I16: OPCODES["i32.store16"]}
SIZES = dict.fromkeys(Type, 4) | {I8: 1, I16: 2, INT: 8, FLOAT: 8, VECTOR: 16}
