import pytest

from n88py.hardware.computer import Computer
from n88py.hardware.host import Host
from n88py.hardware.models import PC88, PC98

KANJI = "漢".encode("cp932")  # JIS 3441


class Stream(Host):
    output = ""

    def text_written(self, text):
        self.output += text

    def line_ended(self):
        self.output += "\n"


@pytest.fixture
def stream():
    return Stream()


@pytest.fixture
def text(stream):
    return Computer(PC98, stream).text


@pytest.mark.parametrize(
    ("data", "output"),
    [
        (b"A" * 80 + b"\r\nB", "A" * 80 + "\nB"),
        (b"A" * 80 + b"\r\n\r\nB", "A" * 80 + "\n\nB"),
        (b"A" * 81, "A" * 80 + "\nA"),
        (b"A" * 79 + KANJI, "A" * 79 + "\n漢"),
        (KANJI * 41, "漢" * 40 + "\n漢"),
        (b"AB\tC", "AB      C"),
        (b"\x1b[2J\x7f\x00\x07", "␛[2J "),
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
    assert [text.peek(at + i) for i in range(4)] == [0x41, 0, 0x14, 0x41]
    assert (text.peek(0x2000 + at), text.peek(0x2000)) == (0x41, 0xE1)
    text.poke(0, 0x14)
    text.poke(1, 0x41)
    text.poke(0x1F00, 9)
    assert (text.lines()[0], text.peek(0x1F00)) == ("漢", 9)


def test_memory_has_four_bytes_to_a_cell_at_40_columns(text):
    text.set_size(40, 25)
    text.poke(160 + 5 * 4, ord("Z"))
    assert text.lines()[1] == "     Z"


def test_pc88_memory():
    text = Computer(PC88, Host()).text
    text.poke(120 + 7, 0x87)
    assert text.lines()[1] == "       █"
    text.restyle(range(2, 4), range(1), 2)
    assert [text.peek(80 + i) for i in range(4)] == [2, 0x48, 4, 0xE8]
    text.poke(81, 0x28)
    assert list(text.cells.attributes(0)[1:5]) == [0xE1, 0x21, 0x21, 0xE1]
