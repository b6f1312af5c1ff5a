"""The compiler refuses a kernel that would not mean the same in native code."""

import pytest

from n88py.runtime.kernels import kernel, restartable

pytest.importorskip("llvmlite")

from n88py.compiler.native.kernels.library import Library
from n88py.compiler.native.values import NotInSubset

COUNTS = bytearray(1)


@kernel
def checks_first():
    if COUNTS[0] > 9:
        raise ValueError
    COUNTS[0] += 1


@kernel
def checks_too_late():
    COUNTS[0] += 1
    if COUNTS[0] > 9:
        raise ValueError


@kernel
def calls_twice():
    checks_first()
    checks_first()


@kernel
def calls_in_a_loop():
    while COUNTS[0]:
        checks_first()


@restartable
def may_be_repeated():
    COUNTS[0] = 1
    checks_first()


@kernel
def changes_a_type():
    value = 1
    if COUNTS[0]:
        value = 0.5
    return value


@pytest.mark.parametrize("function", [checks_first, may_be_repeated])
def test_a_kernel_may_give_up_while_that_does_no_harm(function):
    assert Library().lowered(function, []).gives_up


@pytest.mark.parametrize("function", [checks_too_late, calls_twice, calls_in_a_loop])
def test_a_kernel_may_not_give_up_after_it_has_written(function):
    with pytest.raises(NotInSubset, match="after it has written"):
        Library().lowered(function, [])


def test_a_local_has_one_type():
    with pytest.raises(NotInSubset, match="changes its type"):
        Library().lowered(changes_a_type, [])
