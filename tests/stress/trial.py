"""Gives n88py one hostile input. Any exception but an expected BasicError escapes."""

from contextlib import chdir, suppress
from functools import partial
from pathlib import Path

from click.testing import CliRunner

from n88py import BasicError
from n88py.cli import n88py
from n88py.hardware import picture
from n88py.runtime.errors import Pause
from tests.open_machine import OpenMachine
from tests.stress.inputs import lines_for
from tests.stress.pictures import picture_for
from tests.stress.states import PROBE, state_for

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


def attempt_state(seed, folder, back_end):
    """Loads a hostile state, and runs it. Returns whether it was taken."""
    drive, path, outside = (Path(folder, name) for name in ("drive", "S.n88s", "OUTSIDE"))
    drive.mkdir(exist_ok=True)
    outside.write_bytes(b"kept")
    path.write_bytes(state_for(seed, outside))
    machine = back_end(OpenMachine(None, "max", {1: drive}))
    machine.execute("10 REM")
    before = machine.states.take()
    try:
        machine.load_state(path)
    except BasicError as error:
        assert "\n" not in error.detail
        assert machine.states.take() == before
        return False
    machine.pc.sound.render(0, 100)
    machine.type("N\n")
    for action in partial(machine.run, SECONDS), partial(machine.execute, PROBE):
        pause = partial(machine.pc.interrupt, Pause())
        machine.pc.clock.at(machine.pc.clock.elapsed() + SECONDS, pause)
        with suppress(BasicError):
            action()
    machine.states.restore(machine.states.take())
    picture.compose(machine.pc)
    with suppress(BasicError):
        machine.close_files()
    assert outside.read_bytes() == b"kept"
    return True


def attempt_picture(seed, folder, back_end):
    """Converts a hostile picture. Returns whether it was taken; if so, its listing must run."""
    data, arguments = picture_for(seed)
    Path(folder, "IN").write_bytes(data)
    with chdir(folder):
        result = CliRunner().invoke(n88py, ["picture", "IN", *arguments], catch_exceptions=False)
    if result.exit_code:
        assert result.exit_code == 2 and [path.name for path in Path(folder).iterdir()] == ["IN"]
        return False
    machine = back_end(OpenMachine(None, "max", {1: folder}))
    machine.load(Path(folder, arguments[0]))
    assert machine.run() == "ended"
    return True
