"""Puts a container and a file system together. Any pair of them can be read."""

from n88py.messages import Message
from n88py.runtime.errors import Error
from n88py.storage import media
from n88py.storage.errors import fault, unreadable
from n88py.storage.media import Medium, foreign
from n88py.storage.media.directory import System
from n88py.storage.media.disks import d88, disk_basic, fat, flat, nfd
from n88py.storage.media.disks.boot_sector import LAYOUTS, Layout
from n88py.storage.media.disks.image import Image
from n88py.storage.media.disks.volume import Volume

DENSITIES = list(LAYOUTS)

_BLANKS = {
    Medium.D88: d88.blank,
    Medium.FDI: flat.blank_fdi,
    Medium.NFD: nfd.blank,
    Medium.RAW: flat.blank_raw,
}


def read(data: bytes, name: object) -> Volume:
    medium = media.by_contents(data, len(data))
    if not medium and (kind := foreign.identify(data)):
        raise fault(Error.FEATURE_NOT_AVAILABLE, name, "cannot read {}", kind)
    images = _images(medium or media.by_name(str(name)), data, name)
    for recognise in (fat.recognise, disk_basic.recognise):
        if volume := next(filter(None, map(recognise, images)), None):
            return volume
    cause = Message(
        "the disk has no N88-BASIC or MS-DOS directory; it is damaged or boots its own system"
    )
    raise unreadable(name, cause)


def blank(
    density: str,
    container: Medium = Medium.D88,
    system: System = System.DISK_BASIC,
    exact: Layout | disk_basic.Geometry | None = None,
) -> bytes:
    """Makes the image of a formatted data disk, in the usual layout unless `exact` gives one."""
    layout = exact or (LAYOUTS if system is System.MS_DOS else disk_basic.GEOMETRIES)[density]
    shape = layout.shape
    if container in (Medium.FDI, Medium.RAW) and not exact:  # These usually have one sector size.
        shape = shape._replace(small_first_track=False)
    images = _images(container, _BLANKS[container](shape, density), "")
    image = next(image for image in images if image.sector_size(1, 1) == shape.sector_size)
    layout.format(image)
    return bytes(image.data)


def _images(container: Medium | None, data: bytes, name: object) -> list[Image]:
    """Returns each way in which the container can divide the bytes into sectors."""
    match container:
        case Medium.D88:
            return [d88.D88(data, name)]
        case Medium.FDI:
            return [flat.fdi(data, name)]
        case Medium.NFD:
            return [nfd.Nfd(data, name)]
        case Medium.RAW:
            return flat.raw(data, name)
    raise unreadable(name, "not a disk image, a tape image or an archive")
