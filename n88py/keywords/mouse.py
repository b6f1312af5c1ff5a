"""The mouse. Its positions are physical dots of the present screen mode."""

from typing import Annotated

from n88py.compiler.declarations import Between, Effect, function, statement
from n88py.hardware.computer import Computer
from n88py.hardware.graphics.registers import HEIGHT, WIDTH
from n88py.hardware.graphics.viewport import Box, box_between
from n88py.hardware.mouse import Mouse
from n88py.runtime.errors import BasicError, Error, illegal

_START, _PLACE, _SHAPE, _RATIO, _RANGE, _COLOUR, _FINISH = range(7)


def _started(pc: Computer) -> Mouse:
    if not pc.mouse.started:
        raise BasicError(Error.MOUSE_NOT_INITIALIZED, "MOUSE 0 must come first")
    return pc.mouse


def _numbers(arguments: tuple[int | bytes | None, ...], count: int) -> list[int | None]:
    numbers = [argument for argument in arguments if not isinstance(argument, bytes)]
    if len(numbers) < len(arguments):
        raise BasicError(Error.TYPE_MISMATCH, "expected a number")
    if len(numbers) > count:
        raise BasicError(Error.SYNTAX, "too many arguments")
    return numbers + [None] * (count - len(numbers))


@statement(
    "MOUSE",
    "MOUSE 0\nMOUSE 1,[x],[y][,0|1]\nMOUSE 4,x1,y1,x2,y2\nMOUSE 6",
    example="MOUSE 0:MOUSE 1,100,50,1:MOUSE 6",
)
def mouse(
    pc: Computer, action: Annotated[int, Between(0, 6)], *arguments: int | bytes | None
) -> None:
    """MOUSE 0 starts the mouse and MOUSE 6 ends it.

    MOUSE 1 sets the position that the program sees, and MOUSE 4 confines it to a rectangle.
    The pointer stays your desktop's, whatever shape (2), speed (3) or colour (5) is asked for.
    """
    if action in (_START, _FINISH):
        pc.mouse.reset(started=action == _START)
        return
    device, row_height = _started(pc), HEIGHT // pc.graphics.height
    if action == _PLACE:
        x, y, shown = _numbers(arguments, 3)
        if shown not in (None, 0, 1):
            raise illegal("0 hides the pointer and 1 shows it")
        now_x, now_y = device.position
        device.place(now_x if x is None else x, now_y if y is None else y * row_height)
        device.visible = device.visible if shown is None else bool(shown)
    elif action == _RANGE:
        x1, y1, x2, y2 = _numbers(arguments, 4)
        if x1 is None or y1 is None or x2 is None or y2 is None:
            raise BasicError(Error.MISSING_OPERAND, "expected x1,y1,x2,y2")
        box = box_between((x1, y1 * row_height), (x2, y2 * row_height))
        if not Box.sized(0, 0, WIDTH, HEIGHT).encloses(box):
            raise illegal("the rectangle must be on the screen")
        device.range = box
        device.place(*device.position)


@function(
    "MOUSE",
    "MOUSE(item[,button])",
    example="MOUSE 0:PRINT MOUSE(0);MOUSE(1);MOUSE(2,1)",
    effects=Effect.POLLS | Effect.CONSUMES,
    idle=lambda item, button: 0 if item == 2 else None,
)
def mouse_state(
    pc: Computer, item: Annotated[int, Between(0, 10)], button: Annotated[int, Between(1, 2)] = 1
) -> int:
    """Gives the pointer's x (item 0) or y (1), or whether button 1 (left) or 2 is down (2).

    Item 3 counts the button's presses since it was last asked, and 4 and 5 give the x and y of the
    latest; 6 to 8 do so for releases. Items 9 and 10 give the movement across and down since then.
    """
    device = _started(pc)
    pc.poll_keys()
    presses, releases = device.presses[button], device.releases[button]
    if item == 2:
        return int(device.held[button])
    if item in (3, 6):
        return min((presses if item == 3 else releases).take_count(), 0x7FFF)
    first = max(start for start in (0, 4, 7, 9) if start <= item)
    axis = item - first
    positions = {0: device.position, 4: presses.position, 7: releases.position}
    dots = positions[first][axis] if first in positions else device.take_travel(axis)
    return int(dots * pc.graphics.height / HEIGHT) if axis else dots
