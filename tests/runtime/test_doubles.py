"""Doubles against exact fractions, through BASIC and on both back ends."""

import random
from decimal import Context, Decimal
from fractions import Fraction

import pytest

from n88py.runtime import doubles, mbf
from n88py.runtime.types import Type
from n88py.storage.formats.tokens import constants
from n88py.storage.formats.tokens.dialects import PC88
from tests.runtime import exact
from tests.runtime.exact import any_double, rounded, value_of

COUNT = 1500


@pytest.fixture
def computed(boot, back_end):
    """Runs a statement for each row of the arrays, and gives the array R."""

    def computed(statement, result="R#", **columns):
        machine = back_end(boot())
        names = {
            name: name + ("$" if isinstance(rows[0], bytes) else "#")
            for name, rows in columns.items()
        }
        last = len(columns["A"]) - 1
        machine.execute(f"10 FOR I=0 TO {last}:{statement}:NEXT")
        machine.execute("DIM " + ",".join(f"{name}({last})" for name in [*names.values(), result]))
        arrays = machine.parts.state.variables.arrays
        for name, rows in columns.items():
            arrays[names[name]].store(0, rows)
        machine.execute("GOTO 10")
        return list(arrays[result].values())

    return computed


@pytest.mark.parametrize(
    ("operator", "rule"),
    [
        ("+", lambda a, b: a + b),
        ("-", lambda a, b: a - b),
        ("*", lambda a, b: a * b),
        ("/", lambda a, b: a / b if b else exact.HUGE * (-1 if a < 0 else 1)),
        ("<", lambda a, b: -Fraction(a < b)),
        ("=", lambda a, b: -Fraction(a == b)),
    ],
)
def test_operations(computed, operator, rule):
    chance = random.Random(operator)
    a = [any_double(chance) for _ in range(COUNT)]
    b = [any_double(chance, near=x) for x in a]
    results = computed(f"R#(I)=A#(I){operator}B#(I)", A=a, B=b)
    for x, y, result in zip(a, b, results, strict=True):
        assert value_of(result) == rounded(rule(value_of(x), value_of(y))), (x, y)


@pytest.mark.parametrize("operator", "+-")
def test_a_single_joins_a_total_exactly(computed, operator):
    chance = random.Random(operator)
    a = [any_double(chance) for _ in range(2 * COUNT)]
    b = [any_double(chance, near=x) for x in a]
    b = [(abs(y) >> 32 << 32) * (-1 if y < 0 else 1) for y in b]  # Of 24 bits.
    pairs = [(x, y) for x, y in zip(a, b, strict=True) if 3 < abs(y) >> 55 < 255]
    # Just below a power of two, the last place is half as large.
    small = [doubles.from_float(n * 2.0**-59) for n in range(-20, 21)]
    pairs += [(one, y) for one in (doubles.ONE, -doubles.ONE) for y in small]
    a, b = map(list, zip(*pairs, strict=True))
    results = computed(f"R#(I)=A#(I){operator}CSNG(B#(I))", A=a, B=b)
    for (x, y), result in zip(pairs, results, strict=True):
        term = value_of(y if operator == "+" else -y)
        assert value_of(result) == rounded(value_of(x) + term), (x, y)


def test_conversions(computed):
    chance = random.Random(1)
    a = [any_double(chance, near=doubles.ONE) for _ in range(COUNT)]
    for x, result in zip(a, computed("R#(I)=INT(A#(I))", A=a), strict=True):
        assert value_of(result) == value_of(x) // 1
    a = [x for x in a if 2.0**-100 < abs(value_of(x)) < 32767]
    for x, result in zip(a, computed("R#(I)=CINT(A#(I))", A=a), strict=True):
        assert abs(value_of(result)) == (abs(value_of(x)) + Fraction(1, 2)) // 1
    for x, result in zip(a, computed("R#(I)=CSNG(A#(I))", A=a), strict=True):
        unit = Fraction(2) ** (exact.exponent_of(abs(value_of(x))) - 24)
        assert value_of(result) == round(value_of(x) / unit) * unit


def test_reading(computed):
    chance, texts, expected = random.Random(2), [], []
    for _ in range(COUNT // 3):
        digits = str(chance.randrange(10 ** chance.randint(1, 22)))
        point, exponent = (
            chance.randint(0, len(digits)),
            chance.choice([0, chance.randint(-45, 40)]),
        )
        texts.append(f"{digits[:point]}.{digits[point:]}D{exponent}".encode())
        expected.append(exact.read(digits, exponent - len(digits) + point))
    assert list(map(value_of, computed("R#(I)=VAL(A$(I))", A=texts))) == expected


def test_printing(computed):
    chance = random.Random(3)
    ties = [doubles.from_integer(chance.randrange(10**15, 7 * 10**15) * 10 + 5) for _ in range(50)]
    a = [any_double(chance) or 1 << 55 for _ in range(COUNT)] + ties
    for x, text in zip(a, computed("R$(I)=STR$(ABS(A#(I)))", "R$", A=a), strict=True):
        assert Fraction(text.decode().replace("D", "E")) == exact.sixteen_digits(abs(value_of(x)))


DECIMAL = Context(120)


def series(x, power):
    """The sine from a power of 1, and the cosine from 0."""
    term = total = x if power else Decimal(1)
    for n in range(power + 2, 400, 2):
        term = DECIMAL.divide(DECIMAL.multiply(term, DECIMAL.multiply(x, x)), -n * (n - 1))
        total = DECIMAL.add(total, term)
    return total


def decimal(packed):
    return DECIMAL.divide(*value_of(packed).as_integer_ratio())


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("SQR", DECIMAL.sqrt),
        ("LOG", DECIMAL.ln),
        ("EXP", DECIMAL.exp),
        ("SIN", lambda x: series(x, 1)),
        ("COS", lambda x: series(x, 0)),
        ("TAN", lambda x: DECIMAL.divide(series(x, 1), series(x, 0))),
    ],
)
def test_functions_are_within_a_unit(computed, name, function):
    chance = random.Random(name)
    centres = [
        1.0,
        1.5707963267948966,
        3.141592653589793,
        1e-20,
        *(chance.uniform(0, 50) for _ in range(60)),
    ]
    a = [
        doubles.from_float(x) + chance.randint(-size, size) for x in centres for size in (4, 10**9)
    ]
    for x, result in zip(a, computed(f"R#(I)={name}(A#(I))", A=a), strict=True):
        assert value_of(result - 1) <= function(decimal(x)) <= value_of(result + 1), x


def test_the_arc_tangent_is_within_a_unit(computed):
    chance = random.Random(4)
    a = [
        x for _ in range(150) if 1e-12 < value_of(x := abs(any_double(chance, doubles.ONE))) < 1e12
    ]
    for x, result in zip(a, computed("R#(I)=ATN(A#(I))", A=a), strict=True):
        low, high = (
            DECIMAL.divide(series(y, 1), series(y, 0))
            for y in map(decimal, (result - 1, result + 1))
        )
        assert low <= decimal(x) <= high


def test_a_stored_constant_lists_as_text_that_gives_its_bits():
    chance = random.Random(5)
    for _ in range(200):
        text = f"{chance.randrange(1, 10 ** chance.randint(1, 17))}D{chance.randint(-20, 5)}"
        stored = constants.encode(text, PC88)
        assert constants.encode(constants.decode(stored, PC88), PC88) == stored, text


@pytest.mark.parametrize("text", ["9.3", ".1", "1234.5678", "1D-05"])
def test_what_release_0_1_0_stored_is_the_same_number(run, text):
    value = float(text.replace("D", "E"))  # It kept the nearest 53 bits.
    data = mbf.encode(doubles.from_float(value), Type.DOUBLE)
    assert run(f"A#=CVD({'+'.join(f'CHR$({code})' for code in data)})").evaluate("A#") == value
    assert float(constants.decode(b"\x1f" + data, PC88).rstrip("#").replace("D", "E")) == value
