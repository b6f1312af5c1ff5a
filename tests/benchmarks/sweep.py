"""This section times each keyword in a hot loop, by repeating a statement of its example."""

import re
import tempfile
import time
from contextlib import chdir
from pathlib import Path

from n88py import BasicError, Machine
from n88py.compiler.declarations import Effect
from n88py.keywords import all_keywords, parser
from tests.benchmarks import processes as p

CANNOT_REPEAT = Effect.JUMPS | Effect.BRANCHES | Effect.LOOPS | Effect.WAITS
_FILE = 'OPEN "F" FOR OUTPUT AS #1:FOR I=1 TO 2000:PRINT #1,"A,B":NEXT:CLOSE\n'
_READING = _FILE + 'OPEN "F" FOR INPUT AS #1\n@IF EOF(1) THEN CLOSE:OPEN "F" FOR INPUT AS #1\n'
OWN_LOOPS = {
    "READ": "DATA 1.5\n@RESTORE:READ A",
    "RESTORE": "DATA 1.5\n@RESTORE",
    "INPUT#": _READING + "INPUT #1,A$",
    "LINE INPUT#": _READING + "LINE INPUT #1,A$",
    "INPUT$": _READING + "A$=INPUT$(1,#1)",
    "EOF": _READING,
    "OPEN": _FILE + '@OPEN "F" FOR INPUT AS #1:CLOSE',
    "KILL": '@OPEN "F" FOR OUTPUT AS #1:CLOSE:KILL "F"',
    "NAME": _FILE + '@NAME "F" AS "G":NAME "G" AS "F"',
    "CHDIR": '@CHDIR "."',
    **dict.fromkeys(["MKDIR", "RMDIR"], '@MKDIR "D":RMDIR "D"'),
    **dict.fromkeys(["DIM", "ERASE"], "@DIM A(9):ERASE A"),
    "LINE": "@LINE(9,9)-(40,30),7",
    "INP": "@A=INP(&HE0)",
    "REM": "@REM",
    "ERROR": "ON ERROR GOTO *SKIP\n@ERROR 5\nGOTO *AGAIN\n*SKIP:RESUME NEXT",
    "ON ERROR GOTO": "@ON ERROR GOTO *AGAIN",
    "ON EVENT GOSUB": "@ON KEY GOSUB *AGAIN",
    "ON TIME GOSUB": '@ON TIME$="12:00:00" GOSUB *AGAIN',
    "EVENT SWITCH": "@KEY(1) ON",
}
"""These keywords have examples that cannot simply be repeated. The loop starts at the @."""
SHOWN = 20
SECONDS = 0.3


def looped(keyword):
    """Returns the example up to its last use of the keyword, which it then repeats for ever."""
    if own := OWN_LOOPS.get(keyword.name):
        own = own.replace("@", "*AGAIN:ROUNDS#=ROUNDS#+1:") + "\nGOTO *AGAIN"
        return "".join(f"{n} {line}\n" for n, line in enumerate(own.split("\n"), 1)).encode()
    lines = keyword.example.encode("cp932").splitlines()
    for row, line in reversed(list(enumerate(lines))):
        number, text = re.fullmatch(rb"(\d* ?)(.*)", line).groups()
        for statement in reversed(parser().parse(text).statements):
            if keyword.name in (statement.name, *(token.spelling for token in statement.tokens)):
                start, end = statement.tokens[0].start, statement.tokens[-1].end
                body = text[start:end]
                if keyword.kind == "function" and statement.name == "PRINT":
                    body = b":".join(assignments(keyword, statement.tokens, text)) or body
                loop = b"WHILE 1:ROUNDS#=ROUNDS#+1:" + body + b":WEND"
                return b"\n".join([*lines[:row], number + text[:start] + loop])
    return None


def assignments(keyword, tokens, text):
    """Takes the first call alone, so that PRINT is not what is timed."""
    first = next(i for i, token in enumerate(tokens) if token.spelling == keyword.name)
    last = first
    if [token.spelling for token in tokens[first + 1 : first + 2]] == ["("]:
        depth = 0
        for last in range(first + 1, len(tokens)):
            depth += tokens[last].nesting
            if not depth:
                break
    yield (b"Z$=" if "$" in keyword.name else b"Z=") + text[tokens[first].start : tokens[last].end]


def microseconds(program, folder):
    """Returns None if the statement fails or waits when it is repeated."""
    path = Path(folder, "SWEEP.BAS")
    path.write_bytes(program)
    machine = Machine(drives={1: folder}, speed="max")
    machine.load(path)
    seconds, start = 0.001, time.perf_counter()
    try:
        while True:
            before, began = machine.evaluate("ROUNDS#"), time.perf_counter()
            if machine.run(seconds) != "paused":
                return None
            now = time.perf_counter()
            if now - start > SECONDS or seconds > 1000:
                rounds = machine.evaluate("ROUNDS#") - before
                return (now - began) * 1e6 / rounds if rounds else None
            seconds *= 2
    except BasicError:
        return None


def slowest(options):
    times, left_out = {}, []
    for keyword in all_keywords().values():
        if keyword.kind == "command" or keyword.missing or keyword.effects & CANNOT_REPEAT:
            continue
        with tempfile.TemporaryDirectory() as folder, chdir(folder):  # COPY saves pictures there.
            program = looped(keyword)
            if result := program and microseconds(program, folder):
                times[f"{keyword.name} ({keyword.kind})"] = result
            else:
                left_out.append(keyword.name)
    p.header("Keyword", "Microseconds a round")
    for name in sorted(times, key=times.get, reverse=True)[:SHOWN]:
        p.row(name, times[name])
    print(f"\n{len(times)} were timed. These cannot be repeated: {', '.join(left_out)}.")
