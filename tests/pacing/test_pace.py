"""How much machine time a program takes. Period speed is 4,000 statements a second."""

import pytest

SYNC = "WAIT &HA0,&H20,&H20:WAIT &HA0,&H20"
WORK = "FOR K=1 TO 50:A=K:NEXT"  # About 100 statements.


def seconds(run, text, **options):
    return run(text, **options).pc.clock.elapsed()


@pytest.mark.parametrize("loop", ["FOR I=1 TO 8000:NEXT", "FOR I%=1 TO 8000\n' wait\nNEXT I%"])
def test_an_empty_loop_takes_as_long_as_it_did(run, loop):
    assert seconds(run, loop) == pytest.approx(2, rel=0.02)
    assert seconds(run, loop, model="pc88") == pytest.approx(8000 / 750, rel=0.02)
    assert seconds(run, loop, speed="max") < 0.05


def test_a_loop_that_waits_for_sync_paces_itself(run):
    frames = f"FOR F=1 TO 564:{WORK}:K$=INKEY$:{SYNC}:NEXT"
    assert seconds(run, frames) == pytest.approx(10, rel=0.01)
    assert seconds(run, frames, speed="max") < 0.2


@pytest.mark.parametrize("poll", ['K$=INKEY$:IF K$="4" THEN X=X-1', "IF INP(&HE0)=239 THEN X=X-1"])
def test_a_game_frame_takes_as_long_as_it_did(run, poll):
    assert seconds(run, f"FOR F=1 TO 200:{WORK}:{poll}\nNEXT") == pytest.approx(5.2, rel=0.1)


def test_a_long_stretch_between_polls_is_computation(run):
    assert seconds(run, "FOR F=1 TO 20:FOR K=1 TO 900:A=K:NEXT:K$=INKEY$:NEXT") < 0.1


STOPPING_POLLS = [
    "IF INKEY$=CHR$(27) THEN END",
    "K$=INKEY$:IF K$=CHR$(27) THEN *BYE",
    'IF INKEY$<>"" THEN CLS:GOTO *BYE',
]


@pytest.mark.parametrize(
    "poll", [*STOPPING_POLLS, "IF INP(&HE9)=127 THEN END", "MOUSE 0:IF MOUSE(2,1) THEN END"]
)
def test_a_poll_that_can_only_stop_the_program_is_computation(run, poll):
    assert seconds(run, f'FOR F=1 TO 2000:{WORK}:{poll}\nNEXT\n*BYE:PRINT "BYE"') < 0.5


@pytest.mark.parametrize("poll", STOPPING_POLLS)
def test_such_a_poll_still_sees_its_key(run, poll):
    assert run(f"FOR F=1 TO 9999:{WORK}:{poll}\nNEXT\n*BYE:END", keys="\x1b").evaluate("F") < 999


@pytest.mark.parametrize(
    "loop", ['10 N=N+1:IF INKEY$="" THEN 10', '10 WHILE INKEY$="":N=N+1:WEND\n20 END']
)
def test_a_loop_that_only_waits_does_little(run, loop):
    assert run(loop, seconds=1).evaluate("N") <= 4000


def test_period_speed_paces_everything(run):
    assert seconds(run, "FOR I=1 TO 4000:A=I:NEXT") < 0.05
    assert seconds(run, "FOR I=1 TO 4000:A=I:NEXT", speed="period") == pytest.approx(2, rel=0.02)


def test_seconds_end_an_endless_loop(boot):
    for text in ("10 GOTO 10", "10 RUN", "10 ON ERROR GOTO 30\n20 ERROR 5\n30 RESUME"):
        assert boot(text).run(seconds=0.005) == "paused"


@pytest.mark.parametrize(
    "text",
    [
        "10 FOR I=0 TO 1 STEP 0\n20 IF 0 THEN FOR K=1 TO 2\n30 NEXT\n40 NEXT I",
        "10 WHILE 1\n20 IF 0 THEN WHILE 1\n30 WEND\n40 WEND",
    ],
)
def test_a_loop_closed_by_an_unexpected_end_can_be_stopped(boot, back_end, text):
    assert back_end(boot(text)).run(seconds=0.001) == "paused"


@pytest.mark.parametrize(
    ("program", "seconds"),
    [
        ("FOR I=1 TO 10000:NEXT", 13.3),
        ("DIM A%(9999):FOR I=0 TO 9999:A%(I)=I:NEXT", 42.8),
        ("FOR I=1 TO 10:LINE(0,0)-(639,199),1,BF:NEXT", 1.15),
        ("FOR I=0 TO 639:LINE(I,0)-(639-I,199),7:NEXT", 17.3),
        ("FOR I=1 TO 100:CIRCLE(320,100),90,7:NEXT", 17.6),
        ("PAINT(5,5),1,7", 3.4),
        ("DIM A%(200):FOR I=1 TO 100:GET@(0,0)-(31,31),A%:NEXT", 4.9),
        ("DIM A%(200):GET@(0,0)-(31,31),A%:FOR I=1 TO 100:PUT@(0,0),A%:NEXT", 6.7),
    ],
)
def test_the_pc88_keeps_the_rom_s_pace(run, program, seconds):
    """Source: timings in uraraworks/PC88Behavior. The programs are ours, from its descriptions."""
    machine = run(program, model="pc88", speed="period")
    assert machine.pc.clock.elapsed() == pytest.approx(seconds, rel=0.15)
