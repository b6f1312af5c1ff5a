"""Compiling to native code spends only what it can save, and never holds up a game."""

import math
import threading

import pytest

from n88py.compiler import native
from n88py.compiler.tiers import Budget, Policy
from n88py.frontends.web.spare_time import SpareTime
from n88py.hardware.host import Host
from n88py.runtime.errors import Pause
from tests.back_ends import eager, python_only
from tests.benchmarks.long_programs import jumping_program

needs_llvm = pytest.mark.skipif(not native.available(), reason="the extra `fast` is not installed")
NO_GRANT = Policy(grant=0)


def test_the_budget_gains_a_fifth_of_python_s_time_and_what_native_code_saves():
    budget = Budget()
    budget.ran_in_python(work=1000, seconds=1)
    assert budget.available(NO_GRANT) == pytest.approx(0.2)
    budget.ran_natively(work=3000, seconds=0.5)
    assert budget.available(NO_GRANT) == pytest.approx(0.2 + 2.5)


@pytest.mark.parametrize(
    ("progress", "seconds_left"),
    [("J=10", 3 * 91 * 0.01 / 10), ("I=2", 1 * 0.01 / 2), ("J=0", 0), ("REM", 0)],
)
def test_the_forecast_follows_the_outermost_loop_that_has_moved(run, progress, seconds_left):
    machine, budget = run("10 FOR I=1 TO 3:FOR J=1 TO 101:STOP:NEXT J,I"), Budget()
    state = machine.parts.state
    budget.forecast(state.stack, state.variables)
    budget.ran_in_python(work=100, seconds=0.01)
    machine.execute(progress)
    budget.forecast(state.stack, state.variables)
    assert budget.available(NO_GRANT) == pytest.approx(0.2 * (0.01 + seconds_left))


@pytest.mark.parametrize(("wait", "is_forecast"), [("SLEEP 100", True), ("REM", False)])
def test_a_time_limit_is_a_forecast_only_for_an_animation(boot, wait, is_forecast):
    machine = boot(f"10 FOR I=1 TO 3:S=S+I:{wait}\n20 NEXT:STOP")
    machine.run()
    machine.pc.deadline = 11 * machine.pc.clock.elapsed()
    assert machine.engine._left_over_elapsed() == pytest.approx(10 * is_forecast)


@needs_llvm
def test_nothing_is_compiled_that_the_budget_cannot_pay_for(boot):
    machine = eager(boot("10 FOR I=1 TO 30000:S=S+1:NEXT"))
    machine.engine.policy.grant = -math.inf
    machine.run()
    assert machine["S"] == 30000 and not machine.engine.unit.native


@needs_llvm
def test_a_long_program_gives_the_same_result_when_it_is_compiled_in_parts(boot):
    text = jumping_program(lines=80, calls=20_000)
    machine, expected = eager(boot(text)), python_only(boot(text))
    machine.engine.policy.steps_per_function = 100
    assert machine.run() == expected.run()
    assert machine.text() == expected.text() and machine.engine.unit.native


@needs_llvm
def test_a_small_hot_loop_in_a_long_cycle_does_not_wait_for_the_rest(boot):
    rest = "".join(f"{line} A=A+1\n" for line in range(20, 1500))
    machine = eager(
        boot(f"10 FOR P=1 TO 2\n{rest}2000 IF P=2 THEN FOR I=1 TO 1E5:S=S+1:NEXT I\n2010 NEXT P")
    )
    machine.engine.policy.templates_after = math.inf
    machine.engine.policy.grant, machine.engine.policy.warm_after = 0.5, math.inf
    machine.run()
    assert machine["S"] == 1e5
    assert machine.engine.unit.native and len(machine.engine.unit.examined) < 200


class GameHost(Host):
    """This host holds each job back until the test runs it."""

    realtime = True

    def __init__(self):
        self.jobs = []

    def compute_aside(self, job):
        self.jobs.append(job)

    def run_a_job(self):
        (thread := threading.Thread(target=list, args=[self.jobs.pop()])).start()
        thread.join()


def game(boot, monkeypatch, text=""):
    machine = eager(boot(text, host=(host := GameHost())))
    monkeypatch.setattr(type(machine.pc.clock), "is_paced", True)
    return machine, host


@needs_llvm
def test_a_game_plays_on_while_it_is_compiled(boot, monkeypatch):
    machine, host = game(boot, monkeypatch, "10 FOR I=1 TO 9000:S=S+1:NEXT")
    for _ in range(8):
        machine.execute("S=0:GOTO 10")
        assert machine["S"] == 9000
        if host.jobs:
            host.run_a_job()
    assert machine.engine.unit.native and not machine.engine.unit.is_warm


class PageHost(Host):
    """Like the web page, this host pauses at each wait, and has no threads."""

    realtime = True

    def __init__(self):
        self.spare_time = SpareTime()

    def compute_aside(self, job):
        self.spare_time.add(job)

    def sleep(self, seconds):
        raise Pause


@needs_llvm
def test_a_game_that_pauses_at_every_safepoint_is_compiled_between_its_frames(boot, monkeypatch):
    machine = eager(boot("10 S=S+1:SLEEP 1000:GOTO 10", host=(host := PageHost())))
    monkeypatch.setattr(type(machine.pc.clock), "is_paced", True)
    monkeypatch.setattr("n88py.frontends.web.spare_time._LEAST_SECONDS", -1)
    frames = 0
    while not machine.engine.unit.native and frames < 1000:
        assert machine.run(1e6) == "paused"
        machine.pc.clock.cancel_wait()
        host.spare_time.use(until=0)
        frames += 1
    assert 10 < frames < 1000 and machine["S"] == frames


@needs_llvm
def test_code_for_a_line_that_was_typed_earlier_is_not_used(boot, monkeypatch):
    machine, host = game(boot, monkeypatch)
    for step in range(1, 5):
        machine.execute(f"S=0:FOR I=1 TO 9000:S=S+{step}:NEXT")
        assert machine["S"] == 9000 * step
        host.run_a_job()
