"""These sections time start-up, the window, drawing, and how time grows with size."""

import random
import re
import sys
import tempfile
import time
from pathlib import Path

from n88py import Machine
from tests.benchmarks import jobs
from tests.benchmarks import processes as p

FRAME_MS = 1000 / 56.42


def best(run, *arguments, times=5):
    return min(run(*arguments).seconds for _ in range(times))


def long_program(lines):
    body = [
        'IF A>{0} THEN PRINT "LINE";A:GOSUB 1',
        "FOR I=1 TO 3:B(I)=B(I)+SIN(A)*{0}:NEXT I",
        'A$=MID$("ABCDEFG",2,3)+STR$({0}):IF A THEN {0}',
        "DATA {0},PEAR,3.5:' A remark",
    ]
    return "".join(f"{n} {body[n % 4].format(n)}\n" for n in range(2, lines + 1))


def unseen_program(lines):
    """Each line runs once. No two runs of the benchmark get the same."""
    chance = random.Random()

    def name():
        return chance.choice("ABCDEFGHXYZ") + chance.choice(["", "1", "2"])

    def value(depth=2):
        if not depth or chance.random() < 0.3:
            return chance.choice(
                [name(), name(), str(chance.randint(1, 99)), f"{chance.random():.2f}"]
            )
        left, right = value(depth - 1), value(depth - 1)
        return chance.choice(
            [f"{left}+{right}", f"{left}-{right}", f"({left})/{chance.randint(3, 9)}"]
        )

    def dot():
        return f"({chance.randrange(640)},{chance.randrange(400)})"

    makers = [
        lambda: (
            f"LINE{dot()}-{dot()},{chance.randint(1, 7)}" + chance.choice(["", "", ",B", ",BF"])
        ),
        lambda: f"{name()}={value()}",
        lambda: f"IF {name()}{chance.choice('<>=')}{value(1)} THEN {name()}={value(1)}",
        lambda: f'PRINT "ROW {chance.randrange(9999)}";{value(1)}',
    ]
    return "".join(f"{number} {chance.choice(makers)()}\n" for number in range(1, lines + 1))


def start_up(options):
    one = "10 PRINT 1\n"
    ours = best(p.n88py, one)
    theirs = best(p.pc_basic, one)
    first_output = best(p.n88py, "1 PRINT 1:IF A=0 THEN END\n" + long_program(2000))
    p.header("Run", "Seconds", "Ratio")
    p.row("One line, PC-BASIC", theirs, "")
    p.row("One line, n88py", ours, f"{ours / theirs:.2f} of PC-BASIC")
    p.row(
        "2,000 lines, to the first output", first_output, f"{first_output / ours:.2f} of one line"
    )
    hot = "10 FOR I=1 TO 1E7:S=S+I:IF I=3E5 THEN END\n20 NEXT\n"
    for title, run in ("first", p.n88py), ("second", p.n88py_again):
        seconds = best(run, hot)
        p.row(f"A short native loop, {title} run", seconds, f"{seconds / ours:.2f} of one line")
    once = min(p.n88py(unseen_program(3000)).seconds for _ in range(3))
    p.row("3,000 new lines, each run once", once, f"{once / ours:.1f} of one line")


def interfaces(options):
    """Needs a display. The terminal is a pseudo-terminal whose output is read and dropped."""
    script = "import n88py; m = n88py.Machine(); m.load('BENCH.BAS'); m.run()"
    ways = [
        lambda text: p.timed(text + "999 SYSTEM\n", [*p.N88PY, "BENCH.BAS"]).seconds,
        p.on_terminal,
        lambda text: p.timed(text, [sys.executable, "-c", script]).seconds,
    ]
    p.header("Program", "`run` s", "Window", "Terminal", "Python API")
    texts = {"mandelbrot": p.program("mandelbrot", 300), "julia": p.program("julia", 150)}
    for name in ("table", "locate", "data_file", "records", "short_lines", "paint"):
        texts[name] = jobs.text(name, "bas", jobs.size_for(name, options.job_seconds))
    for name, text in texts.items():
        plain = p.n88py(text).seconds
        p.row(name, plain, *(way(text) / plain for way in ways))


def drawing(options):
    text = p.program("julia", 60)
    with_dots, without = (best(p.n88py, t, times=2) for t in (text, re.sub("PSET.*", "REM", text)))
    print(
        f"A 640x400 fractal takes {with_dots / without:.2f} times as long with PSET as without.\n"
    )
    p.header("Statement", "ms", "Frames")
    for title, statements in {
        "Full-screen PAINT": "C=C MOD 6+1:PAINT(5,5),C,7",
        "Full-screen filled box": "LINE(0,0)-(639,399),3,BF",
        "ROLL": "ROLL 8,8",
        "100 sprites by PUT@": "FOR S=1 TO 100:PUT@(S*6,S*3),A%:NEXT S",
    }.items():
        machine = Machine(speed="max")
        machine.execute("DIM A%(99):CIRCLE(8,8),7,6,,,,F:GET@(0,0)-(15,15),A%")
        ms = seconds_of(machine.execute, f"FOR R=1 TO 100:{statements}:NEXT R") * 10
        p.row(title, ms, ms / FRAME_MS)


def seconds_of(action, *arguments):
    start = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - start


def growth(options):
    def steps(folder, lines):
        path = Path(folder, "LONG.BAS")
        path.write_text("1 RETURN\n" + long_program(lines))
        machine = Machine()
        count = f"FOR K=1 TO {lines * 10}:"
        yield "LOAD", seconds_of(machine.load, path)
        for title, line in {
            "LIST": "LIST",
            "SAVE": 'SAVE "COPY"',
            "Run each line once": "RUN 2",
            "RENUM": "RENUM 1,,2",
            "PRINT, 10 times the lines": f'{count}PRINT K;"ITEM";K/7:NEXT',
            "PRINT #, likewise": f'OPEN "D" FOR OUTPUT AS #1:{count}PRINT #1,K;"ITEM":NEXT:CLOSE',
            "INPUT #, likewise": f'OPEN "D" FOR INPUT AS #1:{count}INPUT #1,A,A$:NEXT:CLOSE',
        }.items():
            yield title, seconds_of(machine.execute, line)

    p.header("Job", "2,000 lines s", "20,000 lines s", "Ratio")
    with tempfile.TemporaryDirectory() as folder:
        _, usual, large = (dict(steps(folder, lines)) for lines in (2000, 2000, 20000))
    for title, seconds in usual.items():
        p.row(title, seconds, large[title], large[title] / seconds)
