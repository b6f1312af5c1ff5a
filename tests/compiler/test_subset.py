"""A kernel gives Python's result in native code. Under test, leaving the subset is an error."""

import ctypes
import math
import random

import pytest

from n88py.compiler import native
from n88py.compiler.native import lir
from n88py.compiler.native.builder import Builder
from n88py.compiler.native.kernels.library import Library
from n88py.compiler.native.slices import at_once
from n88py.compiler.native.targets import TARGET
from n88py.compiler.native.values import NotInSubset
from n88py.runtime import doubles
from n88py.runtime.kernels import Wide, kernel
from tests.back_ends import native_everywhere

pytestmark = pytest.mark.skipif(not native.available(), reason="the extra `fast` is not installed")

BUFFER = bytearray(4)
GAVE_UP = -999


def compiled(function, is_strict=True):
    """Returns the native form of a kernel that takes two integers and gives one."""
    library, out = Library(is_strict), Builder(lir.Function("test", [lir.INT], lir.INT, lir.INT))
    arguments = out.function.parameters
    finished, result = library.lowered(function, arguments).invoke(out, arguments)
    out.return_(out.select(finished, out.convert(result, lir.INT), GAVE_UP))
    code = at_once(TARGET.compile([out.function], optimised=True, cache=None))

    def call(a, b):
        result = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 3)(code.addresses[out.function])(a, b)
        if library.faults:
            library.faults.raise_any()
        return result

    return call


@kernel
def sliced(a, b):
    return len(b"hello"[a:b])


@kernel
def indexed(a, b):
    return b"hello"[a]


@kernel
def added(a, b):
    return a + b


@kernel
def multiplied(a, b):
    a *= b
    return a >> 1


@kernel
def negated(a, b):
    return -a


@kernel
def shifted_left(a, b):
    return a << b


@kernel
def shifted_right(a, b):
    return a >> b


@kernel
def divided(a, b):
    return a // b


@kernel
def stored(a, b):
    BUFFER[0] = a
    return BUFFER[0]


@kernel
def rounded(a, b):
    return math.floor(a * 1e10)


@kernel
def counted(a, b):
    total = 0
    for index in range(0, a, b):
        total += index
    return total


@kernel
def narrowed(a, b):
    product: Wide = a * b
    return product


@kernel
def cubed(a, b):
    cube: Wide = a * a * a >> 100
    return cube


@pytest.mark.parametrize(
    ("function", "inside", "outside", "fault"),
    [
        (sliced, (1, 9), (0, -1), "negative bound"),
        (sliced, (9, 2), (-2, 5), "negative bound"),
        (indexed, (4, 0), (-1, 0), "index"),
        (added, (2**63 - 2, 1), (2**63 - 1, 1), "wraps"),
        (added, (-(2**63) + 1, -1), (-(2**63), -1), "wraps"),
        (multiplied, (2**31, 2**31), (2**32, 2**32), "wraps"),
        (negated, (2**63 - 1, 0), (-(2**63), 0), "wraps"),
        (shifted_left, (-1, 63), (1, 63), "wraps"),
        (shifted_right, (-5, 63), (5, 64), "shift"),
        (divided, (-7, 2), (7, -2), "divisor"),
        (stored, (255, 0), (256, 0), "does not fit"),
        (rounded, (3, 0), (10**10, 0), "too large"),
        (counted, (9, 2), (-9, -2), "step"),
        (narrowed, (-(2**31), 2**32), (2**31, 2**32), "too large"),
        (cubed, (2**42, 0), (2**43, 0), "wraps"),
    ],
)
def test_a_step_outside_the_subset_is_raised(function, inside, outside, fault):
    call = compiled(function)
    assert call(*inside) == function(*inside)
    with pytest.raises(NotInSubset, match=f"{fault}.* in {function.__name__}"):
        call(*outside)


def test_for_a_user_a_negative_bound_is_left_to_python():
    assert compiled(sliced, is_strict=False)(0, -1) == GAVE_UP


@kernel
def cancelling(a, b):
    return (a << 40) - b * 2**40


@kernel
def masked(a, b):
    return a * b + 1 & 0xFFFF


@pytest.mark.parametrize("function", [cancelling, masked])
def test_terms_may_wrap_if_the_result_fits(function):
    assert compiled(function)(2**50 + 3, 2**50) == function(2**50 + 3, 2**50)


@kernel
def wide_mixture(a, b):
    count = b & 127
    high: Wide = (a * b >> count) - a + (1 << (count >> 1) + 60) >> 64
    low: Wide = a * b - (a * b >> 40 << 40)
    return high ^ low


def test_wide_integers_agree_with_python():
    call, chance = compiled(wide_mixture), random.Random(1)
    for _ in range(5000):
        a, b = (chance.randrange(-(2**62), 2**62) >> chance.randrange(63) for _ in range(2))
        assert call(a, b) == wide_mixture(a, b), (a, b)


@kernel
def among(a, b):
    return 3 in (a, 4, b)


def test_a_match_is_kept_past_an_item_that_is_known_to_differ():
    assert [compiled(among)(*pair) for pair in [(3, 0), (0, 3), (0, 0)]] == [1, 1, 0]


def test_a_fault_in_a_kernel_ends_a_program_under_test(boot, monkeypatch):
    monkeypatch.setattr(doubles, "LEADING_ONE", 1 << 60)
    with pytest.raises(NotInSubset, match="wraps in multiply"):
        native_everywhere(boot("10 A#=3:B#=A#*A#")).run()
