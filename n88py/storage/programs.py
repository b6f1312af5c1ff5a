"""Programs in any form: finds out which, reads it, and writes it again without loss."""

import re
from pathlib import Path

from n88py.runtime.errors import BasicError, Error
from n88py.storage import host_files
from n88py.storage.drives import d88
from n88py.storage.drives.drive import Attribute
from n88py.storage.errors import host_errors, outside_basic
from n88py.storage.forms import foreign, tape, text, unicode
from n88py.storage.listing import MAX_LISTING_BYTES, Form, Listing, Report, TextForm, TokenForm

UTF8 = TextForm("utf_8", b"\n")
SHIFT_JIS = TextForm("sjis", b"\r\n")

_PLAINLY_TEXT = re.compile(rb"(?:\xef\xbb\xbf)?\s*\d+ [^\0]{3}|[\t\n\r -~]{12}|[\t\n\r -~]*\Z")
_EMPTY = re.compile(rb"\xfe?[\0\x1a]{0,256}")
_GRAPHIC = b"' {GRPH}"
_CONTROL_CODES = bytes([*range(9), *range(14, 26), *range(28, 32)])


def load(path: Path) -> Listing:
    """The program in a file. `GAME.D88/NAME` is one inside an image. Raises StorageError."""
    with outside_basic():
        return from_image(path) or parse(host_files.read(path, MAX_LISTING_BYTES), str(path))


def from_image(path: Path) -> Listing | None:
    """The program, if the path is that of a disk image or leads into any image."""
    with host_errors(path):
        inside = path.parent.is_file()
    if not inside and not is_disk_image(path):
        return None
    from n88py.storage.drives import images

    title, data = images.program(path.parent, path.name) if inside else images.program(path, None)
    return parse(data, title)


def is_disk_image(path: Path) -> bool:
    """Whether the file is, or by its name is meant to be, a D88 image."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return path.suffix.lower() in d88.SUFFIXES or d88.has_header(file.read(d88.HEADER_SIZE))
    except OSError:
        return False


def parse(data: bytes, name: str) -> Listing:
    report = Report(name)
    if len(data) > MAX_LISTING_BYTES:
        cause = f"larger than the limit of {MAX_LISTING_BYTES >> 20} MB"
        raise report.error(None, cause, Error.OUT_OF_MEMORY)
    if _EMPTY.fullmatch(data):
        report.note(None, "the file is empty")
        return Listing({}, notes=report.notes())
    if d88.has_header(data):
        raise report.error(None, "a disk image; mount it with --drive", Error.BAD_FILE_NAME)
    if tape.is_tape(data):
        (_, data), *others = tape.files(data, name)
        if others:
            report.note(None, f"the first of {len(others) + 1} programs; `n88py disk ls` lists all")
    if kind := foreign.identify(data):
        # A tokenised program has no signature, so it may begin like anything.
        if listing := _read_tokenised(data, report, sure=False):
            return listing
        raise report.error(None, f"cannot read {kind}", Error.FEATURE_NOT_AVAILABLE)
    if _PLAINLY_TEXT.match(data) and not _is_binary(data):
        return text.read(data, report)
    return _read_tokenised(data, report, sure=_is_binary(data)) or text.read(data, report)


def serialise(listing: Listing, form: Form, report: Report) -> bytes:
    """Bytes that read back as the same program, or an error if the form cannot hold it."""
    if not listing.lines:
        return b""
    if isinstance(form, TokenForm):
        from n88py.storage.forms import tokenised

        return tokenised.write(listing, form, report)
    data = text.write(listing, form)
    try:
        lines = parse(data, report.name).lines
    except BasicError:
        lines = {}
    if lines != listing.lines:
        if listing.graphic and form.encoding.startswith("utf") and _GRAPHIC not in form.header:
            # Some graphic characters are kanji too, and Unicode does not tell the two apart.
            return serialise(listing, form._replace(header=(*form.header, _GRAPHIC)), report)
        lost = [number for number, line in listing.lines.items() if lines.get(number) != line]
        what = f"line {lost[0]}" if lines and lost else "this program"
        encoding = "Unicode" if form.encoding.startswith("utf") else "Shift-JIS"
        cause = f"{encoding} text cannot hold every byte of {what}"
        raise report.error(None, cause, Error.ILLEGAL_FUNCTION_CALL)
    return data


def serialise_somehow(listing: Listing, form: Form, report: Report) -> tuple[bytes, Form]:
    """In that form if it loses nothing, and else in the nearest that does not."""
    candidates = dict.fromkeys([form, SHIFT_JIS])
    for candidate in candidates:
        try:
            return serialise(listing, candidate, report), candidate
        except BasicError as error:
            refusal = error.detail.removeprefix(f"{report.name}: ")
            report.note(None, f"{refusal}, so it is saved in another form")
    anything = TokenForm("pc98")
    return serialise(listing, anything, report), anything


def attributes_of(form: Form | None) -> Attribute:
    """What a disk's directory says of a file in this form."""
    if not isinstance(form, TokenForm):
        return Attribute.NONE
    return Attribute.TOKENISED | Attribute.ENCIPHERED * form.protected


def _read_tokenised(data: bytes, report: Report, sure: bool) -> Listing | None:
    """None if it is not tokenised, which is an error when we are `sure` that it is not text."""
    from n88py.storage.forms import tokenised

    reading = tokenised.best_reading(data)
    chain = reading.chain
    if chain.bodies:
        # UTF-16 has so many zero bytes that it can pass for a few lines.
        telling = len(chain.bodies) > 1 and not unicode.is_utf16(data)
        credible = sure or telling or (chain.ending == "marked" and not reading.doubtful)
    else:
        credible = sure and chain.ending == "cut short"
    if credible:
        return reading.listing(report)
    if sure:
        cause = (
            "not a BASIC program in a form that we read (it may be data, machine code, "
            "a raw disk image or a protected save of the MS-DOS edition)"
        )
        raise report.error(None, cause, Error.FEATURE_NOT_AVAILABLE)
    return None


def _is_binary(data: bytes) -> bool:
    """Whether its start has control codes that no listing would, outside strings."""
    if unicode.is_utf16(data):
        return False
    start = re.sub(rb'"[^"\r\n]*"', b"", data[:400])
    if re.match(rb"[^\x1a]*[\r\n]|\s*\d+ ", start):
        start = start.partition(text.END_MARK)[0]
    if len(data) > 8:
        start = start.rstrip(b"\0")
    codes = len(start) - len(start.translate(None, _CONTROL_CODES))
    return b"\0" in data[:4] or codes > 2 + len(start) // 25
