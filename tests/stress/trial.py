"""Types one hostile input at a Machine. Any exception but BasicError escapes."""

from contextlib import suppress

from n88py import BasicError
from n88py.runtime.errors import Pause
from tests.open_machine import OpenMachine
from tests.stress.inputs import lines_for

SECONDS = 0.01
"""Of machine time for each line: some thousands of statements."""


def attempt(seed, folder, back_end):
    machine = back_end(OpenMachine("pc88" if seed % 10 > 7 else None, "max", {1: folder}))
    pc, interpreter = machine.pc, machine.interpreter
    machine.type('1\nA,"B\n-1E39,2\n')
    for line in lines_for(seed):
        cancel = pc.clock.at(pc.clock.elapsed() + SECONDS, lambda: pc.interrupt(Pause()))
        with suppress(BasicError):
            if interpreter.store(line) is None:
                interpreter.direct(line)
        cancel()
        pc.clock.cancel_wait()
    with suppress(BasicError):
        machine.parts.files.close_all()
    return machine
