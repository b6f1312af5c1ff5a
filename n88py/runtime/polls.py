"""Recognises a look at the keyboard that can only stop the work, as in a fractal that checks for
ESC at each dot. Such a poll must not slow the program down to the pace of a game.
"""

from typing import Any

from n88py.runtime import flow, routes
from n88py.runtime.errors import BasicError
from n88py.runtime.numbers import parse_literal
from n88py.runtime.program import Program
from n88py.runtime.routes import Stage
from n88py.runtime.state import Settings
from n88py.syntax import tree

_KEY_PORTS = (*range(0x0F), *range(0xE0, 0xED))
_BUTTON_ITEM = 2
_POLLS = {"INKEY$", "INP", "MOUSE"}
_QUIT_KEYS = b"\x1bQq"
_TESTS = {"IF", "WHILE", "ON GOTO"}
_PASSING = {"GOTO", "ELSE", "REM"}
_PACING = {"WAIT", "PLAY", "CMD PLAY", "BEEP"}
_LIGHT = {
    *_TESTS, *_PASSING, "GOSUB", "RETURN", "WEND", "NEXT", "LET", "PRINT", "LOCATE", "COLOR", "CLS"
}  # fmt: skip


def can_only_stop(program: Program, where: int) -> bool:
    poll = _Poll(program, where)
    loop = poll.loop() if poll.is_only_tested() else None
    return loop is not None and poll.computes(loop) and poll.only_leaves(loop)


def idle_result(call: tree.Call) -> int | bytes | None:
    """What a poll gives when nothing is pressed. None for any other call."""
    if call.name not in _POLLS or not call.arguments:
        return b"" if call.name == "INKEY$" else None
    if call.name == "MOUSE":
        return 0 if _constant(call.arguments[0]) == _BUTTON_ITEM else None
    return 255 if _constant(call.arguments[0]) in _KEY_PORTS else None


class _Poll:
    def __init__(self, program: Program, where: int) -> None:
        self._program, self._where = program, where
        statement = program.statement(where)
        self._key = statement.arguments[0] if statement.name == "LET" else None
        """The variable that gets the key."""
        self._tests: list[int] = []

    def is_only_tested(self) -> bool:
        """Whether nothing but conditions sees the key. Finds those."""
        if self._key is None:
            self._tests = [self._where]
            return self._program.statement(self._where).name in _TESTS
        for *_, where in routes.search(self._ways(Stage(self._where)), self._while_key_is_kept):
            statement = self._program.statement(where)
            if self._key in tree.walk(_read_part(statement)) and where not in self._tests:
                if statement.name not in _TESTS:
                    return False
                self._tests.append(where)
        return bool(self._tests)

    def loop(self) -> list[int] | None:
        """The shortest way from the poll back to it."""
        found = routes.search(self._ways(Stage(self._where)), self._ways)
        return next((route for route in found if route[-1] == self._where), None)

    def computes(self, loop: list[int]) -> bool:
        """Whether the loop has real work in it, and nothing else that sets its pace."""
        program = self._program
        statements = [program.statement(where) for where in loop]
        for where, statement in zip(loop, statements, strict=True):
            polls = where != self._where and _calls(statement) & _POLLS
            body = program.statement(flow.past_comments(program, program.after(where)))
            delays = (statement.name, body.name) == ("FOR", "NEXT")
            if delays or statement.name in _PACING or (polls and not _is_quit_test(statement)):
                return False
        names = {statement.name for statement in statements}
        if names - _LIGHT:
            return True
        # Moving text that waits for any key is a title screen, or a test of reflexes.
        quits = any(_is_quit_test(program.statement(test)) for test in self._tests)
        return (quits or "LOCATE" not in names) and any(map(_calculates, statements))

    def only_leaves(self, loop: list[int]) -> bool:
        """Whether the tests leave just one way to go on, and every other way ends the program."""
        program = self._program
        nexts = [where for where in loop if program.statement(where).name == "NEXT"]
        fors = [flow.likely_for(program, Settings(), where) or where for where in nexts]
        played = {name for where in loop + fors for name in _variables(program.statement(where))}
        for test in self._tests:
            found = routes.search(self._ways(Stage(test)), self._through_tests)
            outcomes = {where for *_, where in found if not self._is_passed(where)}
            if sum(not self._ends(where, played - {self._key}) for where in outcomes) > 1:
                return False
        return True

    def _ends(self, start: int, played: set[tree.Variable]) -> bool:
        """An ending that judges the loop's variables belongs to a game with one button."""
        count = 0
        for *_, where in routes.search([Stage(start)], self._ways):
            statement, count = self._program.statement(where), count + 1
            if where == self._where or (statement.name == "IF" and _variables(statement) & played):
                return False
        return count < routes.HORIZON

    def _ways(self, stage: Stage) -> list[Stage]:
        """Whatever ESC leads to is no part of the work, even if it is a menu."""
        ways, statement = routes.ways(self._program, stage), self._program.statement(stage.where)
        nodes = tree.walk(statement.arguments)
        sees_key = self._key in nodes if self._key else stage.where == self._where
        if sees_key and len(ways) == 2 and _is_quit_test(statement):
            return ways[:1] if "<>" in nodes or "NOT" in nodes else ways[1:]
        return ways

    def _while_key_is_kept(self, stage: Stage) -> list[Stage]:
        statement = self._program.statement(stage.where)
        given = statement.arguments[:1] if statement.name == "LET" else statement.arguments
        replaced = self._key in given and (statement.name == "LET" or "INPUT" in statement.name)
        return [] if replaced else self._ways(stage)

    def _through_tests(self, stage: Stage) -> list[Stage]:
        return self._ways(stage) if self._is_passed(stage.where) else []

    def _is_passed(self, where: int) -> bool:
        """Whether a statement only chooses the way, after the poll itself."""
        deciding = where in self._tests and where != self._where
        return deciding or self._program.statement(where).name in _PASSING


def _is_quit_test(statement: tree.Statement) -> bool:
    """Whether it is a condition that names ESC or Q, and no other key."""
    keys: list[float | None] = []
    for node in tree.walk(statement.arguments):
        match node:
            case tree.String(value):
                keys += value or [None]
            case tree.Call("CHR$", (code,)) | tree.Operation(_, (tree.Call("ASC"), code)):
                keys.append(_constant(code))
    named = set(keys) - {0}  # ASC(K$+CHR$(0)) is safe for an empty string.
    return statement.name in ("IF", "WHILE") and bool(named) and named <= set(_QUIT_KEYS)


def _calculates(statement: tree.Statement) -> bool:
    """More than counting, or rolling dice, while it waits."""
    if statement.name not in {"LET", *_TESTS} or _calls(statement) & {"RND", "TIME$", *_POLLS}:
        return False
    for node in tree.walk(statement.arguments):
        match node:
            case tree.Operation("*" | "/" | "^" | "\\") | tree.Variable(_, (_, *_)):
                return True
            case tree.Operation("+" | "-", (_, tree.Variable() | tree.Call())):
                return True
    return False


def _read_part(statement: tree.Statement) -> tuple[Any, ...]:
    if statement.name == "LET" and not statement.fault:
        return statement.arguments[0].subscripts, statement.arguments[1]
    return () if "INPUT" in statement.name else statement.arguments


def _variables(statement: tree.Statement) -> set[tree.Variable]:
    return {node for node in tree.walk(statement.arguments) if isinstance(node, tree.Variable)}


def _calls(statement: tree.Statement) -> set[str]:
    return {node.name for node in tree.walk(statement.arguments) if isinstance(node, tree.Call)}


def _constant(node: tree.Expression) -> float | None:
    try:
        return parse_literal(node.text)[0] if isinstance(node, tree.Number) else None
    except BasicError:  # It is reported when it is reached.
        return None
