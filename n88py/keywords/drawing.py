"""Lines, circles and fills."""

from typing import Annotated

from n88py.compiler import arithmetic, inline
from n88py.compiler.declarations import Between, Effect, statement
from n88py.compiler.evaluator import Evaluator
from n88py.compiler.ir import Expr
from n88py.compiler.primitives import Kind
from n88py.compiler.translator import Translator
from n88py.hardware.computer import Computer
from n88py.hardware.graphics import Graphics
from n88py.hardware.graphics.canvas import Fill
from n88py.hardware.graphics.ellipses import NO_END, Arc, dot_number, draw_ellipse, ellipse
from n88py.hardware.graphics.flood import flood
from n88py.hardware.graphics.lines import SOLID, as_style, draw_frame, draw_line
from n88py.hardware.graphics.registers import HEIGHT, SCALE_X
from n88py.hardware.graphics.scripts import Draw, Turtle
from n88py.hardware.graphics.viewport import box_between, to_dots
from n88py.keywords.dots import last_point, move_to
from n88py.runtime.errors import BasicError, Error, illegal
from n88py.runtime.kernels import kernel

_FULL_TURN = 6.2833
"""This is a little over 2 pi, because some programs take pi as 3.1416."""


@kernel
def _fill(graphics: Graphics, fill: float | bytes | None, default: int) -> Fill:
    if fill is None:
        return default
    return fill if isinstance(fill, bytes) else graphics.colour(to_dots(fill))


def _pattern(value: Expr | None) -> Expr | None:
    """Converts an argument that may be a colour, a style or a tile."""
    return value if value is None or value.kind is Kind.STRING else arithmetic.host_number(value)


@statement(
    "LINE",
    "LINE [[STEP](x1,y1)]-[STEP](x2,y2)[,colour][,B][,style]\n"
    "LINE [[STEP](x1,y1)]-[STEP](x2,y2),[colour],BF[,fill colour|tile$]",
    example="LINE(0,0)-(99,49),5,,&HF0F0\nLINE-STEP(50,50),2,BF",
    cost=4,
    effects=Effect.DRAWS,
    ink=2,
)
def line(
    code: Translator,
    first: inline.PointExpr | None,
    second: inline.PointExpr,
    colour: inline.Integer | None = None,
    shape: str | None = None,
    pattern: inline.Value | None = None,
) -> None:
    """Draws a line, a box (B) or a filled box (BF). Without a first point it goes on from the last.

    The style is a repeating pattern of 16 bits, in which a 0 leaves the dot alone.
    """
    if first:
        move_to(code, first)
    x, y = last_point(code)
    move_to(code, second)
    code.do(_line, code.part(Computer), x, y, colour, shape, _pattern(pattern))


@kernel
def _line(
    pc: Computer,
    x: float,
    y: float,
    colour: int | None,
    shape: str | None,
    pattern: float | bytes | None,
) -> None:
    graphics = pc.graphics
    canvas, start, end = graphics.canvas, graphics.view.dot(x, y), graphics.view.here()
    colour = graphics.colour(colour)
    if shape == "BF":
        box = filled = box_between(start, end)
        if pc.model.clamps_filled_boxes:
            view = graphics.view.box
            filled = box_between(view.nearest(*start), view.nearest(*end))
        canvas.fill_box(filled, _fill(graphics, pattern, colour))
        if pattern is not None and not isinstance(pattern, bytes):
            draw_frame(canvas, box, colour)
        return
    if isinstance(pattern, bytes):
        raise BasicError(Error.TYPE_MISMATCH, "only BF takes a tile")
    style = SOLID if pattern is None else as_style(pattern)
    if shape == "B":
        draw_frame(canvas, box_between(start, end), colour, style)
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
    ink=2,
)
def circle(
    code: Translator,
    centre: inline.PointExpr,
    radius: inline.Float,
    colour: inline.Integer | None = None,
    start: inline.Float | None = None,
    end: inline.Float | None = None,
    ratio: inline.Float | None = None,
    filled: str | None = None,
    fill: inline.Value | None = None,
) -> None:
    """Draws a circle, or with F fills it. The ratio of height to width makes an ellipse.

    An arc goes anticlockwise from the start to the end, in radians from 3 o'clock. A negative angle
    counts as positive, and also draws the radius there.
    """
    if filled not in (None, "F") or (fill is not None and not filled):
        raise BasicError(Error.SYNTAX, "expected F")
    move_to(code, centre)
    graphics = code.part(Computer).graphics
    code.do(_circle, graphics, radius, colour, start, end, ratio, bool(filled), _pattern(fill))


@kernel
def _circle(
    graphics: Graphics,
    size: float,
    colour: int | None,
    start: float | None,
    end: float | None,
    ratio: float | None,
    filled: bool,
    fill: float | bytes | None,
) -> None:
    colour = graphics.colour(colour)
    if size < 0:
        raise illegal("the radius cannot be negative")
    radius = to_dots(size * abs(graphics.view.mapping[SCALE_X]))
    (first, from_centre), (last, to_centre) = _end(radius, start, 0), _end(radius, end, NO_END)
    shape = ellipse(radius, graphics.height / HEIGHT if ratio is None else ratio)
    arc = Arc(first, last, from_centre, to_centre)
    inside = _fill(graphics, fill, colour) if filled else None
    draw_ellipse(graphics.canvas, graphics.view.here(), shape, arc, colour, inside)


@kernel
def _end(radius: int, angle: float | None, default: int) -> tuple[int, bool]:
    """Returns the dot number at which an arc ends, and whether a radius is drawn there."""
    if angle is None:
        return default, False
    if abs(angle) > _FULL_TURN:
        raise illegal("angles go from -6.283 to 6.283")
    return dot_number(radius, angle), angle < 0


@statement(
    "PAINT",
    "PAINT [STEP](x,y)[,colour|tile$][,border colour]",
    example="CIRCLE(320,200),90,7\nPAINT(320,200),CHR$(&H55)+CHR$(&H33)+CHR$(&HF),7",
    cost=8,
    effects=Effect.DRAWS,
    ink=1,
    colours=(2,),
)
def paint(
    code: Translator,
    at: inline.PointExpr,
    colour: inline.Value | None = None,
    border: Annotated[Expr, Annotated[int, Between(0, 15)]] | None = None,
    pc88_background: inline.String | None = None,
) -> None:
    """Fills outwards from a point until it meets the border colour, by default the same colour.

    A tile is a pattern 8 dots wide. Each row has a byte for each plane: blue, red, green, and with
    16 colours the fourth.
    """
    move_to(code, at)
    pc = code.part(Computer)
    if pc.model.tile_background and colour and colour.kind is Kind.STRING:
        code.do(_check_tile, pc.graphics, colour, pc88_background)
    code.do(_paint, pc.graphics, _pattern(colour), border)


def _check_tile(graphics: Graphics, tile: bytes, background: bytes | None) -> None:
    size = graphics.canvas.planes
    three_rows = (background or b"")[:size].ljust(size, b"\0") * 3
    if any(tile.startswith(three_rows, at) for at in range(0, len(tile), size)):
        raise illegal(
            "three rows on end of the tile are the background; name another after the border"
        )


@kernel
def _paint(graphics: Graphics, colour: float | bytes | None, border: int | None) -> None:
    fill = _fill(graphics, colour, graphics.colour(None))
    if border is None and isinstance(fill, int):
        border = fill
    flood(graphics.canvas, graphics.view.here(), fill, graphics.colour(border))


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
