"""The viewport, world coordinates and the last point."""

from typing import Annotated

from n88py.compiler.declarations import Between, Point, Single, function, statement
from n88py.hardware.computer import Computer
from n88py.hardware.graphics.lines import draw_frame
from n88py.hardware.graphics.viewport import Box, to_dots
from n88py.runtime.errors import BasicError, Error

_Index = Annotated[int, Between(0, 3)]


def _corners(first: Point | None, second: Point | None) -> tuple[float, float, float, float]:
    if first is None or second is None:
        raise BasicError(Error.MISSING_OPERAND, "expected (x1,y1)-(x2,y2)")
    if second.relative:
        return first.x, first.y, first.x + second.x, first.y + second.y
    return first.x, first.y, second.x, second.y


@statement(
    "VIEW",
    "VIEW(x1,y1)-(x2,y2)[,fill colour][,frame colour]",
    example="VIEW(100,50)-(299,149),1,7:CIRCLE(0,0),80",
    cost=4,
)
def view(
    pc: Computer,
    first: Point | None = None,
    second: Point | None = None,
    fill: int | None = None,
    frame: int | None = None,
) -> None:
    """Confines drawing to a rectangle, whose top left becomes (0,0). The frame lies outside it."""
    graphics = pc.graphics
    box = Box(*map(to_dots, _corners(first, second)))
    graphics.view.set_box(box)
    if fill is not None:
        graphics.canvas.fill_box(box, graphics.colour(fill))
    if frame is not None:
        around = Box(box.left - 1, box.top - 1, box.right + 1, box.bottom + 1)
        draw_frame(graphics.canvas, around, graphics.colour(frame), clip=graphics.view.page)


@function("VIEW", "VIEW(0|1|2|3)", example="PRINT VIEW(2);VIEW(3)")
def view_edge(pc: Computer, index: _Index) -> int:
    """Gives the viewport's left (0), top (1), right (2) or bottom (3)."""
    return pc.graphics.view.box[index]


@statement(
    "WINDOW", "WINDOW(x1,y1)-(x2,y2)", example="WINDOW(-1,-1)-(1,1):LINE(-1,0)-(1,0)", cost=4
)
def window(pc: Computer, first: Point | None = None, second: Point | None = None) -> None:
    """Sets the world coordinates of the viewport's top left and bottom right corners."""
    pc.graphics.view.set_window(*_corners(first, second))


@function("WINDOW", "WINDOW(0|1|2|3)", example="PRINT WINDOW(2);WINDOW(3)")
def window_edge(pc: Computer, index: _Index) -> Single:
    """Gives the world coordinate of the viewport's left (0), top (1), right (2) or bottom (3)."""
    return float(pc.graphics.view.window[index])


@function("MAP", "MAP(coordinate,0|1|2|3)", example="WINDOW(0,0)-(1,1):PRINT MAP(.5,0)")
def map_(pc: Computer, value: float, conversion: _Index) -> Single:
    """Converts a world x (0) or y (1) to the screen, or a screen x (2) or y (3) to the world."""
    viewport = pc.graphics.view
    if conversion < 2:
        return float(viewport.to_screen(value, conversion))
    return float(viewport.to_world(to_dots(value), to_dots(value))[conversion - 2])


@statement("POINT", "POINT [STEP](x,y)", example="POINT(100,100):LINE-STEP(50,0)")
def point(pc: Computer, at: Point) -> None:
    """Moves the last point, which STEP and DRAW start from, without drawing."""
    pc.graphics.view.move(*at)
