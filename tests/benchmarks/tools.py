"""This section times the tools through each interface, with a small program and a large one."""

import json
import random
import subprocess
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path

from PIL import Image

from n88py import Machine, demos
from tests.benchmarks import code_view, rewinding, tools_probe, web
from tests.benchmarks import processes as p
from tests.benchmarks.features import seconds_of, unseen_program
from tests.frontends.browser import chromium
from tests.frontends.checkout import environment

LINES = 5000


def large_program():
    """Makes a game with 4 MB of arrays, which has some thousands of other lines after it."""
    game = [*rewinding.ARRAYS[:64], f"500 A7(RND*999)=1:?RND:{rewinding.SYNC}:GOTO 500"]
    return "\n".join(game + unseen_program(LINES + 1000).splitlines()[1000:])


def process_seconds(folder, *arguments, typed=""):
    command = [*p.N88PY, *map(str, arguments)]
    env = environment() | {"N88PY_DATA": str(folder / "data")}
    options = {"input": typed.encode(), "capture_output": True, "env": env}
    return seconds_of(partial(subprocess.run, command, cwd=folder, check=True, **options))


def as_commands(path):
    """Each time is that of a whole process. The one that saves a state plays first."""
    seconds, briefly = partial(process_seconds, path.parent), ("--seconds", 0.01)
    play = "run", path, "--keys", " ", "--seconds", 2
    return {
        "Play for 2 s": seconds(*play),
        "Play with a profile": seconds(*play, "--profile"),
        "Save a state": seconds(*play, "--save-state", "S.n88s"),
        "Load a state": seconds("run", "S.n88s", *briefly),
        "Check": seconds("check", path),
        "Share": seconds("share", path, "page.html"),
    }


def at_piped_prompt(path):
    seconds = partial(process_seconds, path.parent, "repl")
    return {
        "Save a state": seconds(path, "--seconds", 2, "--save-state", "S.n88s", typed="RUN\n "),
        "Load a state": seconds("S.n88s", "--seconds", 0.01),
        "Check": seconds(path, typed="CHECK\n"),
    }


def in_python(path):
    machine, state = Machine(), path.with_suffix(".n88s")
    machine.load(path)
    machine.type(" ")
    return {
        "Play for 2 s": seconds_of(machine.run, 2),
        "Save a state": seconds_of(machine.save_state, state),
        "Load a state": seconds_of(machine.load_state, state),
        "Check": seconds_of(machine.execute, "CHECK"),
    }


def in_window(path):
    seconds = {}
    with code_view.window() as (host, _):
        code_view.play(host, path, tools_probe.use_tools(host, seconds), run_first=True)
    return seconds


def in_page(path):
    start = "seconds = {}; follow(probe.host, use_tools(probe.host, seconds))"
    result = "import json; json.dumps(seconds) if 'Check' in seconds else ''"
    run = "(code) => python.runPython(code)"
    with chromium() as browser, web.opened(browser, path) as (page, _):
        page.evaluate(run, Path(tools_probe.__file__).read_text() + start)
        found = page.wait_for_function(run, arg=result, polling=200, timeout=0)
        return json.loads(found.json_value())


def programs():
    ways = {
        "Command": as_commands,
        "`repl`": at_piped_prompt,
        "Python API": in_python,
        "Window": in_window,
        "Page": in_page,
    }
    texts = {"SWARM": demos.find("swarm").read_text("utf-8"), "A large game": large_program()}
    for title, text in texts.items():
        rows = defaultdict(dict)
        for way, measure in ways.items():
            with tempfile.TemporaryDirectory() as folder:
                (path := Path(folder, "GAME.BAS")).write_text(text, "utf-8")
                for tool, seconds in measure(path).items():
                    rows[tool][way] = seconds
        p.header(f"{title}, in seconds", *ways)
        for tool, times in rows.items():
            p.row(tool, *(times.get(way, "") for way in ways))
        print()


def pictures(folder):
    p.header("`picture`", "Seconds")
    for size, options in {
        (16, 16): [],
        (320, 200): ["--colours", 16, "--dither"],
        (6000, 4000): ["--screen", "--colours", 16, "--dither"],
    }.items():
        noise = Image.frombytes("RGB", (16, 16), random.randbytes(3 * 16 * 16))
        noise.resize(size).save(folder / "IN.JPG")
        seconds = process_seconds(folder, "picture", "IN.JPG", f"P{size[0]}.BAS", *options)
        p.row("{}x{}".format(*size), seconds)


def waits(options):
    programs()
    with tempfile.TemporaryDirectory() as folder:
        pictures(Path(folder))
