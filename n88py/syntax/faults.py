"""Says in plain words why a statement could not be parsed."""

import re
from collections.abc import Container, Iterable, Set

from n88py.messages import Message, joined
from n88py.syntax import confusions
from n88py.syntax.lexer import COLON, Token, TokenKind
from n88py.syntax.tree import Fault

_OPERATORS = {*"+-*/\\^=<>", "<=", ">=", "<>", "AND", "OR", "XOR", "EQV", "IMP", "MOD", "NOT"}
_VARIABLE, _SEMICOLON, _COMMA = _NOUNS = Message("variable"), Message("semicolon"), Message("comma")
_SPELT_OUT = {";": _SEMICOLON, ",": _COMMA}
_EXPECTED = {
    "NAME": _VARIABLE, "RPAR": ")", "TO": "TO", "AS": "AS", "GOTO": Message("GOTO or GOSUB"),
    "SEMICOLON": _SEMICOLON, "LPAR": "(", "COMMA": _COMMA, "MINUS": "-",
}  # fmt: skip
_END_OF_A_NUMBER = re.compile(r"[OIL][\dOIL]*|[OIL]+\d+[A-Z].*")
"""The lexer reads the 2 of 2O0 as a number. This matches the rest, and any word joined to it."""
_NO_OPERATOR = Message("is an operator or a comma missing?")
_VALUES = {TokenKind.NAME, TokenKind.NUMBER, TokenKind.STRING}


def closest(word: str, candidates: Iterable[str]) -> str | None:
    """Returns the candidate that was probably meant."""
    from difflib import get_close_matches

    ordered, letters = sorted(candidates), sorted(word.replace("0", "O"))
    jumbled = [other for other in ordered if other[0] == word[0] and sorted(other) == letters]
    return next(iter(jumbled or get_close_matches(word, ordered, n=1, cutoff=0.7)), None)


def suggestion(word: str, candidates: Iterable[str]) -> Message | None:
    found = closest(word, candidates) if word else None
    return Message("did you mean {}?", found) if found else None


def describe(
    tokens: list[Token], at: int, expected: Set[str], reserved: Set[str], functions: Container[str]
) -> Fault:
    """Explains why `tokens[at]` does not fit. If a token is missing, `at` is past the last one."""
    if fault := _in_a_line_number(tokens, at):
        return fault
    if cause := _bad_start(tokens, at, expected, reserved):
        return Fault(cause, tokens[0].start)
    if at == len(tokens):
        return _too_short(tokens, expected)
    token = tokens[at]
    if at and token.spelling in functions and _ends_value(tokens[at - 1]):
        return Fault(joined(Message("unexpected {}", token.text), _NO_OPERATOR), token.start)
    return Fault(_misfit(tokens, at, expected, reserved), token.start)


def _bad_start(tokens: list[Token], at: int, expected: Set[str], words: Set[str]) -> Message | None:
    first, second, *_ = *tokens, COLON
    if first.kind == TokenKind.NAME and "EQUAL" in expected and "PLUS" not in expected:
        return joined(Message("{} is not a statement", first.text), suggestion(first.text, words))
    if first.kind == TokenKind.LABEL:
        return Message("a label must be first on its line")
    if first.spelling == "FN":
        return Message("a variable's name cannot start with FN")
    if first.kind == TokenKind.KEYWORD and second.spelling == "=" and at <= 1:
        return Message("{} is a reserved word and cannot be a variable", first.text)
    return None


def letter_for_digit(tokens: list[Token]) -> Message | None:
    """Asks whether the first token has a letter in place of a digit, unless it is assigned to."""
    first, *rest = tokens
    is_assigned = bool(rest) and rest[0].spelling in ("=", "(")
    if first.kind != TokenKind.NAME or is_assigned or not _END_OF_A_NUMBER.fullmatch(first.text):
        return None
    return confusions.as_digits(first.text)


def _in_a_line_number(tokens: list[Token], at: int) -> Fault | None:
    """Finds a mistyped line number such as l00, whose row a loader joins to the line above."""
    for index, token in enumerate(tokens[: at + 1]):
        is_joined = len(token.text) > 2 and _starts_statement(tokens[index + 1 :])
        if (is_joined or not token.start) and (question := letter_for_digit(tokens[index:])):
            cause = Message("{} may belong to a line number", token.text)
            return Fault(joined(cause, question), token.start)
    return None


def lacks_then(tokens: list[Token]) -> Fault:
    for token in tokens:
        if token.kind == TokenKind.NAME and (hint := suggestion(token.text, ["THEN"])):
            return Fault(joined(Message("IF has no THEN"), hint), token.start)
        if is_unclosed(token):
            cause = Message("IF has no THEN, as this string has no closing quote")
            return Fault(cause, token.start)
    return Fault(Message("IF has no THEN"), tokens[-1].end)


def is_unclosed(token: Token) -> bool:
    return token.kind == TokenKind.STRING and token.text.count('"') == 1


def _open_brackets(tokens: list[Token]) -> int:
    return sum(token.nesting for token in tokens)


def _too_short(tokens: list[Token], expected: Set[str]) -> Fault:
    last = tokens[-1]
    if last.spelling in _OPERATORS:
        cause = Message("a value is missing after {}", last.text)
        return Fault(cause, last.end, missing_operand=True)
    if is_unclosed(last):
        return Fault(Message("this string has no closing quote"), last.start)
    if _open_brackets(tokens) > 0:
        return Fault(Message("a ) is missing"), last.end)
    if "LABEL" in expected and "NAME" not in expected:
        return Fault(Message("a line number or a label is missing"), last.end)
    if wanted := _wanted(expected):
        return Fault(Message("the statement ends too soon, before its {}", wanted), last.end)
    return Fault(Message("the statement ends too soon"), last.end)


def _wanted(expected: Set[str]) -> str:
    """Names what must come next, if only one thing can."""
    if "$END" in expected or "NUMBER" in expected or "PLUS" in expected:
        return ""
    return next((text for name, text in _EXPECTED.items() if name in expected), "")


def _misfit(tokens: list[Token], at: int, expected: Set[str], reserved: Set[str]) -> Message:
    token, before = tokens[at], tokens[at - 1]
    if token.kind == TokenKind.ERROR:
        if token.text == "&" and before.kind != TokenKind.NAME:
            return Message("&H needs digits from 0 to F after it, and & digits from 0 to 7")
        return Message("this character can only be in a string or a comment")
    if token.spelling == ")" and _open_brackets(tokens[:at]) <= 0:
        return Message("this ) closes no (")
    needs_name = "NAME" in expected and "$END" not in expected
    if token.kind == TokenKind.KEYWORD and (at == 0 or needs_name):
        return Message("{} is a reserved word and cannot stand here", token.text)
    is_string = token.kind == TokenKind.STRING
    found = Message("string") if is_string else _SPELT_OUT.get(token.text, token.text)
    wanted, slip = _wanted(expected), _slip(before, token, expected, reserved) if at else None
    if not wanted or (slip and slip.arguments == (wanted,)):
        return joined(Message("unexpected {}", found), slip or _omission(before, tokens[at:]))
    if wanted in _NOUNS:
        return joined(Message("unexpected {} where a {} belongs", found, wanted), slip)
    return joined(Message("unexpected {} where {} belongs", found, wanted), slip)


def _slip(before: Token, token: Token, expected: Set[str], reserved: Set[str]) -> Message | None:
    """Looks for the usual slips in copying a printed listing."""
    touching = before.end == token.start
    if token.kind == TokenKind.NAME:
        if touching and before.kind == TokenKind.NUMBER and (question := letter_for_digit([token])):
            return question
        if "LABEL" in expected:
            return Message("a label starts with *, as in *{}", token.text)
        fitting = reserved & (expected | _OPERATORS | {"ELSE"})
        return suggestion(token.text, fitting) if len(token.text) > 1 else None
    has_dot = token.text.startswith(".") or (token.text == ")" and "." in before.text)
    if touching and has_dot and before.kind != TokenKind.STRING:
        return Message("is the . a {}?", _COMMA)
    return None


def _omission(before: Token, rest: list[Token]) -> Message | None:
    if rest[0].spelling == ";":
        return Message("did you mean a colon?") if _starts_statement(rest[1:]) else None
    if _starts_statement(rest):
        return Message("is a colon missing before it?")
    starts_value = rest[0].kind in _VALUES or rest[0].spelling == "("
    return _NO_OPERATOR if _ends_value(before) and starts_value else None


def _ends_value(token: Token) -> bool:
    return token.kind in _VALUES or token.spelling == ")"


def _starts_statement(tokens: list[Token]) -> bool:
    if tokens and tokens[0].kind == TokenKind.KEYWORD:
        return tokens[0].text not in _OPERATORS | {"TO", "STEP", "THEN"}
    return len(tokens) > 1 and tokens[0].kind == TokenKind.NAME and tokens[1].spelling == "="
