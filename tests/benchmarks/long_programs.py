"""These sections show what compiling to native code costs a long program."""

import random
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from n88py import Machine
from n88py.frontends.blocking import BlockingHost
from tests.benchmarks import processes as p

SETTLING_FRAMES = 60
"""In its first frames, a game is still being read and compiled to Python code."""


def simple_statement(chance):
    def variable():
        return chance.choice("ABCDEFGH") + str(chance.randrange(10))

    return chance.choice(
        [
            f"{variable()}={variable()}/2+{chance.randrange(99)}",
            f"S$=LEFT$(STR$({variable()})+S$,9)",
            f"PSET({chance.randrange(640)},{variable()}),{chance.randrange(8)}",
            f"IF {variable()}>{chance.randrange(99)} THEN {variable()}={variable()}/3",
        ]
    )


def jumping_program(lines, calls):
    """The program may jump to any line, so it has no small hot loop. It ends after some GOSUBs."""
    chance, routines = random.Random(lines), range(30_000, 30_000 + lines // 10)
    main = range(1, lines - len(routines))

    def statement():
        jumps = [f"IF RND<.3 THEN {chance.choice(main)}", f"GOSUB {chance.choice(routines)}"]
        return chance.choice(jumps) if chance.random() < 1 / 3 else simple_statement(chance)

    ending = f"N=N+1:IF N<{calls} THEN RETURN ELSE PRINT A1:END"
    rows = [f"{number} {statement()}" for number in main]
    return "\n".join([*rows, "29999 GOTO 1", *(f"{number} {ending}" for number in routines)])


def with_and_without(options):
    p.header("Lines", "GOSUBs", "Processor s", "Without `fast`", "Ratio", "More MB")
    for lines in (200, 2000, 20_000):
        for calls in (60_000, 600_000):
            text = jumping_program(lines, calls)
            fast, plain = p.n88py(text), p.n88py_without_fast(text)
            assert fast.output == plain.output
            seconds = fast.processor_seconds, plain.processor_seconds
            p.row(lines, calls, *seconds, seconds[0] / seconds[1], fast.megabytes - plain.megabytes)


def paced_game(lines, frames, actors):
    """In each frame, every actor runs one of many routines. The game then waits for the sync."""
    chance, starts = random.Random(lines), range(100, 100 + lines, 40)
    rows = [
        f"10 FOR T=1 TO {frames}:FOR I=1 TO {actors}",
        f"20 ON I MOD {len(starts)}+1 GOSUB {','.join(map(str, starts))}",
        '30 NEXT:PRINT ".";:WAIT &HA0,32,32:WAIT &HA0,32:NEXT:END',
    ]
    for start in starts:
        rows += [f"{number} {simple_statement(chance)}" for number in range(start, start + 39)]
        rows.append(f"{start + 39} RETURN")
    return "\n".join(rows)


class FrameTimer(BlockingHost):
    realtime, takes = True, "text"

    def __init__(self):
        super().__init__()
        self.moments = []

    def text_printed(self, text):
        self.moments.append((time.perf_counter(), time.thread_time()))


def longest_frame(options):
    """The game keeps Python code busy for most of each frame, so it is compiled as it runs."""
    p.header(
        "Lines", "Longest of the first frames, ms", "Longest later", "Busy at first", "At last"
    )
    for lines in (400, 1600):
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "GAME.BAS")).write_text(paced_game(lines, 1200, actors=300))
            p.forget_machine_code()
            machine = Machine(host=(timer := FrameTimer()))
            machine.load(path)
            machine.run()
        frames, busy = (
            [1000 * (b - a) for a, b in pairwise(c)] for c in zip(*timer.moments, strict=True)
        )
        longest = max(frames[:SETTLING_FRAMES]), max(frames[SETTLING_FRAMES:])
        p.row(lines, *longest, busy[SETTLING_FRAMES], busy[-2])
