"""Says in plain words why a statement could not be parsed."""

import re
from collections.abc import Container, Iterable, Set

from n88py.syntax.tree import Fault
from n88py.syntax.words import Word

_OPERATORS = {*"+-*/\\^=<>", "<=", ">=", "<>", "AND", "OR", "XOR", "EQV", "IMP", "MOD", "NOT"}
_EXPECTED = {
    "RPAR": ")", "TO": "TO", "AS": "AS", "GOTO": "GOTO or GOSUB", "SEMICOLON": "semicolon",
    "LPAR": "(", "COMMA": "comma", "MINUS": "-",
}  # fmt: skip
_SPELT_OUT = {";": "semicolon", ",": "comma"}
_LOOKALIKES = {"O": "0", "I": "1", "L": "1"}
_NO_OPERATOR = "; is an operator or a comma missing?"
_VALUES = {"NAME", "NUMBER", "STRING"}


def closest(word: str, candidates: Iterable[str]) -> str | None:
    """The word that was probably meant."""
    from difflib import get_close_matches

    ordered, letters = sorted(candidates), sorted(word.replace("0", "O"))
    jumbled = [other for other in ordered if other[0] == word[0] and sorted(other) == letters]
    return next(iter(jumbled or get_close_matches(word, ordered, n=1, cutoff=0.7)), None)


def nearest(word: str, candidates: Iterable[str]) -> str:
    """A suggestion to add to a message, or nothing."""
    found = closest(word, candidates) if word else None
    return f"; did you mean {found}?" if found else ""


def describe(
    words: list[Word], at: int, expected: Set[str], reserved: Set[str], functions: Container[str]
) -> Fault:
    """`at` is the index of the word that did not fit, or the count of words if one is missing."""
    first = words[0]
    if first.kind == "NAME" and "EQUAL" in expected and "PLUS" not in expected:
        return Fault(f"{first.text} is not a statement{nearest(first.text, reserved)}", first.start)
    if first.kind == "LABEL":
        return Fault("a label must be first on its line", first.start)
    if first.spelling == "FN":
        return Fault("a variable's name cannot start with FN", first.start)
    if first.kind == "KEYWORD" and "=" in (word.spelling for word in words[1:2]) and at <= 1:
        return Fault(f"{first.text} is a reserved word and cannot be a variable", first.start)
    if at == len(words):
        return _too_short(words, expected)
    if at and words[at].spelling in functions and _ends_value(words[at - 1]):
        return Fault(f"unexpected {words[at].text}{_NO_OPERATOR}", words[at].start)
    return Fault(_misfit(words, at, expected, reserved), words[at].start)


def lacks_then(words: list[Word]) -> Fault:
    for word in words:
        if word.kind == "NAME" and (hint := nearest(word.text, ["THEN"])):
            return Fault(f"IF has no THEN{hint}", word.start)
        if is_unclosed(word):
            return Fault("IF has no THEN, as this string has no closing quote", word.start)
    return Fault("IF has no THEN", words[-1].end)


def is_unclosed(word: Word) -> bool:
    return word.kind == "STRING" and word.text.count('"') == 1


def _open_brackets(words: list[Word]) -> int:
    return sum((word.spelling == "(") - (word.spelling == ")") for word in words)


def _too_short(words: list[Word], expected: Set[str]) -> Fault:
    last = words[-1]
    if last.spelling in _OPERATORS:
        return Fault(f"a value is missing after {last.text}", last.end, missing_operand=True)
    if is_unclosed(last):
        return Fault("this string has no closing quote", last.start)
    if _open_brackets(words) > 0:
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


def _misfit(words: list[Word], at: int, expected: Set[str], reserved: Set[str]) -> str:
    word, before = words[at], words[at - 1]
    if word.kind == "STRAY":
        if word.text == "&" and before.kind != "NAME":
            return "&H needs digits from 0 to F after it, and & digits from 0 to 7"
        return "this character can only be in a string or a comment"
    if word.spelling == ")" and _open_brackets(words[:at]) <= 0:
        return "this ) closes no ("
    if word.kind == "KEYWORD" and (at == 0 or ("NAME" in expected and "$END" not in expected)):
        return f"{word.text} is a reserved word and cannot stand here"
    if (before.spelling, word.spelling) == ("END", "IF"):
        return "there is no END IF, as an IF ends with its line"
    found = "string" if word.kind == "STRING" else _SPELT_OUT.get(word.text, word.text)
    wanted = _wanted(expected)
    place = f" where {'a ' * wanted.islower()}{wanted} belongs" if wanted else ""
    hint = _slip(before, word, expected, reserved) if at else ""
    if hint.endswith(f" {wanted}?"):
        place = ""
    return f"unexpected {found}{place}{hint or ('' if wanted else _omission(before, words[at:]))}"


def _slip(before: Word, word: Word, expected: Set[str], reserved: Set[str]) -> str:
    """The usual slips in copying a printed listing."""
    touching = before.end == word.start
    if word.kind == "NAME":
        if touching and before.kind == "NUMBER" and re.fullmatch(r"[OIL][\dOIL]*", word.text):
            return f"; is the letter {word.text[0]} a {_LOOKALIKES[word.text[0]]}?"
        if "LABEL" in expected:
            return f"; a label starts with *, as in *{word.text}"
        fitting = reserved & (expected | _OPERATORS | {"ELSE"})
        return nearest(word.text, fitting) if len(word.text) > 1 else ""
    if before.kind == "STRING":
        return ""
    dot_for_comma = word.text[0] == "." or (word.text == ")" and "." in before.text)
    return "; is the . a comma?" * (touching and dot_for_comma)


def _omission(before: Word, rest: list[Word]) -> str:
    if rest[0].spelling == ";":
        return "; did you mean a colon?" * _starts_statement(rest[1:])
    if _starts_statement(rest):
        return "; is a colon missing before it?"
    starts_value = rest[0].kind in _VALUES or rest[0].spelling == "("
    return _NO_OPERATOR * (_ends_value(before) and starts_value)


def _ends_value(word: Word) -> bool:
    return word.kind in _VALUES or word.spelling == ")"


def _starts_statement(words: list[Word]) -> bool:
    if words and words[0].kind == "KEYWORD":
        return words[0].text not in _OPERATORS | {"TO", "STEP", "THEN"}
    return len(words) > 1 and words[0].kind == "NAME" and words[1].spelling == "="
