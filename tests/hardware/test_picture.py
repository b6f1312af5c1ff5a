import numpy as np
import pytest

from n88py import charset
from n88py.hardware import font, picture

BLOCK = "CONSOLE ,,0,,1:B$=CHR$(&H87):"
RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)


def colours(machine):
    return np.asarray(picture.image(machine.pc))


def box(dots):
    rows, columns = np.nonzero(dots)
    return columns.min(), rows.min(), columns.max(), rows.max()


@pytest.mark.parametrize(
    ("width", "corners"),
    [("80,25", (16, 48, 23, 63)), ("40,25", (32, 48, 47, 63)), ("80,20", (16, 62, 23, 77))],
)
def test_where_a_cell_is(run, width, corners):
    machine = run(f"{BLOCK}WIDTH {width}:LOCATE 2,3:PRINT B$")
    assert box(colours(machine).any(axis=2)) == corners


def test_text_is_over_the_graphics_and_ignores_the_palette(run):
    shown = colours(run(BLOCK + "COLOR=(2,1):LINE(0,0)-(99,99),2,BF:COLOR 2:PRINT B$"))
    assert (tuple(shown[0, 0]), tuple(shown[0, 8])) == (RED, BLUE)


def test_monochrome_graphics_take_the_colour_of_their_cell(run):
    shown = colours(run("SCREEN 2:LINE(0,0)-(99,99),1,BF:COLOR@(1,0)-(1,0),4"))
    assert [tuple(shown[0, x]) for x in (7, 8, 15, 16)] == [WHITE, GREEN, GREEN, WHITE]


@pytest.mark.parametrize(
    ("code", "lit", "lit_in_a_blink"), [(0, 1, 1), (1, 0, 0), (2, 1, 0), (4, 0, 0), (5, 1, 1)]
)
def test_monochrome_effects_on_a_full_block(run, code, lit, lit_in_a_blink):
    pc = run(f"{BLOCK}CONSOLE ,,,0:COLOR {code}:PRINT B$").pc
    phases = [picture.draw_text(picture.text_layer(pc, blinked)) for blinked in (False, True)]
    assert [bool(dots[0, 0]) for dots in phases] == [lit, lit_in_a_blink]


def test_a_kanji_covers_two_cells(run):
    dots = colours(run('PRINT "A漢"')).any(axis=2)
    assert np.packbits(dots[:16, 8:24]).tobytes() == font.kanji(0x3441) != bytes(32)


def test_function_key_labels(run):
    top_line = colours(run('FOR K=1 TO 10:KEY K,"":NEXT'))[384, ::8].any(axis=1)
    starts = (4, 11, 18, 25, 32, 42, 49, 56, 63, 70)
    assert np.flatnonzero(top_line).tolist() == [start + i for start in starts for i in range(6)]


def test_every_character_has_a_glyph():
    blank = {code for code in range(256) if not any(font.glyph(code))}
    assert blank == {0, 0x20, 0x7F, 0xA0, *range(0xF8, 0xFC), 0xFD, 0xFE, 0xFF}
    for character in "あ漢熙①Ⅳ㈱∑":
        assert any(font.kanji(charset.to_jis(charset.encode(character))))


@pytest.mark.parametrize(
    ("model", "pokes"),
    [
        ("pc98", "DEF SEG=&HA000:POKE 0,&H40:POKE &H2000,&HF1"),
        ("pc88", "POKE &HF3C8,&H40:POKE &HF418,0:POKE &HF419,&HF8:POKE &HF41A,1"),
    ],
)
def test_a_mosaic_cell_shows_its_bits(run, model, pokes):
    machine = run(f"CONSOLE ,,0:{pokes}", model=model)
    assert box(colours(machine).any(axis=2)) == (4, 8, 7, 11)


@pytest.mark.parametrize(
    ("codes", "corners"),
    [(["2B24"], (0, 8, 7, 8)), (["2B24", "2C24"], (0, 8, 23, 8)), (["2C27"], (7, 0, 8, 15))],
)
def test_box_parts_of_half_and_full_width(run, codes, corners):
    items = "".join(f'KNJ$("{code}");' for code in codes)
    assert box(colours(run(f"CONSOLE ,,0:PRINT {items}")).any(axis=2)) == corners


def test_half_width_letters_look_like_one_byte_ones(run):
    assert (colours(run('PRINT KNJ$("2941");KNJ$("2A31")')) == colours(run('PRINT "Aｱ"'))).all()


def test_text_that_does_not_blink_is_not_drawn_again(run):
    pc = run('PRINT "STEADY"').pc
    assert picture.text_layer(pc, blinked=True) == picture.text_layer(pc, blinked=False)
