"""Stepping, looking and stepping back do not change what a program does."""

import random
from contextlib import suppress

import pytest

from n88py import BasicError
from n88py.compiler import native
from n88py.interpreter.debugger.status import Phase
from tests.back_ends import changing_tiers, python_only
from tests.compiler.random_programs import Writer, program
from tests.rounds import rounds

SEEDS = range(rounds(2))


def result(session):
    values = [each for each in session.debugger.variables() if each.value not in ("0", '""')]
    picture = session.machine.text(), bytes(session.machine.pc.graphics.vram)
    return session.debugger.status.message, values, picture


@pytest.mark.parametrize("seed", SEEDS)
def test_random_program(debug, seed):
    text, chance = program(seed), random.Random(seed)
    straight = debug(text, python_only, speed="max")
    straight.do("go_on")
    tiers = (lambda m: changing_tiers(m, seed)) if seed % 2 and native.available() else python_only
    session = debug(text, tiers, speed="max")
    debugger, lines = session.debugger, list(session.debugger.lines())
    session.do("step_into")
    for _ in range(25):
        if debugger.status.phase in (Phase.IDLE, Phase.ERROR):
            break
        with suppress(BasicError):
            debugger.value_of(Writer(chance.random()).number())
        match chance.choice(["step_into", "step_over", "go_on", "back", "edit"]):
            case "back":
                assert debugger.step_back() in ("", "The program cannot go back any further.")
            case "edit":
                line = chance.choice(lines)
                debugger.edit({line: b"NOTHING=0:" + debugger.lines()[line].split(b" ", 1)[1]})
            case "go_on":
                debugger.set_breakpoint(line := chance.choice(lines[: len(lines) // 2]), "1")
                session.do("go_on")
                debugger.clear_breakpoint(line)
            case command:
                session.do(command)
    if debugger.status.phase not in (Phase.IDLE, Phase.ERROR):
        session.do("go_on")
    assert result(session) == result(straight)
