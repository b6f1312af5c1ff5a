"""Left alone, a Machine compiles only hot loops to native code. These take that choice from it."""

from n88py.compiler import native
from n88py.runtime import places

MOST_STEPS = 400


def python_only(machine):
    machine.interpreter.engine.native_after = None
    return machine


def native_everywhere(machine):
    def compile_at(unit, start):
        covered = [start]
        for where in covered:
            step = unit.steps[where]
            onward = {step.next, step.target} - {None, *covered}
            covered += sorted(onward)[: MOST_STEPS - len(covered)]
        entries = {start, *(where for where in covered if where == places.statement_of(where))}
        native.NativeRegion(unit, machine.pc, covered, entries)
        return unit.native[start]

    python_only(machine).interpreter.engine.compile_at = compile_at
    return machine
