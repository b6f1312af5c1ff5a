"""A run that is saved at a random moment, and goes on elsewhere, ends as a straight run does."""

import json
import random
import subprocess
import sys

import pytest

from n88py import demos
from n88py.compiler import native
from tests.compiler.random_programs import program
from tests.frontends.checkout import ROOT
from tests.rounds import rounds
from tests.states import relay

KEYS = ["LEFT", "RIGHT", "UP", "SPACE", "SPACE", "Z"]
NATIVE = "native_everywhere" if native.available() else "python_only"


class Relay:
    def __init__(self, folder):
        self.folder, self.expected = folder, {}

    def first_leg(self, name, load, seconds, back_end, chance):
        presses = sorted(round(chance.uniform(0, seconds), 3) for _ in range(4))
        keys = [
            (key, at, at + 0.15) for key, at in zip(chance.sample(KEYS, 4), presses, strict=True)
        ]
        straight, saved = (load(relay.boot("python_only", self.folder)) for _ in range(2))
        timeline = straight.pc.sound._timeline.copy()
        relay.play(straight, keys, 0, seconds)
        relay.play(saved, keys, 0, chance.uniform(0.1, 0.9) * straight.pc.clock.elapsed())
        saved.save_state(self.folder / f"{name}.n88s")
        start = saved.pc.clock.elapsed()
        task = {"back_end": back_end, "keys": keys, "start": start, "end": seconds}
        (self.folder / f"{name}.task").write_text(json.dumps(task))
        self.expected[name] = relay.ending(straight, timeline, 0), start, saved.output.getvalue()

    def finish(self):
        command = [sys.executable, "-m", "tests.states.relay", self.folder]
        subprocess.run(command, cwd=ROOT, check=True)
        for name, (expected, start, printed) in self.expected.items():
            found = json.loads((self.folder / f"{name}.ending").read_text("utf-8"))
            found["printed"] = printed + found["printed"]
            heard, wanted = (
                sorted(change for change in each.pop("sound") if change[1] > start + 1e-6)
                for each in (found, expected)
            )
            assert heard == [[what, pytest.approx(at, abs=1e-7)] for what, at in wanted], name
            assert found == expected, name


@pytest.mark.long
def test_each_bundled_program(tmp_path):
    chance, race = random.Random(27), Relay(tmp_path)
    for path in sorted(demos.folder().glob("*.BAS")):

        def load(machine, name=path.stem):
            machine.load_demo(name)
            return machine

        seconds = 2.5 if path.stem in ("SWARM", "SAKURA") else 0.1
        race.first_leg(path.stem, load, seconds, "eager", chance)
    assert race.expected["SAKURA"][0]["sound"]
    race.finish()


@pytest.mark.parametrize(
    ("back_end", "count"), [("templates_everywhere", 8), (NATIVE, 2)], ids=["templates", "native"]
)
def test_random_programs(tmp_path, back_end, count):
    chance, race = random.Random(count), Relay(tmp_path)
    for seed in range(rounds(count)):

        def load(machine, text=program(seed)):  # noqa: B008
            machine.execute(text)
            return machine

        race.first_leg(str(seed), load, 60, back_end, chance)
    race.finish()
