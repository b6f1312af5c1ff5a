"""Left alone, a Machine chooses its tiers by the clock. These functions choose them instead."""

import math
import random
import time

from n88py.compiler.native.compiler import Compiler
from n88py.runtime import code_address

MOST_STEPS = 400


def python_only(machine):
    machine.engine.policy.native_after = None
    return machine


def templates_everywhere(machine):
    """The program is run as if it were a long one."""
    python_only(machine).engine.policy.templates_after = 0
    return machine


def native_everywhere(machine):
    """Every statement is compiled to native code before it first runs."""

    def first_code(unit, start):
        covered = [start]
        for address in covered:
            step = unit.steps[address]
            onward = {step.next, step.target} - {None, *covered}
            covered += sorted(onward)[: MOST_STEPS - len(covered)]
        statements = (at for at in covered if at == code_address.statement_of(at))
        compiler = Compiler.of(unit, machine.pc, policy)
        compiler.compile({at: unit.steps[at] for at in covered}, {start, *statements})
        compiler.jobs.add(compiler.library.link())
        compiler.jobs.attend()
        while compiler.jobs.is_busy or unit.compiler_is_waiting:  # A Break left a job running.
            time.sleep(0.001)
            compiler.jobs.attend()
        return unit.native[start]

    policy = python_only(machine).engine.policy
    policy.templates_after = policy.review_after = math.inf
    machine.engine.first_code = first_code
    return machine


def eager(machine):
    """Every safepoint counts as a sign of a hot loop, so that no test depends on the time."""
    policy = machine.engine.policy
    policy.native_after, policy.warm_after, policy.grant = 0, 0, math.inf
    return machine


def changing_tiers(machine, seed):
    """Even a short program goes through templates, Python code, and plain and optimised regions."""
    chance, policy = random.Random(seed), eager(machine).engine.policy
    policy.templates_after = chance.choice([0, 100, 500])
    policy.warm_after = chance.choice([0, math.inf])
    policy.steps_per_function = chance.choice([60, 1500])
    policy.optimise_at_once = chance.choice([0, 1500])
    policy.work_per_instruction = chance.choice([0.1, 8000])
    policy.review_after = chance.choice([20, 1000])
    policy.is_strict = seed % 3 > 0  # Users' kernels lack the checks, so that form must run too.
    machine.pc.clock.attention = 0  # There is then a safepoint in every pass of a loop.
    return machine
