"""pictures.md and real-machine.md: a game gets its sprites from a PNG, and goes on to a disk."""

from PIL import Image

from tests.frontends.window import until
from tests.manual.pages import Page, arguments

PAGE = Page.named("docs/pictures.md")
BLUE, RED, YELLOW = (0, 0, 255), (255, 0, 0), (255, 255, 0)


def test_a_sheet_is_merged_into_a_game(shell, write, window, tmp_path):
    sheet = Image.new("RGBA", (32, 16))
    sheet.paste(RED, (4, 4, 12, 12))
    sheet.paste(YELLOW, (20, 4, 28, 12))
    sheet.save(tmp_path / "ship.png")
    convert, show = PAGE.commands()
    game = PAGE.blocks("basic")[0]
    drawing = game.splitlines()[2].removeprefix("30 ")
    assert drawing in shell(convert).stderr
    assert all(part in (tmp_path / "SHIP.BAS").read_text() for part in drawing.split(":"))
    write("GAME.BAS", game)

    window = window(*arguments(show))
    until(lambda: [window.dot(2 * x, 400) for x in (312, 328)] == [RED, YELLOW])
    window.paste(f'LOAD "GAME.BAS"\n{PAGE.code("MERGE")}\nSAVE "GAME.BAS"\nRUN\n')
    until(lambda: [window.dot(2 * x, 416) for x in (301, 308)] == [BLUE, YELLOW])

    for command in Page.named("docs/real-machine.md").commands("n88py disk"):
        shell(command.replace("BAT.BAS", "GAME.BAS"))
    shell("n88py check GAME.HDM --strict")
    shell("n88py run GAME.HDM/GAME.BAS --screenshot game.png")
    with Image.open(tmp_path / "game.png") as picture:
        assert picture.convert("RGB").getpixel((308, 208)) == YELLOW
