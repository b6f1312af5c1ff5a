"""Copying pictures between the screen and arrays, and drawing characters."""

from n88py.compiler import inline, ir
from n88py.compiler.declarations import ArrayReference, Effect, Point, Unsigned, statement
from n88py.compiler.translator import Translator
from n88py.hardware.computer import Computer
from n88py.hardware.graphics import Graphics, sprites
from n88py.hardware.graphics.canvas import Operation
from n88py.hardware.graphics.registers import LARGEST
from n88py.hardware.graphics.viewport import box_between
from n88py.runtime.errors import BasicError, Error, illegal
from n88py.runtime.kernels import restartable
from n88py.runtime.types import Type
from n88py.runtime.variables import Array, integer_bytes
from n88py.syntax import tree

_USER_ROWS = (0x76, 0x77)


@statement(
    "GET@",
    "GET@(x1,y1)-[STEP](x2,y2),array[(index)]",
    example="DIM A%(49):CIRCLE(7,7),7,4:GET@(0,0)-(15,15),A%",
    cost=8,
    effects=Effect.ASSIGNS | Effect.DRAWS,
)
def get_at(pc: Computer, first: Point, second: Point, array: ArrayReference) -> None:
    """Copies a rectangle of the screen into an array, for PUT@.

    It takes 4+((width+7)\\8)*height*planes bytes, with 3 planes for 8 colours and 4 for 16.
    """
    graphics = pc.graphics
    box = box_between(graphics.view.move_on_screen(*first), graphics.view.move_on_screen(*second))
    drawn = graphics.canvas.planes
    # Bright colours that the palette mode lacks are kept only if the array was made for them.
    has_room = array.offset + sprites.stored_size(box, drawn) <= array.holder.size
    planes = drawn if has_room else min(drawn, graphics.palette.planes)
    array.write_bytes(sprites.capture(graphics.canvas, box, planes))
    graphics.sprite_planes[array.holder] = planes


@statement(
    "PUT@",
    "PUT@(x,y),array[(index)][,PSET|PRESET|OR|AND|XOR][,foreground,background]",
    example="DIM A%(49):CIRCLE(7,7),7,4:GET@(0,0)-(15,15),A%\nPUT@(100,50),A%,PSET",
    cost=8,
    effects=Effect.DRAWS | Effect.ERASES,
)
def put_at(
    code: Translator,
    corner: inline.PointExpr,
    source: tree.Variable,
    action: str = "XOR",
    foreground: inline.Integer | None = None,
    background: inline.Integer | None = None,
) -> None:
    """Draws a picture that GET@ stored. All of it must lie inside the viewport.

    By default it is combined with the screen by XOR, so a second PUT@ removes it. With two colours,
    the array is read as a monochrome picture.
    """
    graphics, array = code.part(Computer).graphics, code.array(source)
    position = code.variable(source).args[0] if source.subscripts else ir.const(0)
    has_options = action == "PRESET" or foreground or background or corner.relative
    if has_options or array.type is not Type.INTEGER:
        code.do(_put_array, graphics, *corner, array, position, action, foreground, background)
    else:
        operation, kept = sprites.OPERATIONS.get(action), sprites.Decoded()
        code.do(_put_again, graphics, corner.x, corner.y, array, position, action, operation, kept)


@restartable
def _put_again(
    graphics: Graphics,
    x: float,
    y: float,
    array: Array,
    position: int,
    action: str,
    operation: Operation | None,
    kept: sprites.Decoded,
) -> None:
    source, offset = integer_bytes(array), 2 * position
    dots = kept.find(source, offset, graphics.registers[LARGEST])
    if dots:
        width = source[offset] | source[offset + 1] << 8
        corner = graphics.view.move_on_screen(x, y)
        sprites.put_dots(graphics.canvas, corner, width, dots, operation)
    else:
        sprite = _put_array(graphics, x, y, False, array, position, action, None, None)
        kept.keep(source, offset, sprite)


def _put_array(
    graphics: Graphics,
    x: float,
    y: float,
    relative: bool,
    array: Array,
    position: int,
    action: str,
    foreground: int | None,
    background: int | None,
) -> sprites.Sprite:
    stored = max(graphics.sprite_planes.get(array, 0), graphics.palette.planes)
    planes = min(graphics.canvas.planes, stored) if foreground is None else 1
    sprite = sprites.decode(array.element(position).read_bytes, planes)
    _put(graphics, Point(x, y, relative), sprite, action, foreground, background)
    return sprite


@statement(
    "PUT KANJI",
    "PUT@(x,y),KANJI(code)[,PSET|PRESET|OR|AND|XOR][,foreground,background]",
    example="PUT@(100,50),KANJI(&H3441),PSET,6,0",
    cost=12,
    effects=Effect.DRAWS,
)
def put_kanji(
    pc: Computer,
    corner: Point,
    code: Unsigned,
    action: str = "XOR",
    foreground: int | None = None,
    background: int | None = None,
) -> None:
    """Draws a character on the graphics screen.

    A JIS code gives 16x16 dots, a one-byte code 8x16, and a one-byte code plus &H100 gives 8x8.
    """
    sprite = sprites.character(code, pc.text.user_glyphs)
    _put(pc.graphics, corner, sprite, action, foreground, background)


@statement(
    "KPLOAD",
    "KPLOAD code,array%",
    example="DIM A%(17):A%(0)=16:A%(1)=16:A%(9)=-1\nKPLOAD &H7621,A%:PUT@(0,0),KANJI(&H7621)",
)
def kpload(pc: Computer, code: Unsigned, array: ArrayReference) -> None:
    """Defines the character of a JIS code from &H7621 to &H767E or from &H7721 to &H777E.

    The array holds 16, 16, and then 16 rows with the left 8 dots in the low byte.
    """
    row, cell = divmod(code := sprites.as_jis(code), 256)
    if row not in _USER_ROWS or not 0x21 <= cell <= 0x7E:
        raise illegal("only &H7621 to &H767E and &H7721 to &H777E can be defined")
    if sprites.decode(array.read_bytes, 1)[:2] != (16, 16):
        raise illegal("the array must start with 16 and 16")
    pc.text.user_glyphs[code] = array.read_bytes(36)[4:]


def _put(
    graphics: Graphics,
    corner: Point,
    sprite: sprites.Sprite,
    action: str,
    foreground: int | None,
    background: int | None,
) -> None:
    canvas = graphics.canvas
    dot = graphics.view.move_on_screen(*corner)
    if action not in sprites.ACTIONS:
        raise BasicError(Error.SYNTAX, "expected PSET, PRESET, OR, AND or XOR")
    if (foreground is None) != (background is None):
        raise BasicError(Error.MISSING_OPERAND, "give both colours or neither")
    if foreground is not None or sprite.planes == 1 < canvas.planes:
        colours = foreground, graphics.background if background is None else background
        sprite = sprite.coloured(*(canvas.shade(graphics.colour(colour)) for colour in colours))
    sprites.put(canvas, dot, sprite, action)
