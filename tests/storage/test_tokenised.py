import re
import struct

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from n88py import keywords
from n88py.runtime import mbf
from n88py.runtime.errors import BasicError
from n88py.runtime.reading import parse_literal
from n88py.runtime.types import Type
from n88py.storage.files import loading
from n88py.storage.formats import programs
from n88py.storage.formats.listing import Listing, Report, TokenForm
from n88py.storage.formats.tokens import constants, dialects
from n88py.syntax.lexer import scan

PC98_LINE = bytes.fromhex("14 00 0A 00 01 41 01 42 25 F1 1C 2C 01 3A A3 01 2A 4C 00 00")
PC88_LINE = bytes.fromhex("18 00 64 00 82 20 49 F1 11 20 DC 20 0F 14 20 DF 20 1D 00 00 00 80 00")
PC88_PROGRAM = bytes.fromhex("07 00 0A 00 91 00  0D 00 14 00 81 00  00 00")
FORMS = [TokenForm(name) for name in dialects.DIALECTS] + [
    TokenForm("pc88", protected=True),
    TokenForm("pc98-disk", protected=True),
]


def read(data):
    return programs.parse(data, "A")


def write(lines, form):
    return programs.serialise(Listing(lines), form, Report("A"), keywords.parser())


@pytest.mark.parametrize("header", [b"", b"\xfe"])
@pytest.mark.parametrize("end", [b"\0\0", b"\x1a", b"\x1a\0\0\0", b"\x09\0\0\0", b"\0\0stale"])
def test_the_pc98_example(header, end):
    listing = read(header + PC98_LINE + end)
    assert (listing.lines, listing.notes) == ({10: b"AB%=300:GOTO *L"}, [])
    assert listing.form == TokenForm("pc98" if header else "pc98-disk")


def test_the_pc88_example():
    listing = read(PC88_LINE + b"\0\0" + PC88_LINE)
    assert (listing.lines, listing.model) == ({100: b"FOR I=0 TO 20 STEP .5"}, "pc88")


def test_the_examples_are_written_byte_for_byte():
    assert write({10: b"ab%=300:go to *l"}, TokenForm("pc98")) == b"\xfe" + PC98_LINE + b"\x1a"
    assert write({100: b"FOR I=0 TO 20 STEP 0.5"}, TokenForm("pc88")) == PC88_LINE + b"\0\0"


@pytest.mark.parametrize("line", [PC98_LINE, PC88_LINE])
def test_a_missing_end_mark_is_noted(line):
    listing = read(line)
    assert len(listing.lines) == 1
    assert "no end mark" in listing.notes[0]


@pytest.mark.parametrize(
    ("dialect", "text", "body"),
    [
        ("pc98", b"' hi", "01 00 27 20 68 69"),
        ("pc98", b"IF A THEN 9 ELSE 20", "01 A8 01 41 00 01 D6 01 0E 09 00 01 3A 99 01 0E 14 00"),
        ("pc98", b"DATA a b,1:END", "01 91 20 61 20 62 2C 31 3A 9A"),
        ("pc98", b"P=3.14159<>&HF*&O7", "01 50 00 F1 1D D0 0F 49 82 F2 F0 0C 0F 00 F5 0B 07 00"),
        ("pc98", b"           SYSTEM", "09 03 DB"),
        ("pc98-disk", b"TERM", "01 DB"),
        ("pc98-disk", b'"\x82\xa0":END', "01 22 1B 4B 24 22 1B 48 22 3A 9A"),
        ("pc88", b"WHILE X:' hi", "AF F3 20 58 3A 3A 8F E9 20 68 69"),
        ("pc88", b"PRINT TAB(9);INPUT$(1)", "91 20 DE 1A 29 3B 85 24 28 12 29"),
        ("pc88", b"GOSUB *L:REM a", "8D 20 F5 4C 3A 8F 20 61"),
        ("pc88", b"A=SIN(.5#)", "41 F1 FF 89 28 1F 00 00 00 00 00 00 00 80 29"),
    ],
)
def test_bodies(dialect, text, body):
    data = write({10: text}, TokenForm(dialect))
    assert b"\x0a\0" + bytes.fromhex(body) + b"\0" in data
    assert read(data).lines == {10: text}


def test_a_pc88_program_from_another_address():
    assert read(bytes.fromhex("27 80 0A 00 91 00  2D 80 14 00 81 00  00 00")).lines == {
        10: b"PRINT",
        20: b"END",
    }


def test_a_first_line_of_254_bytes_is_not_the_ms_dos_header():
    data = struct.pack("<HH", 254, 10) + b"\x01\0'" + b"x" * 246 + b"\0\0\0"
    assert read(data).lines == {10: b"'" + b"x" * 246}


def test_tokens_with_no_space_between_them_stay_apart():
    assert read(bytes.fromhex("09 00 0A 00 01 C0 41 00 00 00 00")).lines == {10: b"PRINT A"}


def test_an_unknown_token_spoils_only_its_line():
    listing = read(b"\xfe" + PC98_LINE + bytes.fromhex("07 00 14 00 01 EF 00 1A"))
    assert listing.lines[20] == b"{EF}"
    assert "line 20" in listing.notes[0]


def test_a_protected_pc98_save_is_rotated():
    data = bytes((byte >> 1 | byte << 7) & 255 for byte in PC98_LINE + b"\0\0")
    assert read(data).lines == {10: b"AB%=300:GOTO *L"}
    assert write(read(data).lines, TokenForm("pc98-disk", protected=True)) == data


def test_a_protected_pc88_save():
    key = bytes.fromhex("C0 CF CC 85 62 81 0C 42 C3 04 E5 E6 CD 11")
    data = bytes(
        ((((plain - (13 - i % 13)) % 256) ^ key[i]) + 11 - i % 11) % 256
        for i, plain in enumerate(PC88_PROGRAM)
    )
    assert read(data).lines == {10: b"PRINT", 20: b"END"}


@pytest.mark.parametrize("form", FORMS)
def test_a_truncated_save_says_so(form):
    data = write({10: b"PRINT 1", 20: b"PRINT 2", 30: b'PRINT "THE LAST LINE"'}, form)
    with pytest.raises(BasicError) as caught:
        read(data[:-9])
    assert "cut short after line 20" in caught.value.detail


def tape(name, program):
    return b"\xd3" * 10 + name.ljust(6, b"\0") + program + bytes(9)


def t88(stream):
    blocks = [(1, b"\0\1"), (0x103, bytes(8))]
    for part in (stream[:20], stream[20:]):
        blocks.append((0x101, struct.pack("<IIHH", 0, 0, len(part), 0x1CC) + part))
    body = b"".join(struct.pack("<HH", tag, len(data)) + data for tag, data in blocks)
    return b"PC-8801 Tape Image(T88)\0" + body + bytes(4)


@pytest.mark.parametrize("image", [bytes, t88])
def test_tapes(image, tmp_path):
    path = tmp_path / "GAMES"
    text = b"\x9c" * 10 + b"TWO\0\0\0" + b"5 STOP\r\n\x1a"
    path.write_bytes(image(tape(b"ONE", PC88_PROGRAM) + text))
    first = loading.load(path)
    assert (first.lines, first.model) == ({10: b"PRINT", 20: b"END"}, "pc88")
    assert "first of 2 programs" in first.notes[0]
    assert loading.load(path / "two").lines == {5: b"STOP"}


def test_a_truncated_tape_says_so():
    with pytest.raises(BasicError) as caught:
        read(t88(tape(b"ONE", PC88_PROGRAM))[:-9])
    assert "cut short" in caught.value.detail


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    "line",
    [
        b"DATA 1.50,007,abc",
        b"A=1E+99:B=&H12345",
        b"CHDIR A$:DEF FNA(X)=USR0(X)",
        b"A=1:" * 249 + b"END",
        b"A" * 300 + b"=1",
    ],
)
def test_awkward_lines_keep_their_text(line, form):
    assert read(write({10: line}, form)).lines == {10: line}


@given(st.sampled_from([Type.SINGLE, Type.DOUBLE]), st.binary(min_size=8, max_size=8))
def test_a_constant_lists_as_the_same_value_and_type(type, data):
    data = data[: type.size - 2] + bytes([data[-2] & 0x7F, data[-1]])
    token = dialects.SINGLE if type is Type.SINGLE else dialects.DOUBLE
    text = constants.decode(bytes([token]) + data, dialects.PC88)
    assume(3 <= data[-1] < 255)  # The host's smallest singles have fewer bits.
    value, found = parse_literal(text)
    # Some doubles are the result of no spelling, and so of no program either.
    assert found is type and abs(value - mbf.decode(data)) <= (8 if type is Type.DOUBLE else 0)


def lines_of(characters):
    text = st.lists(characters, max_size=12).map(b"".join)
    words = sorted(dialects.RESERVED - {"REM", "DATA"})
    word = st.one_of(
        st.sampled_from([word.encode() for word in words]),
        st.sampled_from(b"A Z9.X% TAPX$ FARI# 0 9 255 256 32767 .5 1.5E+20 2.5# &HFF".split()),
        st.sampled_from(b": , ; ( ) + - / ^ \\ <> >= # @".split()),
        text.map(lambda text: b'"' + text + b'"'),
    )
    ending = st.tuples(st.sampled_from([b"'", b":REM ", b":DATA "]), text).map(b"".join)
    line = st.tuples(st.lists(word, min_size=1, max_size=8).map(b" ".join), ending)
    # A label and a number lose the spaces in them.
    line = line.filter(lambda parts: not re.search(rb"\* |[\d.] [\d.]", parts[0]))
    simple = line.filter(lambda parts: not (parts[1][1:2] == b"D" and b":" in parts[1][1:]))
    return st.dictionaries(st.integers(1, 65529), simple.map(b" ".join), min_size=1, max_size=4)


def all_bytes_but(excluded):
    return st.sampled_from([bytes([code]) for code in range(256) if code not in excluded])


@given(lines_of(all_bytes_but(b'"')))
def test_an_ms_dos_save_holds_any_bytes(lines):
    assert read(write(lines, TokenForm("pc98"))).lines == lines


@given(lines_of(st.sampled_from([c.encode("cp932") for c in "a1 ,:ｱあ能"])), st.sampled_from(FORMS))
def test_tokenise_then_list_gives_the_same_program(lines, form):
    listing = read(write(lines, form))
    assert (listing.lines, listing.form) == (lines, form)


def with_links(data, dialect, change):
    start = position = dialect == "pc98"
    result = bytearray(data)
    while (link := int.from_bytes(data[position : position + 2], "little")) and link != 0x1A:
        result[position : position + 2] = change(link, position - start).to_bytes(2, "little")
        position = link - 1 if dialect == "pc88" else position + link
    return bytes(result)


@pytest.mark.parametrize("dialect", ["pc88", "pc98", "pc98-disk"])
@pytest.mark.parametrize(
    "change",
    [lambda link, at: 0x8000, lambda link, at: link + 1, lambda link, at: link - (at > 0)],
    ids=["8000h", "one more", "one less"],
)
def test_wrong_links_are_rebuilt(dialect, change):
    lines = {10: b"A=256:B=1.5 ' note", 20: b'FOR I=0 TO 9:PRINT "X":NEXT', 30: b"DATA 1,2:END"}
    data = programs.serialise(Listing(lines), TokenForm(dialect), Report(""), keywords.parser())
    assert read(with_links(data, dialect, change)).lines == lines


@pytest.mark.parametrize(
    "program",
    ["0C 00 0A 00 9F 20 2C 2C 2C 12 00", "2C 80 0A 00 A0 20 0F 50 2C 12 00"],
    ids=["CONSOLE ,,,1", "WIDTH at 8021h"],
)
def test_an_n_basic_tape_is_named(program):
    with pytest.raises(BasicError) as caught:
        read(b"\xd3" * 10 + b"GAME\0\0" + bytes.fromhex(program) + bytes(11))
    assert "N-BASIC" in caught.value.detail


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("crunched", "spaced"),
    [
        (b"FORI=1TO9:PRINTI:NEXTI", b"FOR I=1 TO 9:PRINT I:NEXT I"),
        (b"IFA=1THEN100ELSE200", b"IF A=1 THEN 100 ELSE 200"),
        (b"DATA1.50,007,abc", b"DATA 1.50,007,abc"),
    ],
)
def test_keywords_that_are_run_together_become_tokens(crunched, spaced, form):
    stored = read(write({10: crunched}, form)).lines[10]
    words = [[token.text for token in scan(line, dialects.RESERVED)] for line in (stored, spaced)]
    assert words[0] == words[1]
