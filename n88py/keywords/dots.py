"""Single dots. These keywords are inline, so that a fractal never has to leave native code."""

from types import CellType

from n88py.compiler import arithmetic, inline, ir
from n88py.compiler.builder import Label
from n88py.compiler.declarations import Effect, function, statement
from n88py.compiler.ir import Buffer, Expr
from n88py.compiler.primitives import Kind
from n88py.compiler.translator import Translator
from n88py.hardware.computer import Computer
from n88py.hardware.graphics import Graphics
from n88py.hardware.graphics import registers as r
from n88py.hardware.graphics.viewport import HALF, to_dots
from n88py.runtime.kernels import restartable


class _Screen:
    """This is the view that compiled code has of the graphics registers and memory."""

    def __init__(self, code: Translator) -> None:
        self.graphics = graphics = code.part(Computer).graphics
        self._registers = Buffer(CellType(graphics.registers), "q")
        self._mapping = Buffer(CellType(graphics.view.mapping), "d")
        self._vram = Buffer(CellType(graphics.vram), "B")

    def __getitem__(self, register: int) -> Expr:
        return ir.item(self._registers, register, (0, 2 * r.BANK_DOTS))

    def mapping(self, register: int) -> Expr:
        return ir.item(self._mapping, register)

    def shows(self, x: Expr, y: Expr) -> Expr:
        across = (x >= self[r.LEFT]) & (x < self[r.RIGHT] + 1)
        return across & (y >= self[r.TOP]) & (y < self[r.BOTTOM] + 1)

    def position(self, x: Expr, y: Expr) -> Expr:
        return self[r.PAGE] + _whole(y) * r.WIDTH + _whole(x)

    def dot(self, position: Expr) -> Expr:
        return ir.item(self._vram, position, (0, 255))


def _whole(value: Expr) -> Expr:
    return ir.truncated(value, (0, 2 * r.BANK_DOTS))


@statement(
    "PSET",
    "PSET [STEP](x,y)[,colour]",
    example="PSET(320,200),6",
    cost=2,
    effects=Effect.DRAWS,
    ink=1,
)
def pset(code: Translator, at: inline.PointExpr, colour: inline.Integer | None = None) -> None:
    """Sets one dot, by default to the foreground colour."""
    _set_dot(code, at, colour, r.FOREGROUND)


@statement(
    "PRESET",
    "PRESET [STEP](x,y)[,colour]",
    example="PSET(9,9):PRESET(9,9)",
    cost=2,
    effects=Effect.DRAWS | Effect.ERASES,
    colours=(1,),
)
def preset(code: Translator, at: inline.PointExpr, colour: inline.Integer | None = None) -> None:
    """Sets one dot, by default to the background colour."""
    _set_dot(code, at, colour, r.BACKGROUND)


def _set_dot(code: Translator, at: inline.PointExpr, colour: Expr | None, default: int) -> None:
    screen = _Screen(code)
    x, y = ir.as_float(at.x), ir.as_float(at.y)
    if at.relative:
        x, y = x + screen.mapping(r.LAST_X), y + screen.mapping(r.LAST_Y)
    x, y = code.to_temp(x), code.to_temp(y)
    colour = code.to_temp(screen[default] if colour is None else colour)
    across = code.to_temp(x * screen.mapping(r.SCALE_X) + screen.mapping(r.OFFSET_X))
    down = code.to_temp(y * screen.mapping(r.SCALE_Y) + screen.mapping(r.OFFSET_Y))
    plain = screen.shows(across, down) & ir.within(colour, 0) & (colour < screen[r.COLOURS])
    unusual = code.skip_if(~plain)
    code.assign(screen.mapping(r.LAST_X), x)
    code.assign(screen.mapping(r.LAST_Y), y)
    code.assign(screen[r.USED], 1)
    dot = screen.dot(screen.position(across, down))
    ink = ir.minimum(colour, screen[r.LARGEST]) * screen[r.UNIT]
    code.assign(dot, dot & screen[r.KEEP] | ink)
    code.jump(done := Label())
    code.mark(unusual)
    code.do(_set_any_dot, screen.graphics, x, y, colour)
    code.mark(done)


@restartable
def _set_any_dot(graphics: Graphics, x: float, y: float, colour: int) -> None:
    """Sets a dot that may be outside the viewport, or whose colour is not in the palette."""
    across, down = graphics.view.move(x, y)
    colour = graphics.colour(colour)
    if graphics.view.box.holds(across, down):
        page, keep, ink = graphics.canvas.start_drawing(colour)
        at = page + down * r.WIDTH + across
        graphics.vram[at] = graphics.vram[at] & keep | ink


@function("POINT", "POINT(x,y)\nPOINT(0|1|2|3)", example="PSET(5,9),4:PRINT POINT(5,9);POINT(1)")
def point(code: Translator, x: inline.Float, y: inline.Float | None = None) -> Expr:
    """Gives the palette number at a screen position, or -1 outside the viewport.

    With one argument it gives the last point's world x (0) or y (1), or screen x (2) or y (3).
    """
    screen = _Screen(code)
    if y is None:
        index = arithmetic.between(x, 0, 3)
        last = code.result_of(_last_point, Kind.FLOAT, screen.graphics, index, bounds=ir.ANY)
        return code.arithmetic.to_single(last)
    across, down = x + HALF + screen[r.LEFT], y + HALF + screen[r.TOP]
    planes = screen.dot(screen.position(across, down))
    colour = ir.quotient(planes, screen[r.UNIT]) & screen[r.LARGEST]
    outside = ir.call(_outside, Kind.INT, x, y, bounds=(-1, -1))
    return ir.select(screen.shows(across, down), colour, outside)


def _outside(x: float, y: float) -> int:
    to_dots(x), to_dots(y)
    return -1


def _last_point(graphics: Graphics, index: int) -> float:
    view, axis = graphics.view, index % 2
    return view.last[axis] if index < 2 and view.has_window else view.here()[axis] - view.box[axis]


def move_to(code: Translator, point: inline.PointExpr) -> None:
    """Moves the last point in a step of its own, so it moves even if a later argument fails."""
    code.do(code.part(Computer).graphics.view.move, *point)


def last_point(code: Translator) -> tuple[Expr, Expr]:
    screen = _Screen(code)
    return code.to_temp(screen.mapping(r.LAST_X)), code.to_temp(screen.mapping(r.LAST_Y))
