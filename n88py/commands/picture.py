"""`n88py picture`."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

import click

from n88py.commands.options import PATH
from n88py.commands.output import check_vacant, command_changes, force_option, write_new
from n88py.messages import Message, translate
from n88py.runtime.code_address import LAST_LINE
from n88py.runtime.variables import MAX_ARRAY_BYTES
from n88py.storage.errors import unreadable

if TYPE_CHECKING:
    from PIL.Image import Image

    from n88py.artwork.images import Size


def _size(text: str) -> "Size":
    if not (found := re.fullmatch(r"([1-9]\d*) *[x×*,] *([1-9]\d*)", text.strip().lower())):
        raise click.BadParameter(translate("give the width and the height, as in 16x16"))
    return int(found[1]), int(found[2])


@click.command()
@click.argument("source", metavar="IN", type=PATH)
@click.argument("target", metavar="OUT", type=PATH)
@click.option("--frame", type=_size, metavar="WxH", help="Cut a sheet into frames of this size.")
@click.option("--mask", is_flag=True, help="Let the background show where IN is transparent.")
@click.option(
    "--colours",
    "--colors",
    type=click.Choice([8, 16]),
    help="Fit a palette of so many colours to IN. Otherwise the eight fixed colours are used.",
)
@click.option("--dither", is_flag=True, help="Mix dots to suggest the colours that are lacking.")
@click.option("--screen", is_flag=True, help="Make a whole screen, in files for BLOAD.")
@click.option(
    "--line",
    type=click.IntRange(1, LAST_LINE),
    default=10000,
    show_default=True,
    metavar="NUMBER",
    help="Start the listing at this line number.",
)
@force_option
def picture(
    source: Path,
    target: Path,
    frame: "Size | None",
    mask: bool,
    colours: int | None,
    dither: bool,
    screen: bool,
    line: int,
    force: bool,
) -> None:
    """Turn a picture, such as a PNG, into a listing that shows it.

    The listing can be merged into a game. Its array is named after OUT. A picture of 640x400 dots
    becomes a whole screen, and each frame of an animated GIF becomes a frame.
    """
    from n88py.artwork import images, listings
    from n88py.artwork.colours import paint

    if screen and (frame or mask):
        raise click.UsageError(translate("A whole screen has no frames and no mask."))
    frames, name = images.read(source), listings.name_for(target.stem)
    if screen or (frames[0].size == images.SCREEN and not (frame or mask)):
        art = paint([images.on_screen(frames[0])], colours, dither)
        result = listings.for_screen(art, name)
    else:
        art = paint(_sprites(source, frames, frame, 4 if colours == 16 else 3), colours, dither)
        if mask and art.opaque.all():
            raise unreadable(source, "--mask needs a picture that has transparent parts")
        result = listings.for_sprites(art, name, mask)
    files = {target.with_name(each): data for each, data in result.files.items()}
    files[target] = listings.numbered(result.lines, line)
    for path in files:
        check_vacant(path, force)
    changes = command_changes()
    for path, data in files.items():
        write_new(path, data, force, changes)
    if result.usage:
        advice = translate(
            "GOSUB *{}.LOAD loads the picture, and this draws it: {}", name, result.usage
        )
    else:
        advice = translate(
            "GOSUB *{}.LOAD shows the picture. It needs {}.", name, ", ".join(result.files)
        )
    click.echo(advice, err=True)
    if not (art.is_exact or colours or dither):
        click.echo(translate("Some colours have changed. Try --colours 16, or --dither."), err=True)


def _sprites(
    source: Path, sheets: "list[Image]", size: "Size | None", planes: int
) -> "list[Image]":
    """Cuts the sheets into frames, if those will fit into an array and on to the screen."""
    from n88py.artwork import images, listings

    sheet = sheets[0]
    width, height = size or sheet.size
    if sheet.width % width or sheet.height % height:
        cause = Message("{}x{} dots cannot be cut into frames of {}x{}", *sheet.size, width, height)
        raise unreadable(source, cause)
    most = MAX_ARRAY_BYTES // listings.frame_bytes((width, height), planes)
    if not most or width > images.SCREEN[0] or height > images.SCREEN[1]:
        cause = Message(
            "{}x{} dots are too many for a sprite; make it smaller, or add --screen", width, height
        )
        raise unreadable(source, cause)
    if (count := len(sheets) * (sheet.width // width) * (sheet.height // height)) > most:
        cause = Message(
            "an array holds {} frames of this size, not {}; divide them among several files",
            most,
            count,
        )
        raise unreadable(source, cause)
    return [frame for sheet in sheets for frame in images.cut(sheet, (width, height))]
