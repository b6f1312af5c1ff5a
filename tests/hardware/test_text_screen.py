import pytest

from n88py.hardware.computer import Computer
from n88py.hardware.host import Host
from n88py.hardware.models import PC88, PC98

KANJI = "漢".encode("cp932")  # JIS 3441


class Stream(Host):
    takes = "text"
    printed = ""
    outbox = None

    def text_printed(self, text):
        self.printed += text

    @property
    def output(self):
        if self.outbox:
            self.outbox.send()
        return self.printed


@pytest.fixture
def stream():
    return Stream()


@pytest.fixture
def text(stream):
    pc = Computer(PC98, stream)
    stream.outbox = pc.outbox
    return pc.text


@pytest.mark.parametrize(
    ("data", "output"),
    [
        (b"A" * 80 + b"\r\nB", "A" * 80 + "\nB"),
        (b"A" * 80 + b"\r\n\r\nB", "A" * 80 + "\n\nB"),
        (b"A" * 81, "A" * 80 + "\nA"),
        (b"A" * 79 + KANJI, "A" * 79 + "\n漢"),
        (KANJI * 41, "漢" * 40 + "\n漢"),
        (b"AB\tC", "AB      C"),
        (b"\x1b]0;\x7f\x00\x07", "␛]0; "),
        (b"\x1bK4A;z\x1bH4A", "漢字4A"),
        (b"\x1bK" + KANJI + b"\r\n4A", "漢\n4A"),
        (b"\x1b[31mA\x1b[mB", "AB"),
        (b"\x85\x60" * 81, "A" * 80 + "\nA"),  # JIS 2941 takes one cell.
        (b"\x86\xa2" * 41, "─" * 40 + "\n─"),  # JIS 2C24 takes two.
        (b"\xb1\x87!", "ｱ█!"),
    ],
)
def test_stream_and_screen_agree(text, stream, data, output):
    text.write(data)
    assert stream.output == output
    assert "\n".join(text.lines()).rstrip() == output.rstrip()


@pytest.mark.parametrize(
    ("code", "column", "row"),
    [(8, 4, 5), (9, 8, 5), (10, 5, 6), (11, 0, 0), (12, 0, 0), (13, 0, 5)]
    + [(code, *place) for code, place in enumerate([(6, 5), (4, 5), (5, 4), (5, 6)], 28)],
)
def test_control_codes_move_the_cursor(text, code, column, row):
    text.locate(5, 5)
    text.write(bytes([code]))
    assert (text.column, text.row) == (column, row)


@pytest.mark.parametrize("column", [0, 78, 79])
def test_a_kanji_can_be_printed_a_byte_at_a_time(text, stream, column):
    text.locate(column, 0)
    text.write(KANJI[:1])
    text.write(KANJI[1:])
    assert "".join(text.lines()).strip() == stream.output.strip() == "漢"


def test_a_first_byte_alone_is_a_graphic_character(text, stream):
    text.write(b"\xe9")
    assert text.lines()[0] == "♥"
    text.newline()
    assert stream.output == "♥\n"


def test_graphic_mode_has_no_kanji(text):
    text.graphic = True
    text.write(b"\x87\x87\x95\x95")
    assert text.lines()[0] == "██──"


def test_overwriting_half_a_kanji_blanks_the_other_half(text):
    text.write(KANJI * 3)
    text.locate(1, 0)
    text.write(b"AB")
    assert text.lines()[0] == " AB 漢"


def test_only_the_window_scrolls(text):
    for row in range(5):
        text.write(b"%d\r\n" % row)
    text.set_window(1, 3)
    text.locate(0, 3)
    text.write(b"\r\nX")
    assert text.lines()[:5] == ["0", "2", "3", "X", "4"]


def test_pc98_memory(text):
    text.locate(3, 2)
    text.set_style(2)
    text.write(b"A" + KANJI)
    at = 2 * 160 + 3 * 2
    assert [text.memory.peek(at + i, text.width) for i in range(4)] == [0x41, 0, 0x14, 0x41]
    assert (text.memory.peek(0x2000 + at, text.width), text.memory.peek(0x2000, text.width)) == (
        0x41,
        0xE1,
    )
    text.memory.poke(0, 0x14, text.width)
    text.memory.poke(1, 0x41, text.width)
    text.memory.poke(0x1F00, 9, text.width)
    assert (text.lines()[0], text.memory.peek(0x1F00, text.width)) == ("漢", 9)


def test_memory_has_four_bytes_to_a_cell_at_40_columns(text):
    text.set_size(40, 25)
    text.memory.poke(160 + 5 * 4, ord("Z"), text.width)
    assert text.lines()[1] == "     Z"


def test_pc88_memory():
    text = Computer(PC88, Host()).text
    text.memory.poke(120 + 7, 0x87, text.width)
    assert text.lines()[1] == "       █"
    text.restyle(range(2, 4), range(1), 2)
    assert [text.memory.peek(80 + i, text.width) for i in range(4)] == [2, 0x48, 4, 0xE8]
    text.memory.poke(81, 0x28, text.width)
    assert list(text.cells.attributes(0)[1:5]) == [0xE1, 0x21, 0x21, 0xE1]


@pytest.mark.parametrize(
    ("data", "lines"),
    [
        (b"\x1b[2;3H*", ["abcd", "ef*h", "ijkl"]),
        (b"\x1b=!#*", ["abcd", "efg*", "ijkl"]),
        (b"\x1b[9A\x1b[2C*", ["abc*", "efgh", "ijkl"]),
        (b"\x1b[s\x1b[B\x1b[D*\x1b[u+", ["abcd", "e+gh", "*jkl"]),
        (b"\x1b[K", ["abcd", "e", "ijkl"]),
        (b"\x1b[1K", ["abcd", "  gh", "ijkl"]),
        (b"\x1b[J", ["abcd", "e", ""]),
        (b"\x1b[1J", ["", "  gh", "ijkl"]),
        (b"\x1b[2J*", ["*", "", ""]),
        (b"\x1bK4A\x1bH!", ["abcd", "e漢!", "ijkl"]),
        (b"\x1b)3\x87\x87", ["abcd", "e██h", "ijkl"]),
    ],
)
@pytest.mark.parametrize("piece", [1, 99])
def test_escape_sequences_whole_and_in_pieces(text, data, lines, piece):
    text.write(b"abcd\r\nefgh\r\nijkl")
    text.locate(1, 1)
    for start in range(0, len(data), piece):
        text.write(data[start : start + piece])
    text.flush()
    assert text.lines()[:3] == lines


@pytest.mark.parametrize(
    ("codes", "attribute"),
    [(b"31", 0x41), (b"18", 0x21), (b"42;5", 0x87), (b"4", 0xE9), (b"8", 0xE0), (b"", 0xE1)],
)
def test_escape_sequences_set_the_attribute(text, codes, attribute):
    text.write(b"\x1b[7m\x1b[%smA" % codes)
    assert text.memory.peek(0x2000, text.width) == attribute


@pytest.mark.parametrize(("code", "shown"), [(0x87, "█"), (27, "␛")])
def test_a_byte_that_waits_for_another_is_printed_at_the_end(run, stream, code, shown):
    run(f"PRINT CHR$({code});:END", host=stream)
    assert stream.output == shown
