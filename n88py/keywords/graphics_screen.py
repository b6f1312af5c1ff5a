"""The graphics screen as a whole: its modes, pages and colours, clearing and scrolling."""

from typing import Annotated

from n88py.compiler.declarations import Between, Effect, statement
from n88py.hardware.computer import Computer
from n88py.hardware.graphics import Graphics
from n88py.hardware.graphics.palette import Palette
from n88py.hardware.graphics.registers import WIDTH
from n88py.runtime.errors import BasicError, Error, illegal
from n88py.runtime.kernels import kernel

_TEXT, _GRAPHICS, _PLANES = 1, 2, 8


@statement(
    "SCREEN",
    "SCREEN [mode][,switch][,active page][,display code]",
    example="SCREEN 3,0,1,1:LINE(0,0)-(99,99),2,BF\nSCREEN 3,0,0,17",
    cost=4,
    effects=Effect.SWITCHES,
)
def screen(
    pc: Computer,
    mode: int | None = None,
    switch: Annotated[int, Between(0, 3)] | None = None,
    active: int | None = None,
    shown: int | None = None,
) -> None:
    """Chooses 640x200 colour (mode 0) or monochrome (1), or 640x400 monochrome (2) or colour (3).

    A switch of 2 or 3 hides the graphics. Drawing goes to the active page, counted from 0; in mode
    3 the display code 1 shows page 0 and 17 shows page 1. It also resets VIEW, WINDOW and DRAW.
    """
    graphics = pc.graphics
    last = graphics.view.last
    graphics.set_screen(mode, active, shown)
    if mode is None and pc.model.screen_keeps_point:
        graphics.view.last = last
    if mode in pc.model.kanji_screen_modes:
        pc.text.graphic = False
    if switch is not None:
        graphics.visible = switch < 2


@statement(
    "COLOR",
    "COLOR [text][,background][,border][,foreground][,palette mode]",
    example='COLOR 6,1,,7:CLS 3:PRINT "YELLOW ON BLUE"',
    colours=(1, 3),
)
@kernel
def color(
    pc: Computer,
    text: Annotated[int, Between(0, 15)] | None = None,
    background: int | None = None,
    border: Annotated[int, Between(-1, 0xFFF)] | None = None,
    foreground: int | None = None,
    mode: Annotated[int, Between(0, 2)] | None = None,
) -> None:
    """Sets the text colour: 0 black, 1 blue, 2 red, 3 magenta, 4 green, 5 cyan, 6 yellow, 7 white.

    The background and foreground are the palette numbers that graphics use by default. Palette mode
    0 has 8 fixed colours, 1 has 8 of 4,096 and 2 has 16 of 4,096. COLOR alone restores the palette.
    """
    if text is None or not (
        background is None and border is None and foreground is None and mode is None
    ):
        _set_graphics_colours(pc.graphics, background, border, foreground, mode)
    if text is not None:
        pc.text.set_style(text if text < 8 else _plain_colour(pc, text))


def _plain_colour(pc: Computer, bright: int) -> int:
    """Maps a bright colour to one of the eight that the text screen has."""
    if not pc.model.bright_colours:
        raise illegal("text colours go from 0 to 7")
    return bright % 8 or 7


def _set_graphics_colours(
    graphics: Graphics,
    background: int | None,
    border: int | None,
    foreground: int | None,
    mode: int | None,
) -> None:
    if (background, border, foreground, mode) != (None,) * 4:
        palette = graphics.palette if mode is None else Palette(mode)
        graphics.set_palette(palette)
        paper = graphics.background if background is None else background
        graphics.set_colours(graphics.colour(foreground), graphics.colour(paper))
    else:
        graphics.palette.restore()


@statement(
    "COLOR=",
    "COLOR=(palette number,colour code)",
    example="COLOR ,,,,2:COLOR=(8,&H8F0):LINE(0,0)-(99,99),8,BF",
    effects=Effect.SWITCHES,
)
def color_equals(pc: Computer, number: int, code: int | None = None) -> None:
    """Changes the colour of a palette number, also where it is already drawn.

    In palette mode 0 the code is from 0 to 7. In modes 1 and 2 it is three hexadecimal digits, for
    green, red and blue. On the PC-98 a code above 7 changes from mode 0 to mode 1.
    """
    palette, number = pc.graphics.palette, pc.graphics.colour(number)
    if code is not None and 7 < code <= 0xFFF and not palette.mode:
        if not pc.model.bright_colours:
            raise illegal("colour codes go from 0 to 7 here; COLOR ,,,,1 gives 4,096")
        palette.mode, palette.analogue = 1, True
    palette.assign(number, code, 4 if palette.mode else 1)


@statement("CLS", "CLS [1|2|3]", example="CLS 3", cost=20, effects=Effect.ERASES)
def cls(pc: Computer, layers: Annotated[int, Between(0, 3)] = _TEXT) -> None:
    """Clears the text (1, the default), the graphics viewport (2) or both (3)."""
    graphics = pc.graphics
    if layers & _TEXT:
        pc.text.clear()
    if layers & _GRAPHICS:
        graphics.canvas.fill_box(graphics.view.box, graphics.background)
        graphics.view.home()


@statement(
    "ROLL",
    "ROLL [up][,left][,Y|N]",
    example="CIRCLE(320,200),50:ROLL 100,64",
    effects=Effect.DRAWS | Effect.ERASES,
)
def roll(
    pc: Computer,
    up: int = 0,
    left: Annotated[int, Between(1 - WIDTH, WIDTH - 1)] = 0,
    to_background: str = "N",
) -> None:
    """Scrolls the graphics page up and left; negative numbers go down and right.

    Sideways it moves in steps of 8 dots. The gap gets palette number 0, or with Y the background.
    """
    graphics = pc.graphics
    if abs(up) >= graphics.height:
        raise illegal("the page is only {} dots high", graphics.height)
    if to_background not in ("Y", "N"):
        raise BasicError(Error.SYNTAX, "expected Y or N")
    graphics.canvas.roll(up, int(left / 8) * 8, graphics.background if to_background == "Y" else 0)


@statement("NEW CMD", "NEW CMD", example="NEW CMD")
def new_cmd(pc: Computer) -> None:
    """PC-8801: switches to the palette of 512 colours. The CMD statements work without it."""
    pc.graphics.palette.analogue = True


@statement("CMD CUT", "CMD CUT", example="CMD CUT")
@statement("CMD UNLINK", "CMD UNLINK", example="CMD UNLINK")
def cmd_unlink(pc: Computer) -> None:
    """PC-8801: freed the memory of the CMD statements. Here they use none, and keep working."""


@statement("CMD CLS", "CMD CLS [layers]", example="CMD CLS 3", cost=100)
def cmd_cls(pc: Computer, layers: Annotated[int, Between(1, 15)] = _TEXT) -> None:
    """PC-8801: clears the text (1), the whole graphics page (2) or both (3).

    From 9 to 15 it clears planes: 8, plus 1 for blue, 2 for red and 4 for green.
    """
    graphics = pc.graphics
    if layers > _PLANES:
        graphics.clear_planes(layers - _PLANES)
        return
    if layers > _TEXT + _GRAPHICS:
        raise illegal("CMD CLS takes 1 to 3, or 9 to 15")
    if layers & _TEXT:
        pc.text.clear()
    if layers & _GRAPHICS:
        page = graphics.view.page
        graphics.canvas.fill_box(page, graphics.background, page)


@statement("CMD PAL", "CMD PAL [palette number[,colour code]]", example="CMD PAL 2,&O470")
def cmd_pal(pc: Computer, number: int | None = None, code: int | None = None) -> None:
    """PC-8801: gives a palette number one of 512 colours: octal digits for green, red and blue.

    Without a code it restores that palette number, and without either, all of them.
    """
    if number is None:
        pc.graphics.palette.restore()
    else:
        pc.graphics.palette.assign(pc.graphics.colour(number), code, 3)


@statement("CMD TEXT", "CMD TEXT ON|OFF", example="CMD TEXT OFF:CMD TEXT ON")
def cmd_text(pc: Computer, switch: str) -> None:
    """PC-8801: shows or hides the text without erasing it."""
    if switch not in ("ON", "OFF"):
        raise BasicError(Error.SYNTAX, "expected ON or OFF")
    pc.text.visible = switch == "ON"
