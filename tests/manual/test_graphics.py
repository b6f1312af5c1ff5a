"""What graphics.md says to type, in a real window. tests/keywords checks the statements in full."""

from PIL import Image

from tests.frontends.window import cell, until
from tests.manual.pages import Page

PAGE = Page.named("docs/graphics.md")
BLACK, BLUE, RED, GREEN = (0, 0, 0), (0, 0, 255), (255, 0, 0), (0, 255, 0)
YELLOW, ORANGE = (255, 255, 0), (255, 0x88, 0)


def test_the_help(shell):
    assert "BF" in shell(PAGE.code("n88py help")).stdout


def test_the_sun_and_the_sky(shell, write, tmp_path):
    def sun_and_sky(*statements):
        write("SUN.BAS", PAGE.blocks("basic")[0] + ":".join(["40 ", *statements]))
        shell("n88py run SUN.BAS --screenshot sun.png")
        with Image.open(tmp_path / "sun.png") as picture:
            return [picture.convert("RGB").getpixel((x, 200)) for x in (320, 100)]

    assert sun_and_sky() == [YELLOW, BLUE]
    assert sun_and_sky(PAGE.code("COLOR=(1,2")) == [YELLOW, RED]
    assert sun_and_sky(PAGE.code("COLOR ,,,,2"), PAGE.code("COLOR=(1,&H"))[1] == ORANGE


def test_an_escape_sequence_clears_the_text(run):
    assert run(f'10 PRINT "OLD":{PAGE.code("PRINT CHR$")};"NEW"').text() == "NEW"


def test_pages_colours_memory_and_the_mouse(window):
    window = window()

    def draws(line, colour, x=600, y=300):
        window.paste(line + "\n")
        until(lambda: window.dot(2 * x, 2 * y) == colour)

    first, second = PAGE.code("SCREEN 3,0,0,17"), PAGE.code("SCREEN 3,0,1,1")
    draws(f"{first}:PSET(600,300),2:{second}:PSET(600,300),1", RED)
    draws(first, BLUE)
    draws("SCREEN 3,2", BLACK)
    draws("SCREEN 3,0,0,1", RED)
    draws("COLOR=(2,4)", GREEN)
    draws(PAGE.code("COLOR ,,,,1") + ":COLOR=(2,&H840)", (0x44, 0x88, 0))
    draws(PAGE.code("COLOR ,,,,2") + ":COLOR=(15,&HF):PSET(600,300),15", BLUE)
    draws("COLOR ,,,,0:DEF SEG=&HB800:POKE 310*80+600\\8,128", GREEN, y=310)
    draws(PAGE.code("WINDOW(") + ":LINE(.5,.5)-(1,1),2,BF", RED, y=60)
    window.paste("DIM A%(9):A%(0)=42:DEF SEG=VARPTR(A%(0),1):PRINT PEEK(VARPTR(A%(0)))\n")
    window.ends_with(" 42", "Ok")

    traps = "".join(f"ON MOUSE({n}) GOSUB {n + 20}:MOUSE({n}) ON:" for n in range(1, 6))
    routines = "".join(f'{n + 20} PRINT "TRAP{n}":RETURN\n' for n in range(1, 6))
    window.paste(f'10 CLS:MOUSE 0:{traps}PRINT "READY"\n20 GOTO 20\n{routines}RUN\n')
    window.ends_with("READY")
    actions = [("mousemove", *cell(50, 20)), ("mousedown", "1"), ("mousedown", "3")]
    for number, action in enumerate([*actions, ("mouseup", "1"), ("mouseup", "3")], 1):
        window.do(*action)
        window.ends_with(f"TRAP{number}")
