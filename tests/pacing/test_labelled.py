"""Each program's folder is its label: what it was written to be. They are model-labelled."""

from pathlib import Path

import pytest

from tests.back_ends import python_only

pytestmark = pytest.mark.long("native", "templates")

SECONDS = 12


def programs(*labels):
    paths = [path for label in labels for path in Path(__file__).with_name(label).glob("*.bas")]
    return pytest.mark.parametrize("path", sorted(paths), ids=lambda path: path.stem)


def statements_a_second(machine, seconds):
    machine.run(seconds)
    return machine.pc.clock.work.cell_contents / machine.pc.clock.elapsed()


@programs("game", "animation")
def test_what_is_played_or_watched_keeps_its_pace(boot, back_end, path):
    machine = back_end(boot(path.read_text("utf-8")))
    assert 0.5 < statements_a_second(machine, SECONDS) / machine.pc.pace.rate < 3


@programs("computation")
def test_a_computation_runs_flat_out(boot, path):
    machine = python_only(boot(path.read_text("utf-8")))
    assert statements_a_second(machine, 0.06) > 100 * machine.pc.pace.rate


@pytest.mark.parametrize("sprites", [1, 30, 36, 100, 300])
@pytest.mark.parametrize(
    "poll", ["K$=INKEY$", 'IF INKEY$="4" THEN X=1', "X=INP(&HE0) AND 1", "REM"]
)
def test_there_is_no_size_at_which_the_pace_is_lost(run, sprites, poll):
    text = (
        f"10 DIM G%(200):GET@(0,0)-(31,31),G%\n20 F=F+1:{poll}\n"
        f"30 FOR I=1 TO {sprites}:PUT@(X,I),G%:NEXT:GOTO 20"
    )
    seconds = max(sprites / 10, 1)
    auto, period = (run(text, seconds=seconds, speed=s).evaluate("F") for s in ("auto", "period"))
    assert 0.5 < auto / period < 1.5


def test_the_work_of_setting_up_is_not_waited_for(run):
    setup = "10 FOR I=1 TO 90000:A=I:NEXT\n"
    game = '20 F=F+1:IF INKEY$="4" THEN X=X-1\n30 IF F MOD 200=0 THEN 10 ELSE IF F<999 THEN 20'
    assert run(setup + game).pc.clock.elapsed() < 5


@pytest.mark.parametrize(
    "text",
    [
        "FOR I=1 TO 8000:NEXT",
        "FOR I=1 TO 113:WAIT &HA0,&H20,&H20:WAIT &HA0,&H20:NEXT",
        'FOR F=1 TO 80:FOR I=1 TO 48:A=I:NEXT:IF INKEY$="4" THEN X=1\nNEXT',
    ],
)
@pytest.mark.parametrize("factor", [0.5, 4])
def test_the_dial_divides_each_wait(run, text, factor):
    assert run(text, speed=factor).pc.clock.elapsed() == pytest.approx(2 / factor, rel=0.1)


@pytest.mark.parametrize("speed", [0, -1, float("nan"), 1e9, "fast", None])
def test_a_speed_out_of_range_is_refused(boot, speed):
    with pytest.raises(ValueError, match="a number from"):
        boot(speed=speed)


def test_a_viewer_that_keys_steer_still_computes_flat_out(boot):
    machine = boot((Path(__file__).parents[2] / "programs/MANDEL.BAS").read_text("utf-8"))
    assert statements_a_second(machine, 0.5) > 100 * machine.pc.pace.rate
