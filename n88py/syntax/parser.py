"""One line of text in, its statements out."""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from n88py.messages import Message
from n88py.syntax.faults import lacks_then
from n88py.syntax.grammar import Grammar
from n88py.syntax.lexer import COLON, IsVariable, Token, TokenKind, holds_any, scan
from n88py.syntax.terminals import Vocabulary
from n88py.syntax.tree import Expression, Fault, Line, Statement

# These are the 1970s dialects' words. With more, IFXORY (X OR Y) would be cut in the wrong places.
_CLASSIC = frozenset(
    "ABS AND ASC ATN CHR$ COS DATA DEF DIM ELSE END EXP FN FOR GOSUB GOTO IF INPUT INT LEFT$ LEN "  # noqa: SIM905
    "LET LOG MID$ NEXT NOT ON OR PRINT READ REM RESTORE RETURN RIGHT$ RND SGN SIN SQR STEP STOP "
    "STR$ TAB TAN THEN TO VAL".split()
)
_BOUNDS = frozenset([":", "THEN", "ELSE", "GOTO"])
_COMMENT, _NAME = TokenKind.COMMENT, TokenKind.NAME


def _unknown(name: str) -> bool:
    return False


class Parser:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._grammar = Grammar(vocabulary)
        self._assigning = vocabulary.assigning
        self.reserved = self._grammar.reserved
        self._splits = (self.reserved, _CLASSIC, self.reserved | {"AS", "BASE"})

    def parse(self, text: bytes, is_variable: IsVariable = _unknown) -> Line:
        """Reads whole words, and splits keywords out of them only if that mends a statement."""
        line = self._line(scan(text, self.reserved))
        if not line.faults:
            return line
        split = self.parse_split(text, is_variable)
        return line if split.faults == line.faults else split

    def parse_expression(self, text: bytes) -> Expression | Fault:
        statement, *others = self.parse(b"A=" + text).statements
        if statement.fault or others:
            return statement.fault or Fault(Message("one expression is needed"), 0)
        assert isinstance(statement.arguments[1], Expression)
        return statement.arguments[1]

    def parse_split(self, text: bytes, is_variable: IsVariable = _unknown) -> Line:
        tokens: list[Token] = []
        while part := self._split_part(text, tokens[-1].end if tokens else 0, is_variable):
            tokens += part
        line = self._line(tokens)
        return line if tokens == scan(text, self.reserved) else line._replace(is_split=True)

    def _split_part(self, text: bytes, start: int, is_variable: IsVariable) -> list[Token]:
        """Returns the best reading of the tokens up to the next colon."""
        whole = _until_colon(scan(text, self.reserved, start=start))
        readings = []
        for tokens in chain(
            self._readings(text, start, is_variable), [whole], self._readings(text, start, _unknown)
        ):
            if tokens not in readings and not _hides_slip(whole, tokens):
                if not self._line(tokens).faults:
                    return tokens
                readings.append(tokens)
        # One keyword inside a word is a slip, as in COLORR 7. More are a way of writing.
        crunched = [tokens for tokens in readings if _keywords(tokens) >= _keywords(whole) + 2]
        return max([whole, *crunched], key=lambda tokens: self._line(tokens).faults[0].offset)

    def _readings(self, text: bytes, start: int, is_variable: IsVariable) -> Iterator[list[Token]]:
        for keywords in self._splits:
            yield _until_colon(scan(text, self.reserved, keywords, start, is_variable))

    def may_split(self, tokens: list[Token]) -> bool:
        """Returns False if no name has a keyword in it, so parsing cannot change the tokens."""
        names = [text for kind, text, _, _ in tokens if kind is _NAME]
        return holds_any(" ".join(names), self._splits[-1])

    def uses(self, tokens: Iterable[Token]) -> Iterator[tuple[Token, bool]]:
        """Yields each name, and whether it may get a value there."""
        first, giving, depth = True, "", 0
        for token, after in pairwise([*tokens, COLON]):
            # A word such as GOTO100, which starts a statement and is not assigned to, is no name.
            if token.kind is TokenKind.NAME and (not first or after.spelling in ("=", "(")):
                yield token, first or giving == "DEF" or bool(giving and not depth)
            # In IFA=BTHEN IFC=1 a statement starts after a name.
            first = (
                token.spelling == ":"
                or token.kind is TokenKind.LABEL
                or token.text.endswith(("THEN", "ELSE"))
            )
            depth = 0 if first else depth + token.nesting
            if token.spelling == "DEF" or token.spelling in self._assigning:
                giving = token.spelling
            elif first or token.spelling == "=":
                giving = ""

    def _line(self, tokens: list[Token]) -> Line:
        return Line(tuple(self._statements(tokens)), tuple(tokens))

    def _statements(self, tokens: list[Token]) -> Iterator[Statement]:
        if tokens and tokens[0].kind == TokenKind.LABEL:
            tokens = tokens[1:]
        part: list[Token] = []
        after_branch = False
        for token in [*tokens, COLON]:
            if part and token.text not in _BOUNDS and token.kind is not _COMMENT:
                part.append(token)
                continue
            text = token.spelling
            in_condition = bool(part) and part[0].spelling == "IF"
            if in_condition and text in ("THEN", "GOTO"):
                yield self._grammar.parse(part)
                part = [token] if text == "GOTO" else []
            elif text in (":", "ELSE") or token.kind == TokenKind.COMMENT:
                if in_condition:
                    yield Statement("IF", (), lacks_then(part), offset=part[0].start)
                elif part:
                    yield from _one_loop_each(self._grammar.parse(part))
                if text == "ELSE":
                    yield Statement("ELSE", offset=token.start)
                part = []
            elif after_branch and token.kind in (TokenKind.NUMBER, TokenKind.LABEL):
                part = [Token(TokenKind.KEYWORD, "GOTO", token.start, token.start), token]
            else:
                part.append(token)
            after_branch = text in ("THEN", "ELSE") and not part


def _one_loop_each(statement: Statement) -> list[Statement]:
    """NEXT J,I is NEXT J:NEXT I."""
    if statement.name != "NEXT" or statement.fault:
        return [statement]
    return [
        Statement("NEXT", (variable,), offset=statement.offset) for variable in statement.arguments
    ]


def _until_colon(tokens: list[Token]) -> list[Token]:
    ends = (i + 1 for i, token in enumerate(tokens) if token.spelling == ":")
    return tokens[: next(ends, len(tokens))]


def _keywords(tokens: list[Token]) -> int:
    return sum(token.kind == TokenKind.KEYWORD for token in tokens)


def _hides_slip(whole: list[Token], split: list[Token]) -> bool:
    return _hides_assignment(whole, split) or _hides_misspelling(whole, split)


def _hides_misspelling(whole: list[Token], split: list[Token]) -> bool:
    """PRINTT "A" is not PRINT T "A": a typist who omits the first space omits the second too."""
    starts = {token.start for token in whole}
    return any(
        keyword.kind == TokenKind.KEYWORD
        and keyword.start in starts
        and rest.start not in starts
        and rest.kind == TokenKind.NAME
        and rest.end < value.start
        and (
            value.kind in (TokenKind.STRING, TokenKind.NUMBER, TokenKind.NAME)
            or value.text.endswith("$")
        )
        for (keyword, rest), value in zip(pairwise(split), split[2:], strict=False)
    )


def _hides_assignment(whole: list[Token], split: list[Token]) -> bool:
    """Says whether a mistyped REMAIN=... or DATAX(...)=... would pass as a comment or as DATA."""
    starts = {
        token.start for token in split if token.kind == TokenKind.COMMENT or token.text == "DATA"
    }
    return any(
        token.kind == TokenKind.NAME and token.start in starts and after.text in ("=", "(")
        for token, after in pairwise(whole)
    )
