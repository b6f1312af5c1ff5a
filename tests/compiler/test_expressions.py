"""Random expressions agree with an evaluator that follows the manual one operation at a time."""

import math
import operator
import struct
from fractions import Fraction

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from n88py import BasicError
from tests.rounds import rounds
from tests.runtime import exact

OVERFLOW, DIVISION_BY_ZERO = 6, 11
ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
RELATIONS = {"<": operator.lt, "=": operator.eq, ">=": operator.ge}
LOGIC = {
    "AND": operator.and_,
    "OR": operator.or_,
    "XOR": operator.xor,
    "EQV": lambda a, b: ~(a ^ b),
    "IMP": lambda a, b: ~a | b,
}


class Failure(Exception):
    pass


def rounded(value, type):
    if type == "%" and -32768 <= value <= 32767:
        return value, type
    if type != "#" and abs(value) < 2**127:
        value, type = struct.unpack("f", struct.pack("f", value))[0], "!"
    elif abs(value) < 2**127:
        value = exact.rounded(Fraction(value))
    if abs(value) >= 2**127:
        raise Failure(OVERFLOW)
    return (value if abs(value) >= 2**-128 else 0.0), type


def whole(value):
    result = int(abs(Fraction(value)) + Fraction(1, 2)) * (1 if value > 0 else -1)
    if not -32768 <= result <= 32767:
        raise Failure(OVERFLOW)
    return result


def evaluate(tree):
    name, *operands = tree
    if name in "%!#":
        return rounded(operands[0], name)
    values = [evaluate(operand) for operand in operands]
    type = max((type for _, type in values), key="%!#".index)
    a, b = values[0][0], values[-1][0]
    if name in ("/", "\\", "MOD") and not (b if name == "/" else (whole(a), whole(b))[1]):
        raise Failure(DIVISION_BY_ZERO)
    if name in ARITHMETIC:
        return rounded(
            ARITHMETIC[name](Fraction(a), Fraction(b)), "!" if name + type == "/%" else type
        )
    if name in RELATIONS:
        return -RELATIONS[name](a, b), "%"
    if name in LOGIC:
        return LOGIC[name](whole(a), whole(b)), "%"
    if name in ("\\", "MOD"):
        quotient = int(Fraction(whole(a), whole(b)))
        return rounded(quotient if name == "\\" else whole(a) - quotient * whole(b), "%")
    return {
        "0-": lambda: rounded(-a, type),
        "INT": lambda: (math.floor(a), type),
        "FIX": lambda: (math.trunc(a), type),
        "CINT": lambda: (whole(a), "%"),
        "CSNG": lambda: rounded(a, "!"),
        "CDBL": lambda: (a, "#"),
        "NOT": lambda: (~whole(a), "%"),
    }[name]()


def source(tree, assignments):
    """Every other number goes through a variable, so that it cannot be folded."""
    name, *operands = tree
    if name in "%!#":
        value = operands[0]
        text = {"%": str(value), "!": f"{value:.9E}!", "#": f"CDBL({value:.9E}!)"}[name]
        assignments.append(f"V{len(assignments)}{name}={text}")
        return f"V{len(assignments) - 1}{name}" if len(assignments) % 2 else f"({text})"
    parts = [source(operand, assignments) for operand in operands]
    return f"({parts[0]} {name} {parts[1]})" if parts[1:] else f"({name}({parts[0]}))"


sizes = st.floats(2**-60, 2**100, width=32) | st.integers(0, 70000).map(lambda n: n / 2)
floats = st.builds(operator.mul, sizes, st.sampled_from([1, -1]))
leaves = st.tuples(st.just("%"), st.integers(-32767, 32767)) | st.tuples(
    st.sampled_from("!#"), floats
)
binary = st.sampled_from([*ARITHMETIC, *ARITHMETIC, *RELATIONS, *LOGIC, "\\", "MOD"])
unary = st.sampled_from(["0-", "INT", "FIX", "CINT", "CSNG", "CDBL", "NOT"])
trees = st.recursive(
    leaves, lambda inner: st.tuples(binary, inner, inner) | st.tuples(unary, inner), max_leaves=8
)


@settings(max_examples=rounds(250), suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(tree=trees)
def test_expression(boot, back_end, tree):
    assignments = []
    expression = source(tree, assignments)
    machine = back_end(boot())
    machine.execute(f"1 ON ERROR GOTO 3:{':'.join(assignments)}\n2 R#={expression}:END")
    machine.execute("3 ON ERROR GOTO 0")
    try:
        expected = evaluate(tree)[0]
    except Failure as failure:
        expected = "error", *failure.args
    try:
        machine.run()
        found = exact.value_of(machine.parts.state.variables.scalar("R#").cell.cell_contents)
    except BasicError as error:
        found = "error", error.number
    assert found == expected
