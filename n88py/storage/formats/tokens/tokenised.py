"""Reads and writes tokenised programs, plain or protected."""

from n88py.messages import Message
from n88py.runtime.errors import Error
from n88py.runtime.program import Program
from n88py.storage.formats import characters
from n88py.storage.formats.listing import Listing, Report, TokenForm
from n88py.storage.formats.tokens import dialects, line_chain, protection
from n88py.storage.formats.tokens.dialects import PC88, PC98, PC98_DISK, RESERVED, Dialect
from n88py.storage.formats.tokens.line_chain import Chain
from n88py.storage.formats.tokens.lister import Lister
from n88py.storage.formats.tokens.tokeniser import Tokeniser
from n88py.storage.media.foreign import N_BASIC, refusal_for
from n88py.syntax.lexer import plain_spelling
from n88py.syntax.parser import Parser

_PROTECTABLE = (PC88, PC98_DISK)


class Reading:
    """One guess at how the bytes are stored."""

    def __init__(
        self, data: bytes, dialect: Dialect, protected: bool = False, relinked: bool = False
    ) -> None:
        self.dialect, self.protected, self._relinked = dialect, protected, relinked
        data = protection.decipher(data, dialect) if protected else data
        self.chain = (line_chain.scan if relinked else line_chain.split)(data, dialect)
        self.is_n_basic = dialect is PC88 and line_chain.is_n_basic(data, self.chain)
        self.lines: dict[int, bytes] = {}
        self.doubtful: list[int] = []
        lister = Lister(dialect)
        for number, body in self.chain.bodies.items() if self.chain.whole else ():
            unknown = lister.unknown
            self.lines[number] = lister.list(body)
            if lister.unknown > unknown:
                self.doubtful.append(number)

    def merit(self) -> tuple[int, bool, bool, int]:
        """Ranks a reading. On a tie the shorter wins, as the longer includes a sector's padding."""
        chain = self.chain
        sound, size = len(chain.bodies) - len(self.doubtful), sum(map(len, chain.bodies.values()))
        return sound, chain.whole, chain.ending == "marked", -size

    def is_mixed(self) -> bool:
        text = b"\n".join(self.lines.values())
        return self.dialect is PC98_DISK and characters.has_graphics_beside_kanji(text)

    def in_shift_jis(self, graphic: bool) -> dict[int, bytes]:
        if self.dialect is not PC98_DISK:
            return self.lines
        return {number: characters.from_jis(line, graphic) for number, line in self.lines.items()}

    def listing(self, report: Report) -> Listing:
        if self.is_n_basic:
            raise refusal_for(N_BASIC, report.name)
        if not self.chain.whole:
            raise report.error(Error.DISK_IO, _describe_damage(self.chain))
        if self._relinked:
            report.note(None, "the links between its lines were wrong, and have been rebuilt")
        if self.chain.ending == "unmarked":
            report.note(None, "has no end mark, so later lines may have been cut off")
        for number in self.doubtful:
            report.note(
                None, "line {} has a code that is not known; LIST shows it in {}", number, "{}"
            )
        mixed = self.is_mixed()
        lines = self.in_shift_jis(mixed)
        for line in lines.values():
            report.check_length(None, line)
        model, graphic = characters.tags(lines.values())
        if graphic is None:
            graphic = mixed or characters.must_be_graphic(lines.values())
        form = TokenForm(self.dialect.name, self.protected)
        model = "pc88" if self.dialect is PC88 else model
        return Listing(lines, form, graphic, model, report.notes())


def best_reading(data: bytes) -> Reading:
    """Tries each form, because none has a signature, and returns the one that fits best."""
    readings = [Reading(data, dialect) for dialect in _dialects(data)]
    if not any(len(reading.lines) > 1 and not reading.doubtful for reading in readings):
        readings += [Reading(data, dialect, protected=True) for dialect in _PROTECTABLE]
    return max(readings, key=Reading.merit)


def relinked(data: bytes) -> Reading | None:
    """Returns a reading that ignores the links, if every line then makes sense."""
    readings = (Reading(data, dialect, relinked=True) for dialect in _dialects(data))
    # N-BASIC has tokens that mean nothing to us. Its programs lie above 8000h.
    is_high = data[1:2] >= b"\x80"
    sound = [r for r in readings if (r.lines and not r.doubtful) or (r.is_n_basic and is_high)]
    return max(sound, key=Reading.merit, default=None)


def _describe_damage(chain: Chain) -> Message:
    if not chain.bodies:  # A chain that is damaged from its start is not taken for a program.
        return Message("the tokenised program is cut short")
    if chain.ending == "cut short":
        return Message("the tokenised program is cut short after line {}", max(chain.bodies))
    return Message("the tokenised program is damaged after line {}", max(chain.bodies))


def _dialects(data: bytes) -> list[Dialect]:
    return [PC98, PC88, PC98_DISK] if data.startswith(dialects.MS_DOS_HEADER) else [PC88, PC98_DISK]


def write(listing: Listing, form: TokenForm, report: Report, parser: Parser) -> bytes:
    dialect = dialects.DIALECTS[form.dialect]
    tokeniser = Tokeniser(dialect, listing.graphic)
    bodies = {}
    plain = {number: plain_spelling(line, RESERVED) for number, line in listing.lines.items()}
    program = Program(parser, plain)
    for number, line in listing.lines.items():
        body = tokeniser.tokenise(program, number)
        if body is None:
            body = tokeniser.verbatim(line)
            report.note(None, "line {} is stored as text, which only n88py will run", number)
        if body is None:
            cause = Message("a {} save cannot hold line {}", dialect.title, number)
            raise report.error(Error.ILLEGAL_FUNCTION_CALL, cause)
        bodies[number] = body
    data = line_chain.join(bodies, dialect)
    if form.protected:
        data = protection.encipher(data, dialect)
    reading = best_reading(data)
    same_kanji = reading.in_shift_jis(reading.is_mixed()) == reading.in_shift_jis(listing.graphic)
    if (reading.dialect, reading.chain.bodies) != (dialect, bodies) or not same_kanji:
        cause = Message("a {} save of this program would not read back the same", dialect.title)
        raise report.error(Error.ILLEGAL_FUNCTION_CALL, cause)
    return data
