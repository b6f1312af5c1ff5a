"""Says which of the grammar's terminals each token is. grammar.lark lists the special cases."""

from collections.abc import Iterator, Mapping, Set
from typing import NamedTuple

import lark

from n88py.syntax.lexer import RELATIONS, SPELT, Token, TokenKind

_UNRESERVED = {"AS", "PLAY", "SLEEP", "VOICE"}
"""Old listings use these as names, so they are keywords only where a name makes no sense."""
_LOCAL = frozenset(
    "AKCNV$ CHDIR CHILD DRAW FPOS JIS$ KACNV$ KEXT$ KINPUT KINSTR KLEN KMID$ KNJ$ KPLOAD KPOS "  # noqa: SIM905
    "KTYPE MKDIR MON MOUSE PEN RMDIR SEG SEGPTR SYSTEM TERM".split()
)
"""Only some editions reserve these, so they are names wherever the keyword cannot stand."""
_EVENTS = {"KEY", "STOP", "HELP", "TIME$", "MOUSE", "PLAY", "COM", "PEN", "SRQ"}
_SWITCHES = ("ON", "OFF", "STOP")
_SERIAL_PORTS = {"COM1", "COM2", "COM3"}
_NAME = TokenKind.NAME
_MARKS = {kind: kind.lower() for kind in TokenKind}
_NOT_WORDS = (TokenKind.STRING, TokenKind.DATA_ITEMS, TokenKind.LABEL)


class Vocabulary(NamedTuple):
    """What the parser knows of the declared keywords."""

    statements: Set[str]
    functions: Mapping[str, bool]
    """Each function maps to whether it can take arguments."""
    unparsed: Set[str]
    """These statements are always refused, so what follows their keyword is not parsed."""
    assigning: Set[str]
    """These keywords give a value to the variables after them."""


class Terminals:
    def __init__(
        self, vocabulary: Vocabulary, names: Mapping[str, str], commands: Set[str]
    ) -> None:
        """`names` are the grammar's terminals, by their spelling."""
        self._functions, self._unparsed = vocabulary.functions, vocabulary.unparsed
        self._names, self._commands = names, commands
        openers = (name.split()[0] for name in commands)
        words = {*names, *_EVENTS, *vocabulary.functions, *openers, "THEN", "ELSE", "REM"}
        self.reserved = frozenset(word for word in words if word[0].isalpha()) - _UNRESERVED
        self._telling = {*words, *" ".join(commands).split(), *_UNRESERVED, *_SERIAL_PORTS, "AS#"}

    def shape(self, tokens: list[Token]) -> tuple[str, ...]:
        """Returns a key that two statements share only if they have the same terminals."""
        telling = self._telling
        return tuple(
            [
                text
                if kind in SPELT
                else f"{kind} {text}"
                if kind is _NAME and text in telling
                else _MARKS[kind]
                for kind, text, _, _ in tokens
            ]
        )

    def with_local_names(self, tokens: list[Token]) -> list[Token]:
        return [
            token._replace(kind=TokenKind.NAME)
            if token.text in _LOCAL and self._is_name(tokens, index)
            else token
            for index, token in enumerate(tokens)
        ]

    def of(self, tokens: list[Token]) -> Iterator[lark.Token]:
        texts = ["" if token.kind in _NOT_WORDS else token.text for token in tokens]
        if texts[0] in _SERIAL_PORTS and len(texts) == 2 and texts[1] in _SWITCHES:
            texts[0] = "COM"
        terminal, used = self._opening(tokens, texts)
        opening = " ".join(texts[:used])
        if terminal:
            yield lark.Token(terminal, opening, tokens[0].start)
        if terminal == "COMMAND" and opening in self._unparsed:
            return
        if terminal == "HELP" and len(tokens) > 1:
            yield lark.Token("TOPIC", " ".join(token.text for token in tokens[1:]), tokens[1].start)
            return
        for index, token in enumerate(tokens[used:], used):
            if token.text != "PLAY" or texts[index - 1] != "STATUS":
                yield lark.Token(self._terminal(token, index, texts), token.text, token.start)

    def _is_name(self, tokens: list[Token], index: int) -> bool:
        token, before = tokens[index], tokens[index - 1].spelling
        after = tokens[index + 1].spelling if index + 1 < len(tokens) else ""
        if token.kind is not TokenKind.KEYWORD or (token.text in self._functions and after == "("):
            return False
        if index == 0:
            return _is_assignment(tokens)
        is_event = token.text in _EVENTS and (before, after) == ("ON", "GOSUB")
        return not (before == "DEF" or is_event)

    def _opening(self, tokens: list[Token], texts: list[str]) -> tuple[str, int]:
        """Returns the first terminal and its count of tokens, or "" and 0 if it is a name."""
        first = texts[0]
        if first in _EVENTS and len(texts) > 1 and texts[-1] in _SWITCHES:
            return "EVENT", 1
        if (
            tokens[0].kind is TokenKind.NAME
            and texts[1:2] in (["="], ["("])
            and (first not in self._commands or _is_assignment(tokens))
        ):
            return "", 0
        for count in (3, 2, 1):
            if len(texts) >= count and " ".join(texts[:count]) in self._commands:
                return "COMMAND", count
        if first in self._names and first != "AS":
            return self._names[first], 1
        return "", 0

    def _terminal(self, token: Token, index: int, texts: list[str]) -> str:
        text = texts[index]
        if index == 1 and texts[0] == "ON" and text in _EVENTS:
            if text == "TIME$":
                return self._names[text]
            if token.kind is TokenKind.KEYWORD or texts[2:3] == ["("]:
                return "EVENT"
        if token.kind is TokenKind.NAME:
            is_as = text in ("AS", "AS#") and texts[0] in ("OPEN", "FIELD", "NAME")
            return "AS" if is_as else "NAME"
        if not token.spelling:
            return token.kind.value
        if text in self._functions and text != "USR":
            return "FUNCTION" if self._functions[text] else "CONSTANT"
        if text in RELATIONS and text != "=":
            return "RELATION"
        return self._names.get(text, "UNEXPECTED")


def _is_assignment(tokens: list[Token]) -> bool:
    """Says whether = follows the first token and its subscripts."""
    depth = 0
    for token in tokens[1:]:
        if not depth and token.spelling != "(":
            return token.spelling == "="
        depth += token.nesting
    return False
