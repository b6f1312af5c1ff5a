"""Finds out what form a program is in, reads it, and writes it again without loss."""

import re
from contextlib import suppress

from n88py.messages import Message, joined, off_the_web
from n88py.runtime.errors import BasicError, Error
from n88py.runtime.program import Program
from n88py.storage import encodings, media, os_files
from n88py.storage.formats import text
from n88py.storage.formats.listing import (
    MAX_LINE_BYTES,
    MAX_LISTING_BYTES,
    Form,
    Listing,
    Report,
    TextForm,
    TokenForm,
)
from n88py.storage.media import foreign, tape
from n88py.storage.media.directory import END_MARK, Attribute
from n88py.syntax.parser import Parser

UTF8 = TextForm("utf_8", b"\n")
SHIFT_JIS = TextForm("sjis", b"\r\n")

_PLAINLY_TEXT = re.compile(rb"\s*\d+ [^\0]{3}|[\t\n\r -~]{12}|[\t\n\r -~]*\Z")
_EMPTY = re.compile(rb"\xfe?[\0\x1a]{0,256}")
_ENCODING_NAMES = {"sjis": "Shift-JIS", "jis": "JIS", "euc_jp": "EUC-JP"}
_GRAPHIC = b"' {GRPH}"
_CONTROL_CODES = bytes([*range(9), *range(14, 26), *range(28, 32)])


def parse(data: bytes, name: str, encoding: str | None = None) -> Listing:
    report = Report(name)
    if len(data) > MAX_LISTING_BYTES:
        raise os_files.too_large(name, MAX_LISTING_BYTES)
    if _EMPTY.fullmatch(data):
        report.note(None, "the file is empty")
        return Listing({}, notes=report.notes())
    if medium := media.by_contents(data, len(data)):
        what = Message("an archive") if medium.is_archive else Message("a disk image")
        advice = off_the_web(Message("mount it with --drive"))
        raise report.error(Error.BAD_FILE_NAME, joined(what, advice))
    if tape.is_tape(data):
        (_, data), *others = tape.files(data, name)
        if others:
            first = Message("the first of {} programs", len(others) + 1)
            report.note(None, joined(first, off_the_web(Message("`n88py disk ls` lists all"))))
    if kind := foreign.identify(data):
        # A tokenised program has no signature, so it may begin like anything.
        if listing := _read_tokenised(data, report, sure=False):
            return listing
        raise report.error(Error.FEATURE_NOT_AVAILABLE, "cannot read {}", kind)
    decoded = encodings.decode(text.before_stale_bytes(data), encoding)
    # Tokens may fit UTF-16 too, but not with a line number or a keyword in it.
    is_utf16 = decoded.encoding == "utf-16"
    wide = is_utf16 and bool(decoded.marked or re.search("[ -~]{3}", decoded.text))
    binary = not wide and _is_binary(data)
    may_be_tokens = binary or not _PLAINLY_TEXT.match(data)
    if may_be_tokens and (listing := _read_tokenised(data, report, sure=binary, wide=wide)):
        return listing
    return text.read(data, decoded, report)


def serialise(
    listing: Listing, form: Form, report: Report, parser: Parser, encoding: str | None = None
) -> bytes:
    """Returns bytes that read back as the same program, with `encoding` or without it."""
    if not listing.lines:
        return b""
    for number, line in listing.lines.items():
        if len(line) > MAX_LINE_BYTES:
            limit = MAX_LINE_BYTES
            cause = Message("line {} is longer than the limit of {:,} bytes", number, limit)
            raise report.error(Error.LINE_BUFFER_OVERFLOW, cause)
    if isinstance(form, TokenForm):
        from n88py.storage.formats.tokens import tokenised

        data = tokenised.write(listing, form, report, parser)
        parse(data, report.name)  # This raises if a line becomes too long when it is listed.
        return data
    lines: dict[int, bytes] = {}
    program = Program(parser, listing.lines)
    with suppress(UnicodeEncodeError):
        for data in text.writings(listing, form):
            with suppress(BasicError):
                readings = (parse(data, report.name, given).lines for given in {None, encoding})
                if not (wrong := [read for read in readings if not _is_same(program, read, form)]):
                    return data
                lines = wrong[0]
    if listing.graphic and form.encoding.startswith("utf") and _GRAPHIC not in form.header:
        # Some graphic characters are kanji too, and Unicode does not tell the two apart.
        tagged = form._replace(header=(*form.header, _GRAPHIC))
        return serialise(listing, tagged, report, parser, encoding)
    lost = [number for number, line in listing.lines.items() if lines.get(number) != line]
    name = _ENCODING_NAMES.get(form.encoding, "Unicode")
    if form.unnumbered:
        cause = Message("the program now needs its line numbers")
    elif lines and lost:
        cause = Message("{} text cannot hold every byte of line {}", name, lost[0])
    else:
        cause = Message("{} text cannot hold every byte of this program", name)
    raise report.error(Error.ILLEGAL_FUNCTION_CALL, cause)


def serialise_somehow(
    listing: Listing, form: Form, report: Report, parser: Parser, encoding: str | None = None
) -> tuple[bytes, Form]:
    """Uses `form` if that loses nothing, and else the nearest form that does not."""
    candidates: list[Form] = [form, SHIFT_JIS]
    if (
        isinstance(form, TextForm) and form.newline == b"\n"
    ):  # Such a file is not meant for a real machine.
        candidates.insert(1, form._replace(encoding=UTF8.encoding))
    if isinstance(form, TextForm) and form.unnumbered:
        if form.unnumbered == set(range(10, 10 * len(form.unnumbered) + 1, 10)):
            candidates[0] = form._replace(unnumbered=frozenset(listing.lines))
        candidates.insert(1, form._replace(unnumbered=frozenset()))
    for candidate in dict.fromkeys(candidates):
        try:
            return serialise(listing, candidate, report, parser, encoding), candidate
        except BasicError as error:
            report.note(None, "{}, so it is saved in another form", error.cause)
    anything = TokenForm("pc98")
    return serialise(listing, anything, report, parser), anything


def _is_same(program: Program, read: dict[int, bytes], form: TextForm) -> bool:
    """Lines that nothing refers to by number may come back with other numbers."""
    if program.lines == read:
        return True
    if not form.unnumbered or list(program.lines.values()) != list(read.values()):
        return False
    return not any(any(program.line_references(number)) for number in program.lines)


def attributes_of(form: Form | None) -> Attribute:
    if not isinstance(form, TokenForm):
        return Attribute.NONE
    return Attribute.TOKENISED | Attribute.ENCIPHERED if form.protected else Attribute.TOKENISED


def _read_tokenised(data: bytes, report: Report, sure: bool, wide: bool = False) -> Listing | None:
    """Returns None if the data is not tokenised. That is an error if it is `sure` to be no text."""
    from n88py.storage.formats.tokens import tokenised

    reading = tokenised.best_reading(data)
    if sure and not (reading.chain.whole and reading.chain.bodies):
        reading = tokenised.relinked(data) or reading
    chain = reading.chain
    if chain.bodies:
        # UTF-16 has so many zero bytes that it can pass for a few lines.
        telling = len(chain.bodies) > 1 and not wide
        credible = sure or telling or (chain.ending == "marked" and not reading.doubtful)
    else:
        credible = sure and chain.ending == "cut short"
    if credible:
        return reading.listing(report)
    if sure:
        cause = Message(
            "not a BASIC program in a form that we read (it may be data, machine code, "
            "damaged text or a protected save of the MS-DOS edition)"
        )
        raise report.error(Error.FEATURE_NOT_AVAILABLE, cause)
    return None


def _is_binary(data: bytes) -> bool:
    """Returns whether the start has control codes outside strings, which no listing would have."""
    start = re.sub(rb'"[^"\r\n]*"', b"", data[:400])
    if re.match(rb"[^\x1a]*[\r\n]|\s*\d+ ", start):
        start = start.partition(END_MARK)[0]
    if len(data) > 8:
        start = start.rstrip(b"\0")
    codes = len(start) - len(start.translate(None, _CONTROL_CODES))
    return b"\0" in data[:4] or codes > 2 + len(start) // 25
