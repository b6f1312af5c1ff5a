"""Left alone, a Machine compiles only hot loops to native code. These take that choice from it."""

import math

from n88py.compiler.native.kernels.library import Library
from n88py.compiler.native.region import NativeRegion
from n88py.runtime import code_address

MOST_STEPS = 400


def python_only(machine):
    machine.engine.native_after = None
    return machine


def native_everywhere(machine):
    def compile_at(unit, start):
        unit.long_after = math.inf
        unit.kernels = unit.kernels or Library(True)
        covered = [start]
        for address in covered:
            step = unit.steps[address]
            onward = {step.next, step.target} - {None, *covered}
            covered += sorted(onward)[: MOST_STEPS - len(covered)]
        entries = {
            start,
            *(address for address in covered if address == code_address.statement_of(address)),
        }
        NativeRegion(unit, machine.pc, covered, entries)
        unit.kernels.link()
        return unit.native[start]

    python_only(machine).engine.compile_at = compile_at
    return machine


def templates_everywhere(machine):
    """As if the program were a long one."""
    select = python_only(machine).engine._select_unit

    def select_unit():
        unit = select()
        unit.long_after = 0
        return unit

    machine.engine._select_unit = select_unit
    return machine
