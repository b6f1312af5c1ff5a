"""Which names a line gives a value to, and which it reads, as far as its tokens alone tell."""

from collections.abc import Container, Iterable, Iterator
from itertools import pairwise

from n88py.syntax.lexer import COLON, Token, TokenKind


def uses(tokens: Iterable[Token], assigning: Container[str]) -> Iterator[tuple[Token, bool]]:
    """Each name, and whether it may get a value there."""
    first, giving, depth = True, "", 0
    for token, after in pairwise([*tokens, COLON]):
        # A name that starts a statement and is not assigned to, as GOTO100, is no name at all.
        if token.kind is TokenKind.NAME and (not first or after.spelling in ("=", "(")):
            yield token, first or giving == "DEF" or bool(giving and not depth)
        # In IFA=BTHEN IFC=1 a statement starts after a name.
        first = (
            token.spelling == ":"
            or token.kind is TokenKind.LABEL
            or token.text.endswith(("THEN", "ELSE"))
        )
        depth = 0 if first else depth + token.nesting
        if token.spelling == "DEF" or token.spelling in assigning:
            giving = token.spelling
        elif first or token.spelling == "=":
            giving = ""
