"""The periods are those of ymfm's YM2203: 72 clocks a count for timer A, and 1,152 for B."""

import pytest

CHIP_HZ = 3_993_600


def written(*pairs):
    return ":".join(f"OUT &H188,{register}:OUT &H18A,{value}" for register, value in pairs)


@pytest.mark.parametrize(
    ("count", "flag", "clocks"),
    [([(0x24, 100), (0x25, 2)], 1, 72 * (1024 - 402)), ([(0x26, 200)], 2, 1152 * 56)],
)
def test_a_loop_can_wait_for_a_timer(run, count, flag, clocks):
    again = written((0x27, flag * 0b10101))
    text = f"{written(*count)}:FOR I=1 TO 4:{again}:WHILE (INP(&H188) AND {flag})=0:WEND:NEXT"
    machine = run(text, seconds=1)
    assert machine.pc.clock.elapsed() == pytest.approx(4 * clocks / CHIP_HZ, rel=0.05)


@pytest.mark.parametrize(("control", "status"), [(0, 0), (3, 0), (12, 0), (7, 1), (15, 3)])
def test_a_flag_is_set_only_by_a_running_timer_that_may_set_it(run, control, status):
    assert run(f"{written((0x27, control))}:SLEEP 200:A=INP(&H188)").evaluate("A") == status
