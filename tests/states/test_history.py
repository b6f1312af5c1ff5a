import time

import pytest

from n88py.frontends.blocking import BlockingHost
from n88py.hardware.host import Host
from n88py.interpreter.states import history
from n88py.runtime.errors import Pause

SYNC = "WAIT &HA0,32,32:WAIT &HA0,32"
SCRIBBLES = """10 DIM A(999),A$(99)
20 N=N+1:A(RND*999)=N:A$(RND*99)=STR$(N):LINE-(RND*639,RND*399),N AND 7:PRINT N;
30 IF N MOD 7=0 THEN PLAY "MBC64":DIM B(N):ERASE B:GOSUB 20 ELSE 20"""


def recorded(machine, count):
    snapshots = []
    for _ in range(count):
        machine.run(0.00005)
        machine.states.history.record()
        snapshots.append(machine.states.take())
    return snapshots


def test_each_snapshot_comes_back_exactly(start):
    machine = start(SCRIBBLES, seconds=0, speed="max")
    snapshots = recorded(machine, 30)
    assert list(machine.states.history) == snapshots[::-1]


def test_rewinding_goes_back_a_snapshot_at_a_time_and_play_goes_on(start):
    machine = start("10 N=N+1:K$=INPUT$(1):GOTO 10")
    kept, seen = machine.states.history, []
    for _ in range(3):
        kept.record()
        machine.type(" ")
        machine.run()
    while kept.back():
        seen.append(machine["N"])
    machine.type(" ")
    machine.run()
    assert (seen, machine["N"], len(kept)) == ([3, 2, 1], 2, 1)


def test_the_oldest_snapshots_make_room(start, monkeypatch):
    monkeypatch.setattr(history, "_MOST_BYTES", 20_000)
    machine = start(SCRIBBLES, seconds=0, speed="max")
    snapshots, kept = recorded(machine, 30), machine.states.history
    assert kept.size <= 20_000
    assert 1 < len(kept) < 30
    assert list(kept) == snapshots[::-1][: len(kept)]


def test_an_edit_is_never_rewound_but_a_chain_is(start, tmp_path):
    (tmp_path / "NEXT.BAS").write_text("10 K$=INPUT$(1)")
    machine = start('10 K$=INPUT$(1):RUN "NEXT"')
    machine.states.history.record()
    machine.type(" ")
    machine.run()
    assert machine.states.history.back()
    assert "NEXT" in machine.listed()[0]
    machine.execute("20 END")
    assert not machine.states.history.back()


class Watcher(BlockingHost):
    realtime = True

    def __init__(self, is_sliced):
        self.is_sliced, self.is_enough = is_sliced, lambda: False

    def sleep(self, seconds):
        (Host if self.is_sliced else BlockingHost).sleep(self, seconds)

    def refresh(self):
        if self.is_enough():
            self.pc.interrupt(Pause())


@pytest.mark.parametrize("is_sliced", [False, True], ids=["blocking", "sliced"])
def test_a_paced_game_is_recorded_between_its_frames(boot, is_sliced):
    machine = boot(f"10 A=A+1:PRINT A:B=B+1:{SYNC}:GOTO 10", host=Watcher(is_sliced))
    kept = machine.states.history
    kept.start()
    machine.pc.host.is_enough = lambda: len(kept) > 2
    while len(kept) <= 2:
        machine.run()
        time.sleep(0.002)
    while kept.back():
        assert machine["A"] == machine["B"]


@pytest.mark.parametrize("program", ["FOR I=1 TO 300000:X=X+I:NEXT", f"FOR I=1 TO 20:{SYNC}:NEXT"])
def test_a_computation_or_a_still_screen_is_not_recorded(boot, program):
    machine = boot(program, host=Watcher(False))
    machine.states.history.start()
    machine.run()
    assert len(machine.states.history) <= 1  # The start of a run is kept for the debugger.
