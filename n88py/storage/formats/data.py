"""Text data files, which a spreadsheet or disk BASIC may have written in its own encoding."""

import re
from contextlib import suppress
from typing import NamedTuple

from n88py import charset
from n88py.messages import Message
from n88py.messages.characters import describe_lacking
from n88py.runtime.errors import illegal
from n88py.storage import encodings
from n88py.storage.formats import characters
from n88py.storage.formats.text import before_stale_bytes


class DataForm(NamedTuple):
    """The encoding of a data file. By default, the file holds the machine's own bytes."""

    codec: str | None = None
    jis: bool = False
    """If this is true, kanji are JIS codes between KI and KO."""
    graphic: bool = False

    def decode(self, data: bytes) -> tuple[bytes, Message]:
        """Returns the machine's bytes, and a note on any characters that the machine lacks."""
        if not self.codec:
            mixed = self.jis and characters.has_graphics_beside_kanji(data)
            return characters.from_jis(data, mixed) if self.jis else data, Message()
        text = before_stale_bytes(data).decode(self.codec, "replace")
        modes = self.graphic, not self.graphic
        graphic = min(modes, key=lambda mode: len(charset.lacking(text, mode)))
        note = describe_lacking(charset.lacking(text, graphic), graphic)
        return charset.encode_lossy(text, graphic), note

    def encode(self, data: bytes) -> bytes:
        if not self.codec:
            return characters.to_jis(data, self.graphic) if self.jis else data
        text = charset.decode(data, self.graphic)
        if "\ufffd" not in text and charset.encode_lossy(text, self.graphic) == data:
            with suppress(UnicodeEncodeError):
                return encodings.encode(text, self.codec)
        name = self.codec.upper().replace("_", "-")
        raise illegal("the file is {} text, which cannot hold these bytes", name)


def find_form(data: bytes, preferred: str | None, on_disk: bool) -> tuple[DataForm, Message]:
    """Returns the form of a file, and a note on any doubt about it."""
    data = before_stale_bytes(data)
    if on_disk and preferred != encodings.OWN and re.search(characters.KANJI_RUN, data):
        return DataForm(jis=True), Message()
    decoded = encodings.decode(data, preferred, may_be_binary=True)
    return DataForm(decoded.codec), decoded.doubt
