"""Which names a line gives a value to, and which it reads, as far as its words alone tell."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from n88py.syntax.words import Word

_COLON = Word("MARK", ":", 0, 0)
_GIVING_FIRST = {"LET", "FOR", "LSET", "RSET"}
_GIVING_ALL = {"INPUT", "KINPUT", "READ", "DIM", "SWAP", "FIELD", "COMMON", "DEF", "GET"}


def uses(words: Iterable[Word]) -> Iterator[tuple[Word, bool]]:
    """Each name, and whether it may get a value there."""
    first, giving, depth = True, "", 0
    for word, after in pairwise([*words, _COLON]):
        # A name that starts a statement and is not assigned to, as GOTO100, is no name at all.
        if word.kind == "NAME" and (not first or after.spelling in ("=", "(")):
            yield word, first or giving == "DEF" or bool(giving and not depth)
        # In IFA=BTHEN IFC=1 a statement starts after a name.
        if word.spelling == ":" or word.kind == "LABEL" or word.text.endswith(("THEN", "ELSE")):
            first, giving, depth = True, "", 0
            continue
        first = word.spelling in _GIVING_FIRST
        depth += (word.spelling == "(") - (word.spelling == ")")
        if word.spelling in _GIVING_ALL:
            giving = word.spelling
        elif word.spelling == "=":
            giving = ""
