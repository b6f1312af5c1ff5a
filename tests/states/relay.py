"""Runs a program to a set time with set keys, from its start or from a saved state.

As a script, it goes on from each state in a folder, and writes down how each run ended.
"""

import io
import json
import math
import sys
import zlib
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path

from n88py import BasicError
from n88py.frontends import typist
from n88py.frontends.headless import StreamHost
from n88py.hardware import picture
from n88py.runtime.errors import Pause
from tests import back_ends
from tests.open_machine import OpenMachine


def boot(back_end, folder):
    output = io.StringIO()
    host = StreamHost(io.BytesIO(), output)
    machine = OpenMachine(drives={1: folder}, clock=datetime(1985, 4, 1), host=host)
    getattr(back_ends, back_end)(machine).output = output
    if back_end != "templates_everywhere":
        machine.engine.policy.templates_after = math.inf  # Templates pace no frame.
    machine.expect_saving()
    return machine


def play(machine, keys, start, end):
    """Runs from one time to another. Each of `keys` is a name, and when it goes down and up."""
    pc = machine.pc
    for key, down, up in keys:
        if down > start:
            pc.clock.at(down - start, partial(typist.press, pc, [key], typist.character_of(key)))
        elif up > start:
            pc.keyboard.down.add(key)
        if up > start:
            pc.clock.at(up - start, partial(pc.keyboard.release, key))
    pc.deadline = end - start
    pc.clock.at(end - start, lambda: pc.interrupt(Pause()))
    pc.host.supply_keys = lambda wait: True
    with suppress(BasicError):
        machine.interpreter.resume() if start else machine.run()


def ending(machine, timeline, start):
    """Returns all that a user could notice. `start` is the time that the machine calls 0."""
    changes = timeline.take(math.inf)
    return {
        "text": machine.text(),
        "picture": zlib.crc32(picture.png(machine.pc)),
        "variables": repr(
            sorted(machine.states.take().data["basic"]["variables"]["values"].items())
        ),
        "sound": [[repr(each[1:]), start + each.time] for each in changes],
        "printed": machine.output.getvalue(),
    }


if __name__ == "__main__":
    for path in Path(sys.argv[1]).glob("*.n88s"):
        task = json.loads(path.with_suffix(".task").read_text("utf-8"))
        machine = boot(task["back_end"], path.parent)
        timeline = machine.pc.sound._timeline.copy()
        machine.load_state(path)
        if machine.states.is_running:
            play(machine, task["keys"], task["start"], task["end"])
        result = ending(machine, timeline, task["start"])
        path.with_suffix(".ending").write_text(json.dumps(result), "utf-8")
