"""`n88py picture`. What the listing draws is compared with the image that it was made from."""

import random
from contextlib import chdir
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from n88py import Machine
from n88py.cli import n88py

FIXED = [(255 * (c >> 1 & 1), 255 * (c >> 2), 255 * (c & 1)) for c in range(8)]
SIXTEEN = [(17 * (c + 1) % 255, 17 * (7 * c % 16), 34) for c in range(16)]


@pytest.fixture(autouse=True)
def folder(tmp_path):
    with chdir(tmp_path):
        yield


def speckled(size, colours, seed=0):
    choice = np.random.default_rng(seed).integers(len(colours), size=size[::-1])
    return Image.fromarray(np.array(colours, np.uint8)[choice])


def call(*arguments, status=0):
    result = CliRunner().invoke(n88py, arguments)
    assert result.exit_code == status, result.output
    return result.output


def shown(image, *options, source="in.png", target="OUT.BAS"):
    """Converts and runs the image, and returns the dots in the middle of the screen."""
    if not Path(source).exists():
        image.save(source)
    call("picture", source, target, *options)
    assert "note" not in call("check", target, "--strict").replace("0 notes", "")
    machine = Machine()
    machine.load(target)
    machine.run()
    machine.execute("CONSOLE ,,0")
    machine.screenshot("screen.png")
    x, y = (640 - image.width) // 2, (400 - image.height) // 2
    with Image.open("screen.png") as screen:
        return np.asarray(screen.convert("RGB").crop((x, y, x + image.width, y + image.height)))


@pytest.mark.parametrize("size", [(1, 1), (7, 3), (17, 9), (200, 100), (640, 400)], ids=str)
@pytest.mark.parametrize(
    ("colours", "options"),
    [
        (FIXED, []),
        (FIXED, ["--dither"]),
        (SIXTEEN[:8], ["--colours", "8"]),
        (SIXTEEN, ["--colours", "16", "--dither"]),
        (SIXTEEN[:5] + FIXED, ["--colors", "16"]),
    ],
)
@pytest.mark.long("640")
def test_colours_that_the_mode_has_stay_exact(size, colours, options):
    image = speckled(size, colours)
    assert (shown(image, *options) == np.asarray(image)).all()


@pytest.mark.parametrize("options", [[], ["--colours", "8"], ["--colours", "16"]])
def test_dithering_keeps_the_average_colour(options):
    ramp = np.linspace((20, 40, 200), (230, 120, 30), 128).astype(np.uint8)
    image = Image.fromarray(np.repeat(ramp[None], 32, axis=0))
    error = (shown(image, "--dither", *options) - ramp.astype(float)).reshape(32, 4, 32, 3)
    assert abs(error.mean(axis=(0, 2))).max() < 10


@pytest.mark.parametrize("options", [[], ["--colours", "16"]])
def test_a_mask_spares_the_background_but_not_behind_black(options):
    image = speckled((27, 5), [(0, 0, 0, 255), (255, 0, 0, 255), (0, 255, 0, 0)])
    shown(image, "--mask", "--frame", "9x5", *options)
    machine = Machine()
    machine.load("OUT.BAS")
    machine.execute("10000 GOSUB *PICOUT.LOAD:LINE(0,0)-(99,99),5,BF:F=2")
    machine.execute("10010 " + machine.listed()[2].partition("'")[2] + ":END")
    machine.run()
    numbers = {(0, 255): 0, (255, 255): 2, (0, 0): 5}
    for x, y in np.ndindex(9, 5):
        assert machine.evaluate(f"POINT({x},{y})") == numbers[image.getpixel((18 + x, y))[::3]]


def test_the_frames_of_a_sheet_go_row_by_row():
    frames = [speckled((9, 5), FIXED, seed) for seed in range(4)]
    rows = np.hstack(frames[:2]), np.hstack(frames[2:])
    Image.fromarray(np.vstack(rows)).save("in.png")
    strip = Image.fromarray(np.hstack(frames))
    assert (shown(strip, "--frame", "9X5") == np.asarray(strip)).all()


def test_an_animation_gives_its_frames():
    first, *rest = frames = [speckled((8, 8), FIXED, seed) for seed in range(3)]
    first.save("in.gif", save_all=True, append_images=rest)
    strip = Image.fromarray(np.hstack(frames))
    assert (shown(strip, source="in.gif") == np.asarray(strip)).all()


@pytest.mark.parametrize("ending", ["bmp", "gif", "tiff", "pcx", "tga"])
def test_other_formats(ending):
    image = speckled((10, 4), FIXED)
    assert (shown(image, source=f"in.{ending}") == np.asarray(image)).all()


def test_greys_of_16_bits():
    image = Image.fromarray(np.array([[0, 0x4444, 0xAAAA, 0xFFFF]], np.uint16))
    assert shown(image, "--colours", "8")[0, :, 0].tolist() == [0, 0x44, 0xAA, 0xFF]


def test_a_photograph_is_turned_upright_and_fitted_to_the_screen():
    exif = Image.Exif()
    exif[0x112] = 6  # The camera was on its side.
    Image.new("RGB", (800, 400), "red").save("in.jpg", exif=exif)
    dots = shown(Image.new("1", (640, 400)), "--screen", source="in.jpg")
    assert (dots[:, 220:420] == (255, 0, 0)).all() and not dots[:, :220].any()


@pytest.mark.parametrize("target", ["KEY.BAS", "1up.bas", "船.BAS", "a'b c.bas", "FNX", "forest"])
def test_any_name_makes_a_listing(target):
    image = speckled((4, 4), FIXED)
    assert (shown(image, "--screen", target=target) == np.asarray(image)).all()


def test_line_numbers_close_up_where_room_is_short():
    image = speckled((4, 4), FIXED)
    shown(image, "--line", "65500")
    assert [row[:5] for row in Path("OUT.BAS").read_text().splitlines()[:2]] == ["65500", "65501"]


@pytest.mark.parametrize(
    ("size", "options", "advice"),
    [
        ((600, 390), [], "add --screen"),
        ((700, 2), [], "add --screen"),
        ((640, 400), ["--frame", "16x16"], "holds 655 frames of this size, not 1000"),
        ((33, 16), ["--frame", "16x16"], "cannot be cut"),
        ((8, 8), ["--frame", "0x4"], "as in 16x16"),
        ((8, 8), ["--mask"], "transparent"),
        ((8, 8), ["--screen", "--mask"], "no mask"),
        ((8, 8), ["--line", "65529"], "at most"),
        ((9000, 6000), ["--screen"], "50,000,000"),
    ],
)
def test_a_refusal_says_what_to_do_and_writes_nothing(size, options, advice):
    Image.new("1", size).save("in.png")
    assert advice in call("picture", "in.png", "OUT.BAS", *options, status=2)
    assert [path.name for path in Path().iterdir()] == ["in.png"]


def test_no_file_is_written_if_one_is_in_the_way():
    Image.new("1", (640, 400)).save("in.png")
    Path("TITLE.G").write_text("mine")
    assert "--force" in call("picture", "in.png", "TITLE.BAS", status=2)
    assert sorted(path.name for path in Path().iterdir()) == ["TITLE.G", "in.png"]


@pytest.mark.parametrize("ending", ["png", "gif", "bmp", "jpg", "pcx", "tga"])
def test_a_damaged_picture_gets_one_line(ending):
    path, chance = Path(f"in.{ending}"), random.Random(ending)
    speckled((12, 12), FIXED).save(path)
    whole = path.read_bytes()
    for _ in range(20):
        at = chance.randrange(len(whole))
        path.write_bytes(whole[:at] + chance.choice([b"", chance.randbytes(2) + whole[at + 2 :]]))
        result = CliRunner().invoke(n88py, ["picture", str(path), "-"])
        assert result.exit_code == 0 or (result.exit_code, result.output.count("\n")) == (2, 1)
