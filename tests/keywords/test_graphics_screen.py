"""Modes, pages, the palette, ROLL, and pictures in arrays."""

import pytest

from n88py import BasicError
from n88py.hardware import font

pytestmark = pytest.mark.long("native")


def shown(machine, x=0, y=0):
    return machine.pc.graphics.displayed()[y * 640 + x]


def row(machine, y, width):
    """One loop is compiled much sooner than an expression for each dot."""
    machine.execute(f'R$="":FOR RX=0 TO {width - 1}:R$=R$+STR$(POINT(RX,{y})):NEXT')
    return [int(dot) for dot in machine["R$"].split()]


def bits(machine, width, height):
    digits = "".join(str(min(int(dot), 1)) for y in range(height) for dot in row(machine, y, width))
    return int(digits, 2).to_bytes(width * height // 8)


@pytest.mark.parametrize(
    ("palette_mode", "mode", "codes"),
    [
        (0, 0, [1, 2, 17, 18]),
        (2, 0, [1, 2, 33, 34]),
        (0, 1, [1, 2, 4, 9, 10, 12, 17, 18, 20, 25, 26, 28]),
        (0, 2, [1, 2, 4, 17, 18, 20]),
        (2, 2, [1, 2, 4, 8, 33, 34, 36, 40]),
        (0, 3, [1, 17]),
        (2, 3, [1, 33]),
    ],
)
def test_each_display_code_shows_its_own_page(run, palette_mode, mode, codes):
    pages = range(len(codes))
    m = run(f"COLOR ,,,,{palette_mode}\nFOR P=0 TO {pages[-1]}:SCREEN {mode},0,P:PSET(P,0):NEXT")
    for page, code in enumerate(codes):
        m.execute(f"SCREEN ,,,{code}")
        assert [x for x in pages if shown(m, x)] == [page]
    with pytest.raises(BasicError):
        m.execute(f"SCREEN ,,{len(codes)}")


def test_monochrome_pages_are_planes_of_the_colour_page(run):
    m = run(
        "SCREEN 2,0,0:LINE(0,0)-(3,0),6:SCREEN 2,0,2:LINE(2,0)-(5,0),,BF:PRESET(3,0)\n"
        "SCREEN 2,0,1,6:CIRCLE(6,0),0"
    )
    assert [shown(m, x) for x in range(8)] == [0, 0, 1, 0, 1, 1, 1, 0]
    m.execute("SCREEN 3")
    assert row(m, 0, 8) == [1, 1, 5, 1, 4, 4, 2, 0]


def test_a_200_line_row_is_shown_twice_and_its_second_page_is_the_lower_half(run):
    m = run("SCREEN 0,0,1,2:PSET(0,1),3:PSET(0,200)")
    assert [shown(m, 0, y) for y in range(5)] == [0, 0, 3, 3, 0]
    assert run("SCREEN 0,0,1:PSET(0,1),3:SCREEN 3").evaluate("POINT(0,201)") == 3


@pytest.mark.parametrize(("hide", "show"), [(",2", ",0"), (",,,0", ",,,1"), (",,,8", ",,,1")])
def test_hidden_graphics_are_kept(run, hide, show):
    m = run(f"PSET(0,0):SCREEN {hide}")
    assert shown(m) == 0
    m.execute(f"SCREEN {show}")
    assert shown(m) == 7


def test_screen_resets_the_coordinates(run):
    m = run("VIEW(9,9)-(99,99):WINDOW(1,1)-(2,2):SCREEN 0")
    assert [m.evaluate(call) for call in ("VIEW(0)", "WINDOW(3)", "POINT(0)")] == [0, 199, 0]


def test_the_pc88_has_its_own_modes(run):
    m = run("POINT(5,6):SCREEN ,1", model="pc88")
    assert [m.evaluate("VIEW(3)"), m.evaluate("POINT(0)")] == [199, 5]
    for mode, expected in enumerate([(200, 0), (200, 1), (400, 1), (200, 0), (400, 1)]):
        m.execute(f"SCREEN {mode}")
        assert (m.pc.graphics.height, m.pc.graphics.monochrome) == expected
    m.execute("SCREEN 1,0,2,4:PSET(0,0)")
    assert shown(m) == 1
    m.execute("SCREEN 0")
    assert shown(m) == 4


def test_the_japanese_modes_of_the_pc88_show_kanji(run):
    m = run("SCREEN 4:PRINT CHR$(&H8A)+CHR$(&HBF)", model="pc88")
    assert m.text().strip() == "漢"


def test_clearing_a_blank_screen_is_not_drawing(run):
    assert not run("SCREEN 3:CLS 3:PSET(-1,0)").pc.graphics.used
    assert run("COLOR ,1:CLS 2").pc.graphics.used


@pytest.mark.parametrize(
    ("program", "number", "colour"),
    [
        ("", 1, (0, 0, 255)),
        ("", 6, (255, 255, 0)),
        ("COLOR ,,,,2", 8, (119, 119, 119)),
        ("COLOR ,,,,2", 10, (170, 0, 0)),
        ("COLOR=(1,4)", 1, (0, 255, 0)),
        ("COLOR ,,,,1:COLOR=(1,&H123)", 1, (34, 17, 51)),
        ("COLOR=(1,4):COLOR 3,2", 1, (0, 255, 0)),
        ("COLOR=(1,4):COLOR", 1, (0, 0, 255)),
        ("COLOR=(1,4):COLOR ,,,,0", 1, (0, 0, 255)),
        ("CMD PAL 1,&O170", 1, (255, 36, 0)),
        ("CMD PAL 1,&O170:CMD PAL 1", 1, (0, 0, 255)),
        ("OUT &HAA,&H42", 1, (0, 255, 0)),
        ("OUT &HAA,&H42", 5, (255, 0, 0)),
        ("OUT &H6A,1:OUT &HA8,9:OUT &HAA,1:OUT &HAC,2:OUT &HAE,3", 9, (34, 17, 51)),
    ],
)
def test_palette(run, program, number, colour):
    assert run(program + ":END").pc.graphics.palette_rgb()[number] == colour


def test_the_pc88_palette_ports(run):
    m = run("OUT &H5B,2:NEW CMD:OUT &H55,&O07:OUT &H55,&O107", model="pc88")
    palette = m.pc.graphics.palette_rgb()
    assert (palette[7], palette[1]) == ((255, 0, 0), (0, 255, 255))


def test_cmd_cls_ignores_the_viewport_and_clears_planes(run):
    m = run("VIEW(9,9)-(19,19):POINT(3,3):COLOR ,7:CMD CLS 2:CMD CLS 10:CMD TEXT OFF", model="pc88")
    assert (shown(m), m.evaluate("POINT(0)")) == (5, 3)


def test_roll_moves_the_whole_page_by_whole_bytes(run):
    m = run("PSET(100,100):PSET(0,0):VIEW(0,0)-(9,9):ROLL 10,15:ROLL -1,-17")
    assert m.pc.graphics.displayed().count(7) == 1
    assert shown(m, 108, 91) == 7


def test_roll_fills_the_gap(run):
    assert [shown(run("COLOR ,2:ROLL -1,,Y"), 0, y) for y in (0, 1)] == [2, 0]
    assert [shown(run("COLOR ,2:CLS 2:ROLL -1"), 0, y) for y in (0, 1)] == [0, 2]


def test_get_stores_the_size_and_then_each_plane_of_each_row(run):
    m = run("DIM A%(8):PSET(0,0),1:PSET(8,0),2:PSET(7,1),6:GET@(0,0)-STEP(8,1),A%(1)")
    assert [m.evaluate(f"A%({i})") for i in range(9)] == [0, 9, 2, 0x80, -0x8000, 0, 0, 1, 1]
    assert m.evaluate("POINT(0)") == 8


@pytest.mark.parametrize("array", ["A%", "A!", "A#"])
@pytest.mark.parametrize("setup", ["SCREEN 3", "COLOR ,,,,2", "SCREEN 1,0,1"])
def test_put_restores_what_get_took_through_any_type_of_array(run, array, setup):
    m = run(
        f"{setup}:DIM {array}(99)\nFOR Y=0 TO 6:FOR X=0 TO 20:PSET(X,Y),X*Y MOD 8:NEXT X,Y\n"
        f"GET(0,0)-(20,6),{array}:PUT(0,10),{array},PSET"
    )
    assert any(row(m, 13, 21))
    assert [row(m, y, 22) for y in range(7)] == [row(m, y, 22) for y in range(10, 17)]


@pytest.mark.parametrize(
    ("action", "result"),
    [("", 6), (",XOR", 6), (",PSET", 3), (",PRESET", 4), (",OR", 7), (",AND", 1)],
)
def test_put_combines_palette_numbers(run, action, result):
    m = run(f"DIM A%(3):PSET(0,0),3:GET@(0,0)-(0,0),A%:PSET(0,0),5:PUT@(0,0),A%{action}")
    assert row(m, 0, 2) == [result, 0]


def test_put_colours_a_picture_of_one_plane(run):
    picture = "A%(0)=4:A%(1)=1:A%(2)=&HA0"
    assert row(run(f"DIM A%(9):{picture}:PUT@(0,0),A%,PSET,6,1"), 0, 5) == [6, 1, 6, 1, 0]
    assert row(run(f"DIM A%(2):{picture}:COLOR ,2,,5:PUT@(0,0),A%"), 0, 5) == [5, 2, 5, 2, 0]


def test_get_and_put_use_screen_coordinates_under_a_window(run):
    m = run(
        "DIM A%(3):VIEW(10,10)-(110,110):WINDOW(0,0)-(1,1):PSET(0,0)\n"
        "GET@(0,0)-(0,0),A%:PUT@(50,25),A%"
    )
    assert (shown(m, 60, 35), m.evaluate("POINT(0)"), m.evaluate("POINT(1)")) == (7, 0.5, 0.25)


def test_put_kanji(run):
    assert bits(run("PUT@(0,0),KANJI(&H3441)"), 16, 16) == font.kanji(0x3441)
    assert bits(run("PUT@(0,0),KANJI(&H8ABF)"), 16, 16) == font.kanji(0x3441)
    assert bits(run("PUT@(0,0),KANJI(65)"), 8, 16) == font.glyph(65)
    small = bits(run("PUT@(0,0),KANJI(&H141)"), 8, 16)
    assert any(small[:8])
    assert not any(small[8:])


def test_put_kanji_has_hiragana_in_place_of_the_graphic_characters(run):
    narrow = bits(run("PUT@(0,0),KANJI(&H91)"), 8, 16)
    wide = font.kanji(0x2422)
    assert [bool(line) for line in narrow] == [any(wide[i : i + 2]) for i in range(0, 32, 2)]
    assert narrow != font.glyph(0x91)


def test_kpload_has_the_left_dots_in_the_low_byte(run):
    m = run("DIM A%(17):A%(0)=16:A%(1)=16:A%(2)=&H180:KPLOAD &H7721,A%:PUT@(0,0),KANJI(&H7721)")
    assert bits(m, 16, 16) == b"\x80\x01" + bytes(30)


@pytest.mark.parametrize(
    "program",
    [
        "SCREEN 4",
        "SCREEN 3,4",
        "SCREEN 3,0,0,2",
        "SCREEN 0,0,0,3",
        "SCREEN 2,0,0,9",
        "SCREEN 3,0,0,33",
        "COLOR 16",
        "COLOR ,16",
        "COLOR ,,,,3",
        "COLOR=(16,0)",
        "COLOR=(0,4096)",
        "CLS 4",
        "CMD CLS 8",
        "ROLL 400",
        "ROLL 0,640",
        "DIM A%(2):GET@(0,0)-(0,0),A%",
        "DIM A$(9):GET@(0,0)-(0,0),A$",
        "DIM A%(9):GET@(639,0)-(640,0),A%",
        "DIM A%(9):GET@(0,0)-(1,1),A%:PUT@(639,0),A%",
        "DIM A%(9):PUT@(0,0),A%",
        "DIM A%(9):A%(0)=-1:A%(1)=-1:PUT@(0,0),A%",
        "DIM A%(17):KPLOAD &H7621,A%",
        "DIM A%(17):A%(0)=16:A%(1)=16:KPLOAD &H3441,A%",
    ],
)
def test_illegal_function_calls(run, program):
    with pytest.raises(BasicError, match="Illegal function call"):
        run(program)
