from decimal import ROUND_HALF_UP, Context, Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from n88py import BasicError, Machine
from n88py.runtime import mbf
from n88py.runtime.formatting import format_number
from n88py.runtime.types import Type

# As measured on a PC-8801.
PRINTED = {
    "1/3": ".333333",
    "999999": "999999",
    "999999.5": "1E+06",
    "1234567": "1.23457E+06",
    "1841145": "1.84115E+06",
    "10000000": "10000000",
    "-34281.25": "-34281.3",
    "1D15": "1000000000000000",
    "1D16": "1D+16",
    "CDBL(1/3)": ".3333333432674408",
    "1E-7": ".0000001",
    "1E-8": "1E-08",
    "1.5E-7": "1.5E-07",
    "1.23456E-2": ".0123456",
    "1.23456E-3": "1.23456E-03",
    "1/3000": "3.33333E-04",
    "1#/3": ".3333333333333333",
    "1#/70": ".01428571428571429",
    "1#/700": "1.428571428571429D-03",
    "2D-16": "2D-16",
}


@pytest.mark.parametrize(("expression", "text"), PRINTED.items())
def test_printing(run, expression, text):
    assert run(f"PRINT {expression}").text().strip() == text


def test_a_single_stored_in_a_double_shows_its_noise(run):
    assert run("A#=1/3:PRINT A#").text() == " .3333333432674408"


@given(st.floats(2**-120, 2**126, width=32))
def test_a_single_survives_the_original_format(value):
    assert mbf.decode(mbf.encode(-value, Type.SINGLE)) == -value


@given(st.floats(2**-126, 2**126, width=32) | st.integers(1, 2**24).map(lambda n: n / 16))
def test_a_single_prints_as_its_exact_value_rounded_half_up(value):
    printed = format_number(value, Type.SINGLE).decode()
    assert Decimal(printed) == Context(6, ROUND_HALF_UP).create_decimal(value)


@pytest.mark.parametrize(
    ("model", "number", "message"),
    [
        ("pc98", 10, "Duplicate Definition"),
        ("pc98", 11, "Division by Zero"),
        ("pc98", 51, "Unprintable error"),
        ("pc98", 55, "Input past end"),
        ("pc98", 65, "File already exist"),
        ("pc98", 74, "Illegal operation"),
        ("pc88", 11, "Division by zero"),
        ("pc88", 60, "File not OPEN"),
        ("pc88", 24, "?"),
    ],
)
def test_error_messages(model, number, message):
    with pytest.raises(BasicError) as caught:
        Machine(model).execute(f"ERROR {number}")
    assert (caught.value.number, str(caught.value)) == (number, message)
