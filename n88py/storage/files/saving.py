"""Decides which names SAVE accepts, and in which form it writes a program."""

from n88py import charset
from n88py.runtime.errors import Error
from n88py.storage import media
from n88py.storage.errors import fault
from n88py.storage.files.drives.drive import Drive
from n88py.storage.formats.listing import Form, TextForm, TokenForm
from n88py.storage.formats.programs import SHIFT_JIS, UTF8
from n88py.storage.media import tape
from n88py.storage.media.directory import System


def check_name(drive: Drive, name: bytes) -> None:
    """Raises BasicError if a program of this name could replace an image or an archive."""
    text = charset.decode(name)
    may_be_self_extracting = media.is_executable(text) and drive.is_file(name)
    old = drive.read(name) if may_be_self_extracting else b""
    if media.identify(text, old, len(old)) or text.lower().endswith(tape.SUFFIXES):
        raise fault(Error.BAD_FILE_NAME, text, "that is a name for an image or archive")


def choose_form(loaded: Form | None, option: str | None, system: System, model: str) -> Form:
    """Keeps the `loaded` form if it can. A disk gets only what the real machine could read."""
    pc88 = model == "pc88"
    if option == "P":
        return TokenForm("pc88" if pc88 else "pc98-disk", protected=True)
    if isinstance(loaded, TokenForm) and option != "A":
        if system is System.HOST or loaded.dialect == "pc88" or loaded.protected:
            return loaded
        return TokenForm("pc98" if system is System.MS_DOS else "pc98-disk")
    if system is System.MS_DOS:
        return SHIFT_JIS._replace(end_mark=True)
    if system is System.DISK_BASIC:
        sjis = pc88 or (isinstance(loaded, TextForm) and loaded[:2] == SHIFT_JIS[:2])
        return TextForm("sjis" if sjis else "jis", end_mark=True)
    if isinstance(loaded, TextForm):
        return loaded
    # With A, a program may mean to read the listing back as data, so it gets its own bytes.
    return SHIFT_JIS if option == "A" else UTF8
