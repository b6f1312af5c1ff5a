"""Lines, ellipses and fills against slow and obvious versions of their rules."""

import math
import random
from fractions import Fraction

import pytest

from n88py.hardware.clock import Clock
from n88py.hardware.graphics import Graphics
from n88py.hardware.graphics.bitmaps import pack, unpack
from n88py.hardware.graphics.ellipses import Arc, Ellipse, dot_number, draw_ellipse
from n88py.hardware.graphics.flood import flood
from n88py.hardware.graphics.lines import draw_line
from n88py.hardware.graphics.viewport import Box
from n88py.hardware.models import PC98
from tests.rounds import rounds

CENTRE = (320, 200)
WHOLE = Arc()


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


def ellipse(shape, arc=WHOLE, fill=None, view=None, centre=CENTRE):
    graphics = blank(view)
    draw_ellipse(graphics.canvas, centre, shape, arc, 7, fill)
    return graphics


def circle(radius):
    return Ellipse(radius, 256, 256)


def line_rule(start, end):
    (x1, y1), (x2, y2) = sorted((start, end), key=lambda dot: dot[1])
    dx, dy, side = abs(x2 - x1), y2 - y1, 1 if x2 >= x1 else -1
    long, short = max(dx, dy), min(dx, dy)
    steps = [
        (i, math.floor(Fraction(i * short, long or 1) + Fraction(1, 2))) for i in range(long + 1)
    ]
    return {(x1 + side * i, y1 + j) if dx >= dy else (x1 + side * j, y1 + i) for i, j in steps}


def circle_rule(shape):
    """Each dot with its number. Source: PC88Behavior's l4-s9v-results.md."""
    x, y, total, octant = 2 * shape.radius, 0, 0, round(0.7071068 * shape.radius)
    while True:
        if y % 2 == 0:
            a, b = (x + 1) >> 1, (y + 1) >> 1
            mirrored = [(a, -b), (b, -a), (-b, -a), (-a, -b), (-a, b), (-b, a), (b, a), (a, b)]
            for index, dot in enumerate(mirrored):
                scaled = (
                    int(math.copysign((abs(v) * k + 128) >> 8, v))
                    for v, k in zip(dot, shape[1:], strict=True)
                )
                yield (index + 1) // 2 * 2 * octant + (-b if index % 2 else b), tuple(scaled)
            if y >= x:
                return
        total += 2 * y + 1
        if total >= 0:
            total, x = total - (2 * x - 1), x - 1
        y += 1


def random_shape(chance, most=60):
    scale = chance.choice([256, 128, chance.randint(0, 256)])
    return Ellipse(chance.randint(0, most), *chance.sample([256, scale], 2))


def random_arc(chance, shape):
    return Arc(*(dot_number(shape.radius, chance.uniform(0, math.tau)) for _ in "12"))


def from_centre(graphics):
    return {(x - 320, y - 200) for x, y in dots(graphics)}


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


def test_ellipses_follow_the_rule():
    chance = random.Random(1)
    for shape in [*map(circle, range(200)), *(random_shape(chance, 190) for _ in range(100))]:
        assert from_centre(ellipse(shape)) == {dot for _, dot in circle_rule(shape)}, shape


def test_a_huge_circle_shows_its_visible_part():
    expected = {(320 + x, 32767 + y) for _, (x, y) in circle_rule(circle(32767)) if y < 0}
    drawn = dots(ellipse(circle(32767), centre=(320, 32767)))
    assert drawn == {(x, y) for x, y in expected if 0 <= x < 640 and y < 400}


def test_a_filled_ellipse_is_its_outline_and_what_that_encloses():
    chance = random.Random(2)
    for _ in range(rounds(100)):
        shape = random_shape(chance, 150)
        painted, filled = ellipse(shape), ellipse(shape, fill=2)
        assert dots(filled) == dots(painted) and dots(ellipse(shape, fill=7)) == dots(
            filled
        ) | dots(filled, 2)
        for graphics in (painted, filled):
            flood(graphics.canvas, (0, 0), 4, 7)
        assert filled.displayed() == painted.displayed().replace(b"\0", b"\2"), shape


def test_an_arc_is_the_dots_between_two_numbers():
    chance = random.Random(3)
    for _ in range(100):
        shape = random_shape(chance)
        start, end, *_ = arc = random_arc(chance, shape)
        expected = {
            dot
            for number, dot in circle_rule(shape)
            if (start <= number <= end if start <= end else not end < number < start)
        }
        assert from_centre(ellipse(shape, arc)) == expected, (shape, arc)


def test_a_sector_s_fill_stays_inside_it_and_meets_its_outline():
    chance, view = random.Random(4), Box(250, 130, 390, 270)
    for _ in range(300):
        shape = random_shape(chance)
        arc = random_arc(chance, shape)
        graphics = ellipse(shape, arc, fill=2, view=view)
        inside = dots(graphics, 2)
        flood(graphics.canvas, view[:2], 4, 7)
        assert dots(graphics, 2) == inside, (shape, arc)
        for x, y in inside:
            assert all(graphics.vram[y * 640 + x + step] for step in (-1, 1, -640, 640))


def test_a_filled_sector_has_the_area_of_its_angle():
    arc = Arc(dot_number(100, 1.75 * math.pi), dot_number(100, math.pi / 2))
    area = 100**2 * math.pi * 3 / 8
    assert len(dots(ellipse(circle(100), arc, fill=7))) == pytest.approx(area, rel=0.03)


def test_clipping_an_ellipse_changes_no_dot():
    chance = random.Random(5)
    for _ in range(100):
        shape = random_shape(chance)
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
            graphics.vram[cell[1] * 640 + cell[0]] = colour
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
