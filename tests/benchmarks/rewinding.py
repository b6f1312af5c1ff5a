"""This section shows what the history for rewinding costs a program that runs in real time."""

import time

from n88py import Machine
from n88py.frontends import typist
from n88py.frontends.blocking import BlockingHost
from tests.benchmarks import processes as p

SETTLING_SECONDS, SECONDS = 1.0, 2.0
SYNC = "WAIT &HA0,32,32:WAIT &HA0,32"
ARRAYS = [f"{n + 1} DIM A{n}(16000):FOR I=0 TO 16000 STEP 9:A{n}(I)=I:NEXT" for n in range(240)]
PROGRAMS = {
    "SWARM": None,
    "Redraws the screen": "500 CLS 2:FOR I=0 TO 19:LINE(RND*640,RND*400)-(RND*640,RND*400),"
    f"I AND 7,BF:NEXT:{SYNC}:GOTO 500",
    "Has 15 MB of arrays": "\n".join([*ARRAYS, f"500 A7(RND*999)=1:?RND:{SYNC}:GOTO 500"]),
    "Computes flat out": "500 X=SIN(X+1):GOTO 500",
}


class Watcher(BlockingHost):
    realtime = True


def played(text, records):
    """Returns the machine, and the share of the time in which it kept the processor busy."""
    machine = Machine(host=(host := Watcher()))
    if text:
        machine.execute(text)
        machine.run(until=500)
    else:
        machine.load_demo("swarm")
        typist.press(host.pc, ["SPACE", "LEFT"], " ")
    machine.run(SETTLING_SECONDS)
    if records:
        machine.states.history.start()
    started = time.thread_time()
    machine.run(SECONDS)
    return machine, (time.thread_time() - started) / SECONDS


def history(options):
    p.header("Program", "Snapshots a second", "% of the time", "MB a minute", "ms to go back")
    for name, text in PROGRAMS.items():
        (machine, busy), (_, busy_without) = played(text, True), played(text, False)
        kept = machine.states.history
        count, megabytes = len(kept), kept.size / SECONDS * 60 / 2**20
        started = time.thread_time()
        for _ in range(count):
            kept.back()
        back = 1000 * (time.thread_time() - started) / max(count, 1)
        p.row(name, count / SECONDS, 100 * (busy - busy_without) if count else 0, megabytes, back)
