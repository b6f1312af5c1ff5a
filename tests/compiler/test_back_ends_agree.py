"""The two back ends give the same bits, errors, error lines and machine time."""

import ctypes
import math

import pytest

from n88py import BasicError
from n88py.compiler import native
from n88py.compiler.native import cpython, lir
from n88py.compiler.native.builder import Builder
from n88py.compiler.native.slices import at_once
from n88py.compiler.native.targets import TARGET
from tests.back_ends import (
    changing_tiers,
    eager,
    native_everywhere,
    python_only,
    templates_everywhere,
)
from tests.compiler.random_jobs import job
from tests.compiler.random_programs import program
from tests.rounds import rounds

SEEDS = range(rounds(25))

pytestmark = pytest.mark.skipif(not native.available(), reason="the extra `fast` is not installed")


def trace(machine, seconds=30):
    try:
        ending = machine.run(seconds)
    except BasicError as error:
        ending = str(error), error.detail
    values = {
        (type(holder), holder.name): [value or 0 for value in holder.values()]
        for holder in machine.parts.state.variables
        if any(holder.values())
    }
    pc = machine.pc
    return ending, machine.output.getvalue(), values, pc.clock.elapsed(), bytes(pc.graphics.vram)


@pytest.mark.parametrize("seed", SEEDS)
def test_random_program(boot, seed):
    text = program(seed)
    expected = trace(python_only(boot(text)))
    assert trace(native_everywhere(boot(text))) == expected
    assert trace(templates_everywhere(boot(text))) == expected
    assert trace(changing_tiers(boot(text), seed)) == expected


@pytest.mark.parametrize("name", ["sin", "cos", "tan", "atan", "exp", "log", "pow"])
def test_native_code_calls_python_s_own_mathematics(name):
    """Windows has two C libraries, which differ in the last bits."""
    count = 2 if name == "pow" else 1
    out = Builder(lir.Function("f", [lir.FLOAT], *[lir.FLOAT] * count))
    out.return_(out.call(cpython.C_LIBRARY[name], *out.function.parameters))
    code = at_once(TARGET.compile([out.function], optimised=False, cache=None))
    function = ctypes.CFUNCTYPE(*[ctypes.c_double] * (count + 1))(code.addresses[out.function])
    cases = [(n / 7, n / 300)[:count] for n in range(1, 4000)]
    assert [c for c in cases if function(*c) != getattr(math, name)(*c)] == []


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_random_job(boot, tmp_path, seed):
    def outcome(back_end):
        (tmp_path / "CARDS").unlink(missing_ok=True)
        machine = back_end(boot(job(seed)))
        ending = trace(machine, 600)
        return ending, machine.text(), [(tmp_path / name).read_bytes() for name in ("OUT", "CARDS")]

    expected = outcome(python_only)
    assert expected[0][0] == "ended"
    assert outcome(native_everywhere) == expected
    assert outcome(templates_everywhere) == expected
    assert outcome(lambda machine: changing_tiers(machine, seed)) == expected


HOT = """
10 ON ERROR GOTO 80:DIM A%(99),W$(9)
20 FOR P=1 TO 1E9:FOR I%=0 TO 99
30 A%(I%+(P MOD 50=0))=A%(I%)+P MOD 7:X=X*1.01+SIN(I%):W$(I% MOD 10)=STR$(I%)+LEFT$(W$(3),9)
40 IF I%=P MOD 400 THEN GOSUB 70
50 NEXT I%,P
70 G=G+1:PRINT G;:RETURN
80 E=E+1:IF ERR=6 THEN X=0:A%(I%)=0
90 RESUME NEXT
"""


def test_a_hot_loop_goes_native_and_stops_at_the_same_statement(boot):
    machine = eager(boot(HOT))
    assert trace(machine, 0.5) == trace(python_only(boot(HOT)), 0.5)
    assert machine.engine.unit.compiler


def test_native_code_lets_the_stop_key_and_traps_in(boot):
    machine = native_everywhere(
        boot("10 ON KEY GOSUB 30:KEY ON\n20 N#=N#+1:GOTO 20\n30 K=K+1:RETURN")
    )
    machine.pc.clock.at(0.5, lambda: machine.pc.keyboard.press("F1"))
    machine.pc.clock.at(1.0, lambda: machine.pc.keyboard.press("STOP"))
    assert machine.run() == "broken"
    assert (machine.text(), machine.evaluate("K")) == ("Break in 20", 1)
