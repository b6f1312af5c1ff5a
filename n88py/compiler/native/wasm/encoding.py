"""This module knows WebAssembly's binary format.

Code is a string with one character for each byte. Two more characters are hints, which say whether
the branch after them is taken. They let code be joined and repeated without any count of offsets.
"""

import re
import struct
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

from n88py.compiler.native.lir import FLOAT, INT, SINGLE, VECTOR, Type

UNLIKELY, LIKELY = _HINTS = "\u0100\u0101"
NO_RESULT = "\x40"
NAMES = dict.fromkeys(Type, "i32") | {type: str(type) for type in (INT, SINGLE, FLOAT, VECTOR)}
"""Each of the IR's types is held in one of these five."""
_VALUE_TYPES = {"i32": "\x7f", "i64": "\x7e", "f32": "\x7d", "f64": "\x7c", "v128": "\x7b"}
TYPES = {type: _VALUE_TYPES[name] for type, name in NAMES.items()}


@lru_cache(maxsize=4096)
def unsigned(number: int) -> str:
    return chr(number) if number < 128 else chr(number & 127 | 128) + unsigned(number >> 7)


@lru_cache(maxsize=4096)
def signed(number: int) -> str:
    if -64 <= number < 64:
        return chr(number & 127)
    return chr(number & 127 | 128) + signed(number >> 7)


def _numbered(first: int, type: str, names: str, prefix: str = "") -> dict[str, str]:
    """Gives each name the next opcode. An opcode that has a prefix is written as a number."""
    return {
        f"{type}.{name}".lstrip("."): prefix + (unsigned if prefix else chr)(number)
        for number, name in enumerate(names.split(), first)
    }


_INTEGER_TESTS = "eqz eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u"
_FLOAT_TESTS = "eq ne lt gt le ge"
_INTEGER_WORK = "clz ctz popcnt add sub mul div_s div_u rem_s rem_u and or xor shl shr_s shr_u"
_FLOAT_WORK = "abs neg ceil floor trunc nearest sqrt add sub mul div min max copysign"
OPCODES = {
    **_numbered(0x00, "", "unreachable nop block loop if else"),
    **_numbered(0x0B, "", "end br br_if br_table return call call_indirect"),
    **_numbered(0x1A, "", "drop select"),
    **_numbered(0x20, "local", "get set tee"),
    **_numbered(0x28, "", "i32.load i64.load f32.load f64.load"),
    **_numbered(0x2C, "i32", "load8_s load8_u load16_s"),
    **_numbered(0x36, "", "i32.store i64.store f32.store f64.store i32.store8 i32.store16"),
    **_numbered(0x41, "", "i32.const i64.const f32.const f64.const"),
    **_numbered(0x45, "i32", _INTEGER_TESTS),
    **_numbered(0x50, "i64", _INTEGER_TESTS),
    **_numbered(0x5B, "f32", _FLOAT_TESTS),
    **_numbered(0x61, "f64", _FLOAT_TESTS),
    **_numbered(0x67, "i32", _INTEGER_WORK),
    **_numbered(0x79, "i64", _INTEGER_WORK),
    **_numbered(0x8B, "f32", _FLOAT_WORK),
    **_numbered(0x99, "f64", _FLOAT_WORK),
    **_numbered(0xA7, "i32", "wrap_i64"),
    **_numbered(0xAC, "i64", "extend_i32_s extend_i32_u"),
    **_numbered(0xB2, "f32", "convert_i32_s convert_i32_u convert_i64_s convert_i64_u demote_f64"),
    **_numbered(0xB7, "f64", "convert_i32_s convert_i32_u convert_i64_s convert_i64_u promote_f32"),
    **_numbered(0xBD, "i64", "reinterpret_f64"),
    **_numbered(0xBF, "f64", "reinterpret_i64"),
    **_numbered(0, "i32", "trunc_sat_f32_s trunc_sat_f32_u trunc_sat_f64_s", "\xfc"),
    **_numbered(4, "i64", "trunc_sat_f32_s trunc_sat_f32_u trunc_sat_f64_s", "\xfc"),
    **_numbered(10, "memory", "copy fill", "\xfc"),
    **_numbered(0, "v128", "load", "\xfd"),
    **_numbered(11, "v128", "store", "\xfd"),
    **_numbered(35, "i8x16", "eq", "\xfd"),
    **_numbered(78, "v128", "and andnot or xor", "\xfd"),
    **_numbered(97, "i8x16", "neg", "\xfd"),
}
_CONSTANTS = {type: OPCODES.get(f"{name}.const", "") for type, name in NAMES.items()}


def constant(type: Type, value: float) -> str:
    if type is FLOAT or type is SINGLE:
        return _CONSTANTS[type] + struct.pack("<d" if type is FLOAT else "<f", value).decode("l1")
    half = 1 << (63 if type is INT else 31)  # An address above 2 GB becomes a negative number.
    return _CONSTANTS[type] + signed((int(value) + half) % (2 * half) - half)


def sized(contents: str) -> str:
    return unsigned(len(contents)) + contents


def vector(items: Collection[str]) -> str:
    return unsigned(len(items)) + "".join(items)


def signature(parameters: Iterable[Type], results: Iterable[Type]) -> str:
    return "\x60" + "".join(vector([TYPES[t] for t in types]) for types in (parameters, results))


def without_hints(code: str) -> str:
    return code.replace(LIKELY, "").replace(UNLIKELY, "")


def hints_in(code: str) -> Iterator[str]:
    """Yields an entry of the section of branch hints for each hint in a function's body."""
    for count, hint in enumerate(re.finditer(f"[{_HINTS}]", code)):
        yield unsigned(hint.start() - count) + sized(chr(hint[0] == LIKELY))
