"""Lines, circles and fills."""

from math import tau
from typing import Annotated

from n88py.compiler.declarations import Between, Effect, Point, statement
from n88py.compiler.evaluator import Evaluator
from n88py.hardware.computer import Computer
from n88py.hardware.graphics import Graphics
from n88py.hardware.graphics.canvas import Fill
from n88py.hardware.graphics.ellipses import Ellipse, draw_ellipse
from n88py.hardware.graphics.flood import flood
from n88py.hardware.graphics.lines import SOLID, as_style, draw_frame, draw_line
from n88py.hardware.graphics.registers import HEIGHT
from n88py.hardware.graphics.scripts import Draw, Turtle
from n88py.hardware.graphics.viewport import Box, to_dots
from n88py.runtime.errors import BasicError, Error, illegal

_FULL_TURN = 6.2833
"""A little over 2 pi, for programs that take pi as 3.1416."""


def _fill(graphics: Graphics, fill: float | bytes | None, default: int) -> Fill:
    if fill is None:
        return default
    return fill if isinstance(fill, bytes) else graphics.colour(to_dots(fill))


@statement(
    "LINE",
    "LINE [[STEP](x1,y1)]-[STEP](x2,y2)[,colour][,B][,style]\n"
    "LINE [[STEP](x1,y1)]-[STEP](x2,y2),[colour],BF[,fill colour|tile$]",
    example="LINE(0,0)-(99,49),5,,&HF0F0\nLINE-STEP(50,50),2,BF",
    cost=4,
    effects=Effect.DRAWS,
)
def line(
    pc: Computer,
    first: Point | None,
    second: Point,
    colour: int | None = None,
    shape: str | None = None,
    pattern: float | bytes | None = None,
) -> None:
    """Draws a line, a box (B) or a filled box (BF). Without a first point it goes on from the last.

    The style is a repeating pattern of 16 bits, in which a 0 leaves the dot alone.
    """
    graphics = pc.graphics
    canvas, view = graphics.canvas, graphics.view
    start = view.move(*first) if first else view.here()
    end = view.move(*second)
    colour = graphics.colour(colour)
    if shape == "BF":
        box = Box.between(start, end)
        canvas.fill_box(box, _fill(graphics, pattern, colour))
        if pattern is not None and not isinstance(pattern, bytes):
            draw_frame(canvas, box, colour)
        return
    if isinstance(pattern, bytes):
        raise BasicError(Error.TYPE_MISMATCH, "only BF takes a tile")
    style = SOLID if pattern is None else as_style(pattern)
    if shape == "B":
        draw_frame(canvas, Box.between(start, end), colour, style)
    elif shape is not None:
        raise BasicError(Error.SYNTAX, "expected B or BF")
    elif pc.model.level_lines_backwards:
        draw_line(canvas, end, start, colour, style)
    else:
        draw_line(canvas, start, end, colour, style)


@statement(
    "CIRCLE",
    "CIRCLE [STEP](x,y),radius[,colour][,start][,end][,ratio][,F[,fill colour|tile$]]",
    example="CIRCLE(200,200),80,7,,,,F,1\nCIRCLE(400,200),80,6,-.5,-5.8",
    cost=8,
    effects=Effect.DRAWS,
)
def circle(
    pc: Computer,
    centre: Point,
    radius: float,
    colour: int | None = None,
    start: float = 0.0,
    end: float = tau,
    ratio: float | None = None,
    filled: str | None = None,
    fill: float | bytes | None = None,
) -> None:
    """Draws a circle, or with F fills it. The ratio of height to width makes an ellipse.

    An arc goes anticlockwise from the start to the end, in radians from 3 o'clock. A negative angle
    counts as positive, and also draws the radius there.
    """
    graphics = pc.graphics
    dot = graphics.view.move(*centre)
    colour = graphics.colour(colour)
    ratio = graphics.height / HEIGHT if ratio is None else ratio
    if radius < 0 or ratio < 0:
        raise illegal("the radius and the ratio cannot be negative")
    if max(abs(start), abs(end)) > _FULL_TURN:
        raise illegal("angles go from -6.283 to 6.283")
    if filled not in (None, "F") or (fill is not None and not filled):
        raise BasicError(Error.SYNTAX, "expected F")
    radius *= abs(graphics.view.scale[0])
    across, down = (radius, radius * ratio) if ratio <= 1 else (radius / ratio, radius)
    shape = Ellipse(to_dots(across), to_dots(down), min(abs(start), tau), min(abs(end), tau))
    radii = [abs(angle) for angle in (start, end) if angle < 0 or (filled and not shape.whole)]
    inside = _fill(graphics, fill, colour) if filled else None
    draw_ellipse(graphics.canvas, dot, shape, radii, colour, inside)


@statement(
    "PAINT",
    "PAINT [STEP](x,y)[,colour|tile$][,border colour]",
    example="CIRCLE(320,200),90,7\nPAINT(320,200),CHR$(&H55)+CHR$(&H33)+CHR$(&HF),7",
    cost=8,
    effects=Effect.DRAWS,
)
def paint(
    pc: Computer,
    at: Point,
    colour: float | bytes | None = None,
    border: Annotated[int, Between(0, 15)] | None = None,
    pc88_background: bytes = b"",
) -> None:
    """Fills outwards from a point until it meets the border colour, by default the same colour.

    A tile is a pattern 8 dots wide. Each row has a byte for each plane: blue, red, green, and with
    16 colours the fourth.
    """
    graphics = pc.graphics
    seed = graphics.view.move(*at)
    fill = _fill(graphics, colour, graphics.foreground)
    if border is None and isinstance(fill, int):
        border = fill
    flood(graphics.canvas, seed, fill, graphics.colour(border))


@statement(
    "DRAW",
    "DRAW commands$",
    example='DRAW "BM100,100 C6 R50 D50 L50 U50 BH5 Z2 P"',
    effects=Effect.DRAWS,
)
def draw(pc: Computer, evaluator: Evaluator, commands: bytes) -> None:
    """Draws from the last point: U, D, L, R and the diagonals E, F, G, H take a length.

    M goes to a point and W by an offset; Q and T draw a box and a filled box; a B in front only
    moves. A turns, S scales, C, Y and Z set the colour, style and fill, P paints, and X=A$; runs
    another string. Any number may be written as =variable; instead.
    """
    Draw(pc.graphics, pc.clock, evaluator.value_of).run(commands)


@statement(
    "CMD TURTLE",
    "CMD TURTLE commands$",
    example='CMD TURTLE "PU MV99,99 PD RP4[FD40 RT90]"',
    effects=Effect.DRAWS,
)
def cmd_turtle(pc: Computer, evaluator: Evaluator, commands: bytes) -> None:
    """PC-8801: steers a turtle. FD and BK move it, LT and RT turn it, and HD sets its heading.

    MV, SX and SY send it to a position; PU, PD and PC lift, lower and colour the pen; RPn[...]
    repeats. Any number may be written as (variable) instead.
    """
    Turtle(pc.graphics, pc.clock, evaluator.value_of).run(commands)
