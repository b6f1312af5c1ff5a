"""Lines, ellipses and fills against slow and obvious versions of their rules."""

import math
import random
from fractions import Fraction

import pytest

from n88py.hardware.clock import Clock
from n88py.hardware.graphics import Graphics
from n88py.hardware.graphics.bitmaps import pack, unpack
from n88py.hardware.graphics.ellipses import Ellipse, draw_ellipse
from n88py.hardware.graphics.flood import flood
from n88py.hardware.graphics.lines import draw_line
from n88py.hardware.graphics.viewport import Box
from n88py.hardware.models import PC98

CENTRE = (320, 200)


def blank(view=None):
    graphics = Graphics(PC98, Clock(realtime=False))
    if view:
        graphics.view.set_box(view)
    return graphics


def dots(graphics, colour=7):
    found, at = set(), -1
    while (at := graphics.vram.find(colour, at + 1)) >= 0:
        found.add((at % 640, at // 640))
    return found


def ellipse(shape, radii=(), fill=None, view=None, centre=CENTRE):
    graphics = blank(view)
    draw_ellipse(graphics.canvas, centre, shape, list(radii), 7, fill)
    return graphics


def line_rule(start, end):
    (x1, y1), (x2, y2) = sorted((start, end), key=lambda dot: dot[1])
    dx, dy, side = abs(x2 - x1), y2 - y1, 1 if x2 >= x1 else -1
    long, short = max(dx, dy), min(dx, dy)
    steps = [
        (i, math.floor(Fraction(i * short, long or 1) + Fraction(1, 2))) for i in range(long + 1)
    ]
    return {(x1 + side * i, y1 + j) if dx >= dy else (x1 + side * j, y1 + i) for i, j in steps}


def circle_rule(radius):
    found = set()
    for x in range(radius + 1):
        y = round(math.sqrt(radius**2 - x**2))
        if x <= y:
            found |= {(a * p, b * q) for p, q in ((x, y), (y, x)) for a in (1, -1) for b in (1, -1)}
    return found


def random_arc(chance):
    return Ellipse(
        chance.randint(0, 60),
        chance.randint(0, 60),
        chance.uniform(0, math.tau),
        chance.uniform(0, math.tau),
    )


def test_lines_follow_the_pixel_rule_in_every_direction():
    for dx in range(-9, 10):
        for dy in range(-9, 10):
            graphics, end = blank(), (320 + dx, 200 + dy)
            draw_line(graphics.canvas, CENTRE, end, 7)
            assert dots(graphics) == line_rule(CENTRE, end), end


def test_a_clipped_line_is_drawn_afresh_between_its_rounded_crossings():
    graphics = blank()
    draw_line(graphics.canvas, (-10, 0), (20, 10), 7)
    assert dots(graphics) == line_rule((0, 3), (20, 10))


def test_wild_lines_stay_in_the_viewport():
    chance, view = random.Random(1), Box(100, 50, 300, 150)
    graphics = blank(view)
    for reach in [400] * 300 + [32767] * 100:
        start, end = ((chance.randint(-reach, reach), chance.randint(-reach, reach)) for _ in "12")
        draw_line(graphics.canvas, start, end, 7, chance.choice([0xFFFF, 0xF0F0]))
    drawn = dots(graphics)
    assert drawn
    assert all(view.holds(*dot) for dot in drawn)


def test_circles_follow_the_pixel_rule():
    for radius in range(200):
        expected = {(320 + x, 200 + y) for x, y in circle_rule(radius)}
        assert dots(ellipse(Ellipse(radius, radius))) == expected, radius


def test_a_huge_circle_shows_its_visible_part():
    centre = (320, 32767)
    expected = {(x, 32767 - round(math.sqrt(32767**2 - (x - 320) ** 2))) for x in range(640)}
    assert dots(ellipse(Ellipse(32767, 32767), centre=centre)) == expected


def test_a_filled_ellipse_is_what_paint_finds_inside_it():
    chance = random.Random(2)
    for _ in range(60):
        shape = Ellipse(chance.randint(1, 150), chance.randint(1, 150))
        painted = ellipse(shape)
        flood(painted.canvas, CENTRE, 2, 7)
        assert ellipse(shape, fill=2).vram == painted.vram, shape


def test_arcs_are_the_part_of_the_circle_between_their_angles():
    chance = random.Random(3)
    for _ in range(60):
        shape = random_arc(chance)._replace(across=50, down=50)
        drawn = {(x - 320, y - 200) for x, y in dots(ellipse(shape))}
        assert drawn <= circle_rule(50)
        sweep = (shape.end - shape.start) % math.tau
        for x, y in circle_rule(50):
            turn = (math.atan2(-y, x) - shape.start) % math.tau
            if min(turn, math.tau - turn, abs(turn - sweep)) > 0.03:
                assert ((x, y) in drawn) == (turn < sweep), shape


def test_a_sector_holds_paint_and_its_own_fill_leaves_no_gaps():
    chance, view = random.Random(4), Box(250, 130, 390, 270)
    for _ in range(300):
        shape = random_arc(chance)
        graphics = ellipse(shape, (shape.start, shape.end), fill=2, view=view)
        inside = dots(graphics, 2)
        flood(graphics.canvas, view[:2], 4, 7)
        assert dots(graphics, 2) == inside, shape


def test_a_filled_sector_has_the_area_of_its_angle():
    graphics = ellipse(Ellipse(100, 100, 5, 1), (5, 1), fill=7)
    area = 100**2 * (math.tau - 4) / 2
    assert len(dots(graphics)) == pytest.approx(area, rel=0.03)


def test_clipping_an_ellipse_changes_no_dot():
    chance = random.Random(5)
    for _ in range(100):
        shape = random_arc(chance) if chance.random() < 0.5 else Ellipse(*random_arc(chance)[:2])
        view = Box.sized(chance.randint(220, 390), chance.randint(100, 270), 50, 50)
        whole, clipped = ellipse(shape, fill=2), ellipse(shape, fill=2, view=view)
        for colour in (2, 7):
            assert dots(clipped, colour) == {dot for dot in dots(whole, colour) if view.holds(*dot)}


def test_paint_reaches_exactly_the_four_connected_dots():
    chance, view = random.Random(6), Box(5, 3, 44, 32)
    cells = [(x, y) for x in range(5, 45) for y in range(3, 33)]
    for _ in range(30):
        graphics, free = blank(view), set()
        for cell in cells:
            colour = chance.choice([7, 7, 0, 1, 2, 0])
            graphics.canvas.plot(cell, [0], colour)
            free |= {cell} if colour != 7 else set()
        seed, expected = chance.choice(cells), dots(graphics, 2)
        waiting = [seed]
        for x, y in waiting:
            if (x, y) in free:
                free.remove((x, y))
                expected.add((x, y))
                waiting += (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)
        flood(graphics.canvas, seed, 2, 7)
        assert dots(graphics, 2) == expected


@pytest.mark.parametrize("planes", [1, 3, 4])
@pytest.mark.parametrize("width", [1, 7, 8, 9, 21])
def test_pictures_survive_packing(width, planes):
    chance = random.Random(width)
    picture = bytes(chance.randrange(1 << planes) for _ in range(width * 5))
    packed = pack(picture, width, planes)
    assert len(packed) == (width + 7) // 8 * 5 * planes
    assert unpack(packed, width, planes) == picture
