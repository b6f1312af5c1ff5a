"""Says in plain words why a statement could not be parsed."""

from collections.abc import Iterable, Set

from n88py.syntax.tree import Fault
from n88py.syntax.words import Word

_OPERATORS = {*"+-*/\\^=<>", "<=", ">=", "<>", "AND", "OR", "XOR", "EQV", "IMP", "MOD", "NOT"}
_EXPECTED = {"RPAR": ")", "TO": "TO", "AS": "AS", "GOTO": "GOTO or GOSUB", "SEMICOLON": ";"}


def nearest(word: str, candidates: Iterable[str]) -> str:
    """A suggestion to add to a message, or nothing."""
    from difflib import get_close_matches

    found = get_close_matches(word, sorted(candidates), n=1, cutoff=0.7)
    return f"; did you mean {found[0]}?" if found else ""


def describe(words: list[Word], at: int, expected: Set[str], reserved: Set[str]) -> Fault:
    """`at` is the index of the word that did not fit, or the count of words if one is missing."""
    first, last = words[0], words[-1]
    if first.kind == "NAME" and "EQUAL" in expected and "PLUS" not in expected:
        return Fault(f"{first.text} is not a statement{nearest(first.text, reserved)}", first.start)
    wanted = next((text for name, text in _EXPECTED.items() if name in expected), "")
    if "$END" in expected or {"NAME", "NUMBER"} & expected:
        wanted = ""
    if at == len(words):
        if last.kind in ("MARK", "KEYWORD") and last.text in _OPERATORS:
            return Fault(f"a value is missing after {last.text}", last.end, missing_operand=True)
        unclosed = [word.text for word in words if word.kind == "MARK" and word.text in "()"]
        if unclosed.count("(") > unclosed.count(")"):
            return Fault("a ) is missing", last.end)
        return Fault("the statement ends too soon", last.end)
    word = words[at]
    if word.kind == "STRAY":
        return Fault("this character can only be in a string or a comment", word.start)
    if word.kind == "KEYWORD" and (at == 0 or "NAME" in expected):
        return Fault(f"{word.text} is a reserved word and cannot stand here", word.start)
    if at == 1 and word.text == "=" and first.kind == "KEYWORD":
        return Fault(f"{first.text} is a reserved word and cannot be a variable", first.start)
    found = "string" if word.kind == "STRING" else word.text
    hint = nearest(word.text, reserved) if word.kind == "NAME" and len(word.text) > 1 else ""
    place = f" where {wanted} belongs" if wanted and "PLUS" not in expected else ""
    return Fault(f"unexpected {found}{place}{hint}", word.start)
