"""The hot loop of each program in the benchmark stays in native code."""

import sys
from collections import Counter
from pathlib import Path

import pytest

from n88py.compiler import native
from n88py.compiler.native.region import NativeRegion
from n88py.runtime import doubles
from tests.back_ends import eager

pytestmark = pytest.mark.skipif(not native.available(), reason="the extra `fast` is not installed")

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"
MOST_CALLS = 2000
"""A second of machine time has a million statements. Python only empties a full buffer now and
then, and the loop with the fewest passes, which is that of `paint`, makes more than this."""


def python_calls(boot, path):
    """Counts the calls from and to native code in a second of machine time, after a first one."""
    machine = eager(boot(path.read_text("utf-8").replace("\n20 N=2\n", "\n20 N=1000\n")))
    assert machine.run(1) == "paused"
    calls = Counter()

    def profile(frame, event, argument):
        callers = frame.f_code, frame.f_back.f_code
        if event == "call" and any(
            code is NativeRegion.run.__code__ or code.co_filename == "<BASIC>" for code in callers
        ):
            calls[frame.f_code.co_name] += 1

    sys.setprofile(profile)
    try:
        assert machine.run(1) == "paused"
    finally:
        sys.setprofile(None)
    return calls, machine


@pytest.mark.parametrize("path", sorted(BENCHMARKS.glob("*/*.bas")), ids=lambda path: path.stem)
def test_the_hot_loop_calls_no_python(boot, path):
    calls, machine = python_calls(boot, path)
    assert calls.total() < MOST_CALLS, calls
    assert calls["run"] and calls["region"] < 10 and machine.engine.unit.native, calls


def test_a_function_that_is_no_longer_a_kernel_is_noticed(boot, monkeypatch):
    monkeypatch.delattr(doubles.divide, "is_kernel")
    calls, _ = python_calls(boot, BENCHMARKS / "programs/orbit.bas")
    assert calls["divide"] > MOST_CALLS
