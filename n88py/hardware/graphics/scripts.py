"""The command strings of DRAW and CMD TURTLE."""

import re
from collections.abc import Callable
from math import cos, radians, sin

from n88py.hardware.clock import Clock
from n88py.hardware.graphics.canvas import Fill
from n88py.hardware.graphics.device import Graphics, Pen
from n88py.hardware.graphics.flood import flood
from n88py.hardware.graphics.lines import as_style, draw_frame, draw_line
from n88py.hardware.graphics.registers import HEIGHT
from n88py.hardware.graphics.viewport import box_between, to_dots
from n88py.messages import Message
from n88py.runtime.errors import BasicError, Error, illegal
from n88py.runtime.types import Value

_DEEPEST = 8
_WORK_PER_COMMAND = 4
_MOST_WORK = 400_000
"""Nested strings can ask for any amount of work, and STOP cannot interrupt them."""
_CONSTANT = r"(?P<sign>[-+]?) *(?:&H(?P<hex>[0-9A-F]{1,4})|(?P<decimal>\d+\.?\d*|\.\d+))"
_DIRECTIONS = {
    "U": (0, -1), "D": (0, 1), "L": (-1, 0), "R": (1, 0),
    "E": (1, -1), "F": (-1, -1), "G": (-1, 1), "H": (1, 1),
}  # fmt: skip


class _Script:
    """Reads commands and their arguments, within limits on nesting and work."""

    COMMAND: str
    VARIABLE: str

    def __init__(
        self,
        graphics: Graphics,
        clock: Clock,
        value_of: Callable[[bytes], Value | None],
        draws: bool = True,
    ) -> None:
        """`value_of` gives the value of a variable, or None for a number that is not known.

        Unless it `draws`, the script is only tried, with a new pen and from the origin.
        """
        self.graphics = graphics
        self.canvas, self.view, self.pen = graphics.canvas, graphics.view, graphics.pen
        self._value_of, self._work = value_of, clock.work
        self._limit = self._work.cell_contents + _MOST_WORK
        self._text, self._position, self._depth = "", 0, 0
        self._draws = draws
        self.command_at = 0
        """The latest command starts at this position in its string."""
        if not draws:
            self.pen = Pen()
            self.view.move(0, 0)

    def run(self, script: bytes) -> None:
        if self._depth > _DEEPEST:
            raise illegal("commands may be nested only {} deep", _DEEPEST)
        outer = self._text, self._position
        self._text, self._position = script.upper().decode("latin-1"), 0
        self._depth += 1
        self._charge()
        while self.take("[ ;]*") and self._position < len(self._text):
            self._charge()
            self.command_at = self._position
            command = self.need(self.COMMAND, Message("a command"))[0]
            self.obey(command.replace(" ", ""))
        self._depth -= 1
        self._text, self._position = outer

    def obey(self, command: str) -> None:
        raise NotImplementedError

    def take(self, pattern: str) -> re.Match[str] | None:
        match = re.compile(f" *+(?:{pattern})", re.ASCII).match(self._text, self._position)
        if match:
            self._position = match.end()
        return match

    def need(self, pattern: str, what: str) -> re.Match[str]:
        if match := self.take(pattern):
            return match
        raise self._expected(what)

    def argument(self) -> float | bytes | None:
        if variable := self.take(self.VARIABLE):
            value = self._value_of(variable["name"].strip().encode("latin-1"))
            value = 1 if value is None else value
            return -value if variable["sign"] == "-" and not isinstance(value, bytes) else value
        if constant := self.take(_CONSTANT + ";?"):
            size = int(constant["hex"], 16) if constant["hex"] else float(constant["decimal"])
            return -size if constant["sign"] == "-" else size
        return None

    def number(self, default: float | None = None) -> float:
        value = self.argument()
        if isinstance(value, bytes):
            raise BasicError(Error.TYPE_MISMATCH, "the command needs a number")
        if value is not None:
            return value
        if default is None:
            raise self._expected(Message("a number"))
        return default

    def whole(self, low: int, high: int) -> int:
        value = to_dots(self.number())
        if not low <= value <= high:
            raise illegal("the command needs a number from {} to {}", low, high)
        return value

    def pair(self) -> tuple[float, float]:
        first = self.number()
        self.need(",", Message("a comma"))
        return first, self.number()

    def _charge(self) -> None:
        self.canvas.clock.spend(_WORK_PER_COMMAND)
        if self._work.cell_contents > self._limit:
            raise illegal("that is too much drawing for one statement")

    def _expected(self, what: str) -> BasicError:
        return illegal("expected {} at character {} of the string", what, self._position + 1)


class Draw(_Script):
    COMMAND = "(?:[BN] *){0,2}[AC-HLMP-UW-Z]"
    VARIABLE = r"(?P<sign>[-+]?) *=(?P<name>[^;]+);"

    def obey(self, command: str) -> None:
        pen, letter = self.pen, command[-1]
        colour = self.graphics.colour(pen.colour)
        fill = colour if pen.fill is None else pen.fill
        drawn = self._draws and "B" not in command
        if letter == "A":
            pen.quarter_turns = self.whole(0, 3)
        elif letter == "C":
            pen.colour = self.graphics.colour(to_dots(self.number()))
        elif letter == "S":
            pen.scale = self.number()
        elif letter == "Y":
            pen.style = as_style(self.number())
        elif letter == "Z":
            value = self.argument()
            if value is None:
                raise self._expected(Message("a colour or a tile"))
            pen.fill = value if isinstance(value, bytes) else self.graphics.colour(to_dots(value))
        elif letter == "X":
            script = self.argument()
            if not isinstance(script, bytes):
                raise illegal("X needs a string variable, as in X=A$;")
            self.run(script)
        elif letter == "P":
            border = self.graphics.colour(to_dots(self.number(colour)))
            if drawn:
                flood(self.canvas, self.view.here(), fill, border)
        else:
            self._travel(letter, drawn, colour, fill)
        if "N" in command:
            self.view.move(0, 0)

    def _travel(self, letter: str, drawn: bool, colour: int, fill: Fill) -> None:
        start = self.view.here()
        if letter == "M":
            end = self.view.move(*self.pair())
        else:
            end = self.view.move(*self._offset(letter), relative=True)
        if not drawn:
            return
        if letter == "T":
            self.canvas.fill_box(box_between(start, end), fill)
        if letter in "QT":
            draw_frame(self.canvas, box_between(start, end), colour, self.pen.style)
        else:
            draw_line(self.canvas, start, end, colour, self.pen.style)

    def _offset(self, letter: str) -> tuple[float, float]:
        if letter in _DIRECTIONS:
            length = self.number(1)
            dx, dy = (length * part for part in _DIRECTIONS[letter])
        else:
            dx, dy = self.pair()
        for _ in range(self.pen.quarter_turns):
            dx, dy = dy, -dx
        return dx * self.pen.scale, dy * self.pen.scale


class Turtle(_Script):
    COMMAND = "FD|BK|MV|S[XYT]|H[DT]|[LR]T|[CR]P|P[DUC]"
    VARIABLE = r"(?P<sign>[-+]?) *\((?P<name>(?:[^()]|\([^()]*\))+)\)"

    def obey(self, command: str) -> None:
        pen = self.pen
        if command in ("FD", "BK"):
            self._advance(self.number() * (1 if command == "FD" else -1))
        elif command == "MV":
            self._go(*self.view.to_world(*self.pair()))
        elif command == "SX":
            self._go(self.view.to_world(self.number(), 0)[0], self.view.last[1])
        elif command == "SY":
            self._go(self.view.last[0], self.view.to_world(0, self.number())[1])
        elif command == "HD":
            pen.heading = self.number() % 360
        elif command in ("LT", "RT"):
            pen.heading = (pen.heading + self.number() * (1 if command == "RT" else -1)) % 360
        elif command == "CP":
            pen.square = bool(self.whole(0, 1))
        elif command in ("PD", "PU"):
            pen.down = command == "PD"
        elif command == "PC":
            pen.colour = self.whole(0, 7)
        elif command == "RP":
            times, body = self.whole(1, 255), self._bracketed()
            start = self._position - len(body) - 1
            try:
                for _ in range(times if self._draws else 1):
                    self.run(body)
            finally:
                self.command_at += start

    def _advance(self, distance: float) -> None:
        angle = radians(self.pen.heading)
        stretch = HEIGHT // self.graphics.height if self.pen.square else 1
        (x, y), (scale_x, scale_y) = self.view.last, self.view.scale
        self._go(x + distance * sin(angle) * stretch / scale_x, y - distance * cos(angle) / scale_y)

    def _go(self, x: float, y: float) -> None:
        start, end = self.view.here(), self.view.move(x, y)
        if self.pen.down and self._draws:
            draw_line(self.canvas, start, end, self.graphics.colour(self.pen.colour))

    def _bracketed(self) -> bytes:
        start, depth = self.need(r"\[", "[").end(), 1
        while depth:
            depth += 1 if self.need(r"[^][]*([][])", "]")[1] == "[" else -1
        return self._text[start : self._position - 1].encode("latin-1")
