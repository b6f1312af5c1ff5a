"""Recognises the commands that only the prompt takes, in lines that BASIC would refuse."""

from collections.abc import Callable, Generator, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from n88py import keywords
from n88py.compiler.declarations import Effect, Keyword
from n88py.interpreter.core import Interpreter
from n88py.interpreter.outcome import Outcome
from n88py.keywords.prompt_commands import Condition, Findings
from n88py.messages import Message, either, joined
from n88py.runtime.errors import BasicError, Error, Pause
from n88py.syntax import lexer, tree
from n88py.syntax.lexer import Token, TokenKind

if TYPE_CHECKING:
    from n88py.interpreter.checking import Finding
    from n88py.interpreter.debugger.onlooker import Onlooker

_LISTS_FILES, _LEAVES = Message("FILES lists the files"), Message("SYSTEM leaves n88py")
_OF_OTHER_SYSTEMS = {"DIR": _LISTS_FILES, "LS": _LISTS_FILES, "EXIT": _LEAVES, "QUIT": _LEAVES}
_MISUSES = (Error.SYNTAX, Error.MISSING_OPERAND, Error.TYPE_MISMATCH)


class Commands:
    def __init__(self, interpreter: Interpreter) -> None:
        self._interpreter, parts = interpreter, interpreter.parts
        self._parts, self._parser = parts, parts.program.parser
        self._paused_check: dict[int, Generator[None, None, list[Finding]]] = {}
        """A check that was paused is kept under the count of edits that the program had."""
        self._offered: dict[Any, object] = {**parts.context.parts, Findings: self._findings}
        parts.state.tracer.holds = lambda condition: self._onlooker.holds(condition)

    def execute(self, line: bytes) -> Outcome:
        """Runs a command or a direct line. If this raises Pause, give it the same line again."""
        command = self._find(line)
        statement = command() if command else line
        try:
            return self._interpreter.direct(statement) if statement else Outcome.ENDED
        except BasicError as error:
            self._add_form(error, line)
            raise

    def _find(self, line: bytes) -> Callable[[], bytes | None] | None:
        """Returns the line's command, or None for BASIC. A misused command raises BasicError."""
        commands = keywords.commands()
        tokens = lexer.scan(line, commands, frozenset(commands))
        if not tokens or not (tokens[0].spelling or tokens[0].text in _OF_OTHER_SYSTEMS):
            return None
        word = tokens[0].text
        statements = self._parser.parse(line).statements
        if not (statements and statements[0].fault):
            return None
        if word in _OF_OTHER_SYSTEMS:
            cause = joined(Message("{} is not a statement", word), _OF_OTHER_SYSTEMS[word])
            raise BasicError(Error.SYNTAX, cause)
        if word not in commands:
            return None
        command = commands[word]
        if (arguments := self._arguments(command, line[tokens[0].end :])) is not None:
            return partial(command.body, *arguments)
        if lexer.scan(line, ())[0].text != word:  # CHECKSUM is a name, not a misused CHECK.
            return None
        raise BasicError(Error.SYNTAX, _form(command))

    def _add_form(self, error: BasicError, line: bytes) -> None:
        """Adds the syntax of a statement such as SAVE to the error, if the line has misused it."""
        statements = self._parser.parse(line).statements
        if error.line is None and error.number in _MISUSES and len(statements) == 1:
            keyword = keywords.find(statements[0].name)
            is_shown = keyword.syntax.partition("\n")[0] in error.cause.arguments
            if Effect.TYPED in keyword.effects and not is_shown:
                error.add(_form(keyword))

    def _arguments(self, command: Keyword, text: bytes) -> list[object] | None:
        # The colon in front makes the lexer take *NAME for a label.
        tokens, arguments = lexer.scan(b":" + text, {"IF"}, frozenset())[1:], list[object]()
        for parameter in command.signature.parameters:
            if parameter.annotation in self._offered:
                arguments.append(self._offered[parameter.annotation])
            elif not tokens:
                return arguments if parameter.optional else None
            elif parameter.annotation == Condition | None and tokens[0].spelling == "IF":
                return [*arguments, text[tokens[0].end - 1 :].strip()]
            elif (value := _value(parameter.annotation, tokens.pop(0))) is not None:
                arguments.append(value)
            else:
                return None
        return None if tokens else arguments

    @cached_property
    def _onlooker(self) -> "Onlooker":
        from n88py.interpreter.debugger.onlooker import Onlooker

        return Onlooker(self._parts)

    def _findings(self) -> Sequence[tuple[int, int, Message, bool]]:
        """A long program takes seconds, so the host has its turns meanwhile, and STOP works."""
        from n88py.interpreter.checking import check_gradually

        pc, edits = self._parts.pc, self._parts.program.edits
        work = self._paused_check.pop(edits, None) or check_gradually(self._parts.workspace.listing)
        try:
            while True:
                next(work)
                pc.pump_events()
        except Pause:
            self._paused_check = {edits: work}
            raise
        except StopIteration as done:
            findings: list[Finding] = done.value
            return findings


def _value(annotation: Any, token: Token) -> object:
    is_whole_number = token.kind is TokenKind.NUMBER and token.text.isdigit()
    if annotation is int and is_whole_number:
        return int(token.text)
    if annotation is bytes and token.kind is TokenKind.STRING:
        return lexer.unquoted(token.text) or None
    if annotation is str and token.kind is TokenKind.NAME:
        return token.text
    if annotation == tree.Target | None and is_whole_number:
        return tree.LineNumber(token.text, offset=0)
    if annotation == tree.Target | None and token.kind is TokenKind.LABEL:
        return tree.Label(token.text, offset=0)
    return None


def _form(keyword: Keyword) -> Message:
    return Message("the form is {}", either(*keyword.syntax.splitlines()))
