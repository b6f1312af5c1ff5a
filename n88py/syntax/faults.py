"""Says in plain words why a statement could not be parsed."""

import re
from collections.abc import Container, Iterable, Set

from n88py.syntax.lexer import Token, TokenKind
from n88py.syntax.tree import Fault

_OPERATORS = {*"+-*/\\^=<>", "<=", ">=", "<>", "AND", "OR", "XOR", "EQV", "IMP", "MOD", "NOT"}
_EXPECTED = {
    "RPAR": ")", "TO": "TO", "AS": "AS", "GOTO": "GOTO or GOSUB", "SEMICOLON": "semicolon",
    "LPAR": "(", "COMMA": "comma", "MINUS": "-",
}  # fmt: skip
_SPELT_OUT = {";": "semicolon", ",": "comma"}
_LOOKALIKES = {"O": "0", "I": "1", "L": "1"}
_END_OF_A_NUMBER = re.compile(r"[OIL][\dOIL]*|[OIL]+\d+[A-Z].*")
"""The lexer reads the 2 of 2O0 as a number, and the rest as this name, with any word run on."""
_NO_OPERATOR = "; is an operator or a comma missing?"
_VALUES = {TokenKind.NAME, TokenKind.NUMBER, TokenKind.STRING}


def closest(word: str, candidates: Iterable[str]) -> str | None:
    """The word that was probably meant."""
    from difflib import get_close_matches

    ordered, letters = sorted(candidates), sorted(word.replace("0", "O"))
    jumbled = [other for other in ordered if other[0] == word[0] and sorted(other) == letters]
    return next(iter(jumbled or get_close_matches(word, ordered, n=1, cutoff=0.7)), None)


def suggestion(word: str, candidates: Iterable[str]) -> str:
    """A suggestion to add to a message, or nothing."""
    found = closest(word, candidates) if word else None
    return f"; did you mean {found}?" if found else ""


def describe(
    tokens: list[Token], at: int, expected: Set[str], reserved: Set[str], functions: Container[str]
) -> Fault:
    """`at` is the index of the token that did not fit, or the count of tokens if one is missing."""
    first = tokens[0]
    if fault := _in_a_line_number(tokens, at):
        return fault
    if first.kind == TokenKind.NAME and "EQUAL" in expected and "PLUS" not in expected:
        return Fault(
            f"{first.text} is not a statement{suggestion(first.text, reserved)}", first.start
        )
    if first.kind == TokenKind.LABEL:
        return Fault("a label must be first on its line", first.start)
    if first.spelling == "FN":
        return Fault("a variable's name cannot start with FN", first.start)
    if (
        first.kind == TokenKind.KEYWORD
        and "=" in (token.spelling for token in tokens[1:2])
        and at <= 1
    ):
        return Fault(f"{first.text} is a reserved word and cannot be a variable", first.start)
    if at == len(tokens):
        return _too_short(tokens, expected)
    if at and tokens[at].spelling in functions and _ends_value(tokens[at - 1]):
        return Fault(f"unexpected {tokens[at].text}{_NO_OPERATOR}", tokens[at].start)
    return Fault(_misfit(tokens, at, expected, reserved), tokens[at].start)


def letter_for_digit(tokens: list[Token]) -> str:
    """Asks about the first token, if it looks like digits and starts no assignment."""
    first, *rest = tokens
    is_assigned = bool(rest) and rest[0].spelling in ("=", "(")
    if first.kind != TokenKind.NAME or is_assigned or not _END_OF_A_NUMBER.fullmatch(first.text):
        return ""
    return f"; is the letter {first.text[0]} a {_LOOKALIKES[first.text[0]]}?"


def _in_a_line_number(tokens: list[Token], at: int) -> Fault | None:
    """A row that starts with l00 has no number, so a loader joins it to the line above."""
    for index, token in enumerate(tokens[: at + 1]):
        is_joined = len(token.text) > 2 and _starts_statement(tokens[index + 1 :])
        if (is_joined or not token.start) and (question := letter_for_digit(tokens[index:])):
            return Fault(f"{token.text} may belong to a line number{question}", token.start)
    return None


def lacks_then(tokens: list[Token]) -> Fault:
    for token in tokens:
        if token.kind == TokenKind.NAME and (hint := suggestion(token.text, ["THEN"])):
            return Fault(f"IF has no THEN{hint}", token.start)
        if is_unclosed(token):
            return Fault("IF has no THEN, as this string has no closing quote", token.start)
    return Fault("IF has no THEN", tokens[-1].end)


def is_unclosed(token: Token) -> bool:
    return token.kind == TokenKind.STRING and token.text.count('"') == 1


def _open_brackets(tokens: list[Token]) -> int:
    return sum(token.nesting for token in tokens)


def _too_short(tokens: list[Token], expected: Set[str]) -> Fault:
    last = tokens[-1]
    if last.spelling in _OPERATORS:
        return Fault(f"a value is missing after {last.text}", last.end, missing_operand=True)
    if is_unclosed(last):
        return Fault("this string has no closing quote", last.start)
    if _open_brackets(tokens) > 0:
        return Fault("a ) is missing", last.end)
    if "LABEL" in expected and "NAME" not in expected:
        return Fault("a line number or a label is missing", last.end)
    wanted = _wanted(expected)
    return Fault(f"the statement ends too soon{wanted and f', before its {wanted}'}", last.end)


def _wanted(expected: Set[str]) -> str:
    """The one word or mark that must come next, if there is such."""
    if "$END" in expected or "NUMBER" in expected or "PLUS" in expected:
        return ""
    if "NAME" in expected:
        return "variable"
    return next((text for name, text in _EXPECTED.items() if name in expected), "")


def _misfit(tokens: list[Token], at: int, expected: Set[str], reserved: Set[str]) -> str:
    token, before = tokens[at], tokens[at - 1]
    if token.kind == TokenKind.ERROR:
        if token.text == "&" and before.kind != TokenKind.NAME:
            return "&H needs digits from 0 to F after it, and & digits from 0 to 7"
        return "this character can only be in a string or a comment"
    if token.spelling == ")" and _open_brackets(tokens[:at]) <= 0:
        return "this ) closes no ("
    if token.kind == TokenKind.KEYWORD and (
        at == 0 or ("NAME" in expected and "$END" not in expected)
    ):
        return f"{token.text} is a reserved word and cannot stand here"
    found = "string" if token.kind == TokenKind.STRING else _SPELT_OUT.get(token.text, token.text)
    wanted = _wanted(expected)
    article = "a " if wanted.islower() else ""
    place = f" where {article}{wanted} belongs" if wanted else ""
    hint = _slip(before, token, expected, reserved) if at else ""
    if hint.endswith(f" {wanted}?"):
        place = ""
    return f"unexpected {found}{place}{hint or ('' if wanted else _omission(before, tokens[at:]))}"


def _slip(before: Token, token: Token, expected: Set[str], reserved: Set[str]) -> str:
    """The usual slips in copying a printed listing."""
    touching = before.end == token.start
    if token.kind == TokenKind.NAME:
        if touching and before.kind == TokenKind.NUMBER and (question := letter_for_digit([token])):
            return question
        if "LABEL" in expected:
            return f"; a label starts with *, as in *{token.text}"
        fitting = reserved & (expected | _OPERATORS | {"ELSE"})
        return suggestion(token.text, fitting) if len(token.text) > 1 else ""
    if before.kind == TokenKind.STRING:
        return ""
    dot_for_comma = token.text[0] == "." or (token.text == ")" and "." in before.text)
    return "; is the . a comma?" if touching and dot_for_comma else ""


def _omission(before: Token, rest: list[Token]) -> str:
    if rest[0].spelling == ";":
        return "; did you mean a colon?" if _starts_statement(rest[1:]) else ""
    if _starts_statement(rest):
        return "; is a colon missing before it?"
    starts_value = rest[0].kind in _VALUES or rest[0].spelling == "("
    return _NO_OPERATOR if _ends_value(before) and starts_value else ""


def _ends_value(token: Token) -> bool:
    return token.kind in _VALUES or token.spelling == ")"


def _starts_statement(tokens: list[Token]) -> bool:
    if tokens and tokens[0].kind == TokenKind.KEYWORD:
        return tokens[0].text not in _OPERATORS | {"TO", "STEP", "THEN"}
    return len(tokens) > 1 and tokens[0].kind == TokenKind.NAME and tokens[1].spelling == "="
