"""PSET, LINE, CIRCLE, PAINT, DRAW and coordinates, by the dots that they leave on the screen."""

import pytest

from n88py import BasicError

pytestmark = pytest.mark.long("native")

STRIPES = "CHR$(&H55)+CHR$(&H33)+CHR$(&HF)"


def dots(machine):
    """The lit dots of the picture, with their palette numbers."""
    picture, found = machine.pc.graphics.displayed(), {}
    for y in range(400):
        row = picture[y * 640 : y * 640 + 640]
        if row.count(0) < 640:
            found |= {(x, y): colour for x, colour in enumerate(row) if colour}
    return found


def box(left, top, right, bottom):
    return {(x, y) for x in range(left, right + 1) for y in range(top, bottom + 1)}


def frame(left, top, right, bottom):
    return box(left, top, right, bottom) - box(left + 1, top + 1, right - 1, bottom - 1)


def extent(machine):
    xs, ys = zip(*dots(machine), strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def last_point(machine):
    return [machine.evaluate(f"POINT({n})") for n in range(4)]


def test_pset_rounds_steps_and_defaults_to_the_foreground(run):
    m = run("PSET(10.5,20.4),2:COLOR ,1,,5:PSET STEP(2,1):PRESET(0,0):PRESET(1,0),3")
    assert dots(m) == {(11, 20): 2, (13, 21): 5, (0, 0): 1, (1, 0): 3}


def test_a_dot_off_the_screen_only_moves_the_last_point(run):
    m = run("PSET(640,0):PSET(0,400):PSET(0,-1):PSET(-5,7)")
    assert dots(m) == {}
    assert last_point(m) == [-5, 7, -5, 7]
    assert m.evaluate("POINT(640,0)") == -1


def test_the_last_point_moves_even_if_the_colour_is_wrong(run):
    m = run("10 ON ERROR GOTO 30\n20 PSET(3,4),8:END\n30 RESUME NEXT")
    assert last_point(m) == [3, 4, 3, 4]


def test_line(run):
    m = run("LINE(4,2)-(0,0),3")
    assert dots(m) == dict.fromkeys([(0, 0), (1, 1), (2, 1), (3, 2), (4, 2)], 3)


def test_line_steps_from_the_last_point_and_then_from_its_first(run):
    m = run("POINT(10,10):LINE STEP(5,0)-STEP(2,0):LINE-(17,12)")
    assert set(dots(m)) == box(15, 10, 17, 10) | box(17, 10, 17, 12)


@pytest.mark.parametrize(("model", "lit"), [("pc98", [0, 1, 16, 17]), ("pc88", [3, 4, 19, 20])])
def test_a_style_starts_with_its_highest_bit(run, model, lit):
    m = run("LINE(0,0)-(20,0),7,,&HC000", model=model)
    assert [x for x, y in dots(m) if y == 0] == lit


def test_a_style_starts_afresh_when_clipped_and_leaves_its_gaps_alone(run):
    """Source: PC88Behavior's l4-graphics.md, 9.6."""
    m = run("PSET(2,0),2:LINE(-3,0)-(16,0),7,,49152")
    assert dots(m) == {(0, 0): 7, (1, 0): 7, (2, 0): 2, (16, 0): 7}


def test_boxes_include_their_corners(run):
    assert set(dots(run("LINE(9,8)-(2,3),,B"))) == frame(2, 3, 9, 8)
    assert set(dots(run("LINE(9,8)-(-2,-3),,BF"))) == box(0, 0, 9, 8)
    assert dots(run("LINE(0,0)-(3,3),7,BF,2")) == (
        dict.fromkeys(box(1, 1, 2, 2), 2) | dict.fromkeys(frame(0, 0, 3, 3), 7)
    )


def test_a_line_of_any_length_draws_its_visible_part(run):
    m = run("LINE(-32768,-32768)-(32767,32767):LINE(0,-1)-(32767,-32768)")
    assert set(dots(m)) == {(i, i) for i in range(400)}


def test_circle_of_radius_five(run):
    m = run("CIRCLE(20,20),5")
    octant = {(x - 20, y - 20) for x, y in dots(m) if 20 <= x <= y}
    assert octant == {(0, 5), (1, 5), (2, 5), (3, 4)}
    assert last_point(m) == [20, 20, 20, 20]


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        ("CIRCLE(100,100),40,,,,.5", (60, 80, 140, 120)),
        ("CIRCLE(100,100),40,,,,2", (80, 60, 120, 140)),
        ("CIRCLE(100,100),40,,,,0", (60, 100, 140, 100)),
        ("SCREEN 0:CIRCLE(100,100),40", (60, 160, 140, 241)),
        ("CIRCLE(100,100),40,,0,1.5708", (100, 60, 140, 100)),
        ("CIRCLE(100,100),40,,4.7124,1.5708", (100, 60, 140, 140)),
        ("CIRCLE(100,100),40,,3.1416,6.2832", (60, 100, 140, 140)),
        ("WINDOW(0,0)-(63.9,39.9):CIRCLE(10,10),4", (60, 60, 140, 140)),
        ("CIRCLE(0,0),32767,,,,,F", (0, 0, 639, 399)),
    ],
)
def test_circle_extents(run, program, expected):
    assert extent(run(program)) == expected


def test_only_a_negative_angle_draws_its_radius(run):
    drawn = dots(run("CIRCLE(100,100),40,,-.000001,1.5708"))
    assert box(100, 100, 140, 100) <= set(drawn)
    assert (100, 80) not in drawn


def test_a_filled_sector_covers_what_was_there_and_has_both_radii(run):
    drawn = dots(run("PSET(110,90):CIRCLE(100,100),40,7,0,1.5708,,F,2"))
    assert [drawn.get(dot) for dot in [(110, 90), (100, 80), (120, 100), (90, 90)]] == [
        *(2, 7, 7, None)
    ]


def test_paint_stops_at_the_border_and_covers_other_colours(run):
    m = run("LINE(2,2)-(9,9),7,B:PSET(4,4),1:PAINT(5,5),3,7:PAINT(2,2),4,7")
    assert dots(m) == dict.fromkeys(box(3, 3, 8, 8), 3) | dict.fromkeys(frame(2, 2, 9, 9), 7)


def test_paint_with_the_background_colour_ends(run):
    m = run("SCREEN 3:CLS 3:LINE(20,20)-(60,60),7,B:PSET(30,30),2\nPAINT(40,40),0,7")
    assert dots(m) == dict.fromkeys(frame(20, 20, 60, 60), 7)


def test_a_tile_starts_at_the_top_left_of_the_viewport(run):
    m = run(f'VIEW(3,1)-(12,3):PAINT(5,1),{STRIPES}+STRING$(3,0)+"X"')
    assert dots(m) == {(3 + i, y): i % 8 for i in range(10) if i % 8 for y in (1, 3)}


def test_tiles_have_a_byte_for_each_plane(run):
    m = run(f"COLOR ,,,,2:LINE(0,0)-(7,0),,BF,{STRIPES}+CHR$(255)")
    assert dots(m) == {(x, 0): 8 + x for x in range(8)}
    assert dots(run("SCREEN 2:LINE(0,0)-(7,0),,BF,CHR$(&H81)")) == {(0, 0): 1, (7, 0): 1}


def test_view_shifts_clips_fills_and_frames(run):
    m = run("VIEW(10,20)-(14,23),1,2:LINE(2,-9)-(2,99),4")
    assert dots(m) == (
        dict.fromkeys(box(10, 20, 14, 23), 1)
        | dict.fromkeys(frame(9, 19, 15, 24), 2)
        | dict.fromkeys(box(12, 20, 12, 23), 4)
    )
    assert [m.evaluate(f"VIEW({n})") for n in range(4)] == [10, 20, 14, 23]
    assert [m.evaluate(f"POINT({x},0)") for x in (-1, 0, 2, 5)] == [-1, 1, 4, -1]


def test_window_maps_its_corners_onto_the_viewport(run):
    m = run("VIEW(100,50)-(300,150):WINDOW(-1,-1)-(1,1):PSET(-1,-1):PSET(1,1):PSET(.5,0)")
    assert set(dots(m)) == {(100, 50), (300, 150), (250, 100)}
    assert last_point(m) == [0.5, 0, 150, 50]
    assert [m.evaluate(f"WINDOW({n})") for n in range(4)] == [-1, -1, 1, 1]
    maps = ["MAP(.5,0)", "MAP(.5,1)", "MAP(50,2)", "MAP(50,3)"]
    assert [m.evaluate(call) for call in maps] == [150, 75, -0.5, 0]


def test_halfway_between_two_dots_rounds_up_under_any_window(run):
    for size in (1, 3, 7, 100, 1234.5):
        assert set(dots(run(f"WINDOW(-{size},-{size})-({size},{size}):PSET(0,0)"))) == {(320, 200)}


def test_cls_2_fills_the_viewport_and_goes_to_its_corner(run):
    m = run("PSET(0,0):VIEW(4,4)-(6,6):WINDOW(5,6)-(9,9):POINT(7,7):COLOR ,3:CLS 2")
    assert dots(m) == {(0, 0): 7} | dict.fromkeys(box(4, 4, 6, 6), 3)
    assert last_point(m) == [5, 6, 0, 0]


@pytest.mark.parametrize(
    ("commands", "end"),
    [
        ("U5", (100, 95)),
        ("d5 r", (101, 105)),
        ("L5", (95, 100)),
        ("E5", (105, 95)),
        ("F5", (95, 95)),
        ("G5", (95, 105)),
        ("H5", (105, 105)),
        ("M7,8", (7, 8)),
        ("S2W-3,+4", (94, 108)),
        ("A1R5D2", (102, 95)),
        ("A3R5D2", (98, 105)),
        ("R=N;D&H10;", (103, 116)),
        ("X=A$;X=A$;", (104, 102)),
        ("NR5", (0, 0)),
        ("S1.5E7F7G7H7", (100, 100)),
    ],
)
def test_draw_moves(run, commands, end):
    m = run(f'N=3:A$="R2D1":POINT(100,100):DRAW "{commands}"')
    assert tuple(last_point(m)[2:]) == end


def test_draw_boxes_paints_and_remembers_its_settings(run):
    m = run('DRAW "C2Z4":DRAW "BM1,1Q4,4BF2P BM10,1T3,3"')
    assert dots(m) == (
        dict.fromkeys(box(2, 2, 4, 4) | box(11, 2, 12, 3), 4)
        | dict.fromkeys(frame(1, 1, 5, 5) | frame(10, 1, 13, 4), 2)
    )


def test_draw_takes_styles_and_tiles_until_the_next_screen(run):
    m = run(f'T$={STRIPES}:DRAW "Y&HA000;R4 Z=T$;BM0,2T8,2":SCREEN 3:DRAW "BM0,9R1"')
    drawn = dots(m)
    assert [x for x, y in drawn if y in (0, 9)] == [0, 2, 0, 1]
    assert [drawn[x, 3] for x in range(1, 8)] == [1, 2, 3, 4, 5, 6, 7]


def test_turtle_takes_double_steps_across_a_200_line_screen(run):
    m = run('D=5:CMD TURTLE "PU MV10,20 PD PC2 RP2[RP2[FD(D) RT90]]"', model="pc88")
    assert {(x, y // 2): c for (x, y), c in dots(m).items()} == dict.fromkeys(
        frame(10, 15, 20, 20), 2
    )


@pytest.mark.parametrize(
    ("program", "number"),
    [
        ("PSET(0,0),16", 5),
        ("PSET(0,0),-1", 5),
        ("PSET(32768,0)", 6),
        ("WINDOW(0,0)-(1E-30,1E-30):PSET(1E30,0)", 6),
        ("LINE(0,0)-(1,1),7,BF,&HF0F0", 5),
        ("LINE(0,0)-(1,1),7,,70000", 6),
        ("LINE(0,0)-(1,1),7,FB", 2),
        ('LINE(0,0)-(1,1),7,B,"ABC"', 13),
        ("CIRCLE(0,0),-1", 5),
        ("CIRCLE(0,0),1E30", 6),
        ("CIRCLE(0,0),9,,7", 5),
        ("PAINT(640,0)", 5),
        ('PAINT(0,0),"AB"', 5),
        ("VIEW(0,0)-(640,9)", 5),
        ("VIEW(9,0)-(9,9)", 5),
        ("WINDOW(0,0)-(0,9)", 5),
        ("PRINT POINT(4)", 5),
        ('DRAW "K"', 5),
        ('DRAW "M1"', 5),
        ('DRAW "R=A$;"', 13),
        ('DRAW "S"+STRING$(100,"9")+"R"+STRING$(100,"9")', 6),
        ('A$="X=A$;":DRAW A$', 5),
        ('CMD TURTLE "RP255[RP255[RP255[RP255[]]]]"', 5),
        ('CMD TURTLE "RP2[FD1"', 5),
    ],
)
def test_errors(run, program, number):
    with pytest.raises(BasicError) as caught:
        run(program)
    assert caught.value.number == number
