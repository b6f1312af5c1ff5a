"""Arguments at and beyond the edge of what a statement usually gets."""

import pytest

from n88py import BasicError
from tests.keywords.test_drawing import dots

pytestmark = pytest.mark.long("native")


@pytest.mark.parametrize(
    "statement",
    [
        "PSET(1,1),14",
        "PRESET(1,1),14",
        "C=14:POINT(0,0):PSET STEP(1,1),C",
        "LINE(0,1)-(5,1),14",
        "LINE(0,0)-(5,5),1,BF,14",
        "CIRCLE(4,1),3,14",
        "CIRCLE(2,2),9,1,,,,F,14",
        "PAINT(9,9),14",
        'DRAW "BM0,1 C14 R5"',
        "VIEW(0,0)-(9,9),14",
        "COLOR ,14:CLS 2",
        "COLOR ,,,14:PSET(1,1)",
    ],
)
def test_the_first_use_of_a_colour_above_7_draws(boot, back_end, statement):
    machine = back_end(boot(f"{statement}:A=POINT(1,1)"))
    machine.run()
    assert machine.evaluate("A") == 14


def test_a_code_above_7_makes_the_palette_one_of_4096_colours(run):
    """A code is green, red and blue, and each digit counts 17."""
    machine = run("SCREEN 3:COLOR=(4,2):COLOR=(1,&H08F):COLOR=(2,&H007):COLOR=(9,&H120)")
    entries = machine.pc.graphics.palette_rgb()
    assert [entries[n] for n in (4, 1, 2, 9)] == [
        (255, 0, 0),
        (136, 0, 255),
        (0, 0, 119),
        (34, 17, 0),
    ]


def test_the_pc88_names_the_palette_mode_that_takes_such_a_code(run):
    with pytest.raises(BasicError) as caught:
        run("COLOR=(1,&H08F)", model="pc88")
    assert "COLOR ,,,,1" in caught.value.detail
    run("COLOR ,,,,1:COLOR=(1,&H08F)", model="pc88")


@pytest.mark.parametrize(
    ("statement", "number"),
    [
        ("A=ASC(CHR$(32768))", 6),
        ("A=ASC(CHR$(256))", 5),
        ("LINE(0,0)-(9,0),7,,65536", 6),
        ("LINE(0,0)-(9,0),7,,-32769", 6),
        ("COLOR@(32768,0)-(2,0),2", 6),
        ("COLOR@(80,0)-(2,0),2", 5),
    ],
)
def test_an_argument_beyond_an_integer_is_an_overflow(run, statement, number):
    """Source: uraraworks/PC88Behavior, for CHR$ and LINE. COLOR@ follows their rule."""
    with pytest.raises(BasicError) as caught:
        run(statement, model="pc88")
    assert caught.value.number == number


def dots_on_the_pc88(machine):
    machine.run()
    return {(x, y // 2) for x, y in dots(machine)}


def test_a_filled_box_off_the_screen_leaves_a_dot_on_the_pc88(boot, back_end, run):
    """Source: uraraworks/PC88Behavior, l4-s9u. It infers that the corners are clamped."""

    def drawn(statement):
        return dots_on_the_pc88(back_end(boot(statement, model="pc88")))

    assert drawn("LINE(-30,-30)-(-10,-10),7,BF") == {(0, 0)}
    assert drawn("LINE(-30,-30)-(-10,-10),7,B") == set()
    assert drawn("LINE(700,300)-(800,250),7,BF") == {(639, 199)}
    assert dots(run("LINE(-30,-30)-(-10,-10),7,BF")) == {}


@pytest.mark.parametrize(
    ("negative", "same_as", "count"),
    [(-2, 1, 112), (-100, 1, 112), (-0.001, 0, 41), (-0.5, 0.5, None), (-1.5, 0.5, None)],
)
def test_a_negative_ratio_is_never_inverted(boot, back_end, negative, same_as, count):
    """Source: uraraworks/PC88Behavior, l4-s9v. The last case follows from its rule."""
    one, other = (
        dots_on_the_pc88(back_end(boot(f"CIRCLE(320,100),20,7,,,{ratio}", model="pc88")))
        for ratio in (negative, same_as)
    )
    assert one == other
    assert count in (None, len(one))
