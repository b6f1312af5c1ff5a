"""Tells from its tokens that a program needs the Z80 or N-BASIC, neither of which is emulated."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from n88py.messages import Message
from n88py.runtime.program import Program
from n88py.storage.formats.detect_model import MACHINE_CODE, Part, part_of
from n88py.storage.media.foreign import N_BASIC, Z80, lacking
from n88py.syntax.lexer import Token, TokenKind, may_have

_BOUNDS = (":", "THEN", "ELSE")
_ASIDES = (TokenKind.COMMENT, TokenKind.LABEL)
_HABITS = frozenset(["WIDTH", "CONSOLE", "CHR$(12)"])
_SIGNS = frozenset(
    ["WIDTH", "PSET", "PRESET", "LINE", "GET", "PUT", "POKE", "COLOR", "CLOAD", "CSAVE", "MOUNT"]
)
_ONLY_N88 = frozenset(
    ["CLS", "SCREEN", "CIRCLE", "PAINT", "VIEW", "WINDOW", "ROLL", "KANJI", "SEG", "WHILE", "CALL",
     "BLOAD", "BSAVE", "CHAIN", "COMMON", "OPTION", "RANDOMIZE", "WRITE"]
)  # fmt: skip
_TEXT_ADDRESSES = range(0xF300, 0xF3C8)
"""The PC-8001's text screen starts here, and the PC-8801's just after."""


class Requirement(NamedTuple):
    what: Message
    line: int
    """This is the first line that shows it."""

    @property
    def message(self) -> Message:
        return Message("{} (line {})", lacking(self.what), self.line)


def requirement_of(program: Program, model: str, tokenised: bool) -> Requirement | None:
    """A `tokenised` program that could be loaded is in N88-BASIC, whatever it says."""
    if not tokenised and (line := _n_basic_line(program)) is not None:
        return Requirement(N_BASIC, line)
    for line, statement in _statements(program, MACHINE_CODE) if model == "pc88" else ():
        loads_and_runs = statement[0] == "BLOAD" and statement[-2:] == [",", "R"]
        if loads_and_runs or statement[0] == "CALL" or "USR" in statement:
            return Requirement(Z80, line)
    return None


def _n_basic_line(program: Program) -> int | None:
    """Finds a line in N-BASIC, if the program also has its habits and no word that it lacks."""
    if not may_have(b"\n".join(program.lines.values()), _HABITS) or _has_n88_words(program):
        return None
    statements = list(_statements(program, _SIGNS | _HABITS))
    clears = any(parts[:2] == ["PRINT", "CHR$"] and 12 in parts for _, parts in statements)
    if not (clears or any(statement[0] in _HABITS for _, statement in statements)):
        return None
    draws = clears and any(statement[0] == "PSET" for _, statement in statements)
    return next((line for line, statement in statements if _is_n_basic(statement, draws)), None)


def _has_n88_words(program: Program) -> bool:
    tokens = (token for _, line in _lines(program, _ONLY_N88) for token in line)
    return any(token.spelling in _ONLY_N88 for token in tokens)


def _is_n_basic(statement: list[Part], draws: bool) -> bool:
    match statement:
        case ["GET" | "PUT", "@", "A", "(", *_] | ["WIDTH", 36 | 72] | ["WIDTH", 36 | 72, ",", _]:
            return True
        case ["CLOAD" | "CSAVE" | "MOUNT", '"' | float()]:
            return True
        case ["PSET" | "PRESET", *rest]:
            return _outline(rest) == "(,,)"
        case ["PUT", "@", *rest]:
            return _outline(rest).startswith("(,)(,)")
        case ["LINE", *rest]:
            return "PSET" in rest or "PRESET" in rest or _outline(rest).startswith('(,)(,),"')
        case ["POKE", float(address), *_]:
            return int(address) in _TEXT_ADDRESSES
        case ["COLOR", _, ",", _, ",", 1]:
            # This turns on N-BASIC's dots. In N88-BASIC it is only a blue border.
            return draws
    return False


def _outline(parts: list[Part]) -> str:
    """Returns the outer brackets, with the commas in and between them and the strings between."""
    outline, depth = "", 0
    for part in parts:
        depth -= part == ")"
        if (part in ("(", ")", '"') and depth == 0) or (part == "," and depth <= 1):
            outline += str(part)
        depth += part == "("
    return outline


def _statements(program: Program, words: frozenset[str]) -> Iterator[tuple[int, list[Part]]]:
    """Yields the statements of each line that may have one of the words, valid or not."""
    for number, tokens in _lines(program, words):
        statement: list[Part] = []
        for token in [*tokens, None]:
            if token and token.spelling not in _BOUNDS and token.kind not in _ASIDES:
                statement.append(part_of(token))
            elif statement:
                yield number, statement
                statement = []


def _lines(program: Program, words: frozenset[str]) -> Iterator[tuple[int, Sequence[Token]]]:
    for number in program.numbers:
        if may_have(program.lines[number], words):
            yield number, program.tokens(number)
