"""The programs of a collection, as a picker lists them."""

import os
import re
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from unicodedata import normalize

from n88py import charset, keywords
from n88py.charset import printable
from n88py.runtime.errors import BasicError
from n88py.runtime.program import Program
from n88py.storage import media
from n88py.storage.files import catalogue, loading
from n88py.storage.files.drives import mounting
from n88py.storage.files.drives.recent import RecentArchives
from n88py.storage.formats import programs
from n88py.storage.formats.listing import Listing
from n88py.storage.formats.requirements import Requirement, requirement_of
from n88py.storage.media.foreign import needed_by
from n88py.syntax.lexer import TokenKind, scan

_TITLE_LINES = 12
_TAG = r"\{\w{4}\}"
_SIGNS_OF_CODE = rb'["=(:,0-9]'
_ORNAMENTS = " \t\u3000*=-#+/_~<>|:,@'＊＝－─━■□●○◆◇★☆"


def is_collection(path: Path) -> bool:
    """Says whether a path is a folder, or an image or an archive with several programs."""
    if os.path.isdir(path):  # noqa: PTH112 (Path's may raise)
        return True
    return media.is_packed(path) and len(list(islice(catalogue.find(path), 2))) > 1


def requirement(listing: Listing, model: str | None = None) -> Requirement | None:
    """Returns what a program shows itself to need. `model` is the user's choice, if any."""
    program = Program(keywords.parser(), listing.lines)
    return requirement_of(program, model or listing.model or "pc98", listing.tokenised)


class Item:
    def __init__(self, found: catalogue.Found, top: Path) -> None:
        self.path, self.problem = found
        self.name = printable(str(self.path.relative_to(top)) if self.path != top else top.name)
        self.folder = self.name.rpartition(os.sep)[0]
        self.title: str | None = None
        """The title is None until it has been read."""
        self.needs: str | None = None
        """If the program needs the Z80 or N-BASIC, reading the title sets this."""

    def matches(self, words: list[str]) -> bool:
        text = _folded(f"{self.name} {self.title or ''}")
        return all(word in text for word in words)


class Shelf:
    """A shelf is filled a little at a time, so that it can be shown at once."""

    def __init__(self, path: Path, encoding: str | None) -> None:
        self.path, self.encoding = path, encoding
        self.items: list[Item] = []
        self.archives = RecentArchives()
        self._rest: Iterator[catalogue.Found] | None = catalogue.find(path)

    @property
    def is_complete(self) -> bool:
        return self._rest is None

    def fill(self, until: float) -> None:
        """Adds programs until `time.perf_counter()` reaches `until`."""
        while self._rest and time.perf_counter() < until:
            if found := next(self._rest, None):
                self.items.append(Item(found, self.path))
            else:
                self._rest = None

    def matching(self, text: str) -> list[Item]:
        words = _folded(text).split()
        return [item for item in self.items if item.matches(words)] if words else self.items[:]

    def read_title(self, item: Item) -> None:
        item.title = ""
        try:
            listing = self._load(item.path)
        except BasicError as error:
            item.needs = needed_by(error)
            return
        except OSError:
            return
        for text in islice(listing.lines.values(), _TITLE_LINES):
            item.title = item.title or _title(text, listing.graphic, item.path.name)
        if needed := requirement(listing):
            item.needs = needed.what

    def _load(self, path: Path) -> Listing:
        """Loads a program. An archive is opened only once for all the programs in it."""
        if not media.split(path)[1]:
            return loading.load(path, self.encoding)
        data = mounting.resolve(path, recent=self.archives).read()
        return programs.parse(data, path.name, self.encoding)


def _title(line: bytes, graphic: bool, file_name: str) -> str:
    """Returns the words of a line that is only a comment, without the file's name before them."""
    tokens = (token for token in scan(line, keywords.parser().reserved) if token.text != ":")
    if not (token := next(tokens, None)) or token.kind is not TokenKind.COMMENT:
        return ""
    body = token.text[1 if token.text[0] == "'" else len("REM") :].encode("latin-1")
    text = re.sub(_TAG, "", charset.decode(body, graphic)).strip(_ORNAMENTS)
    if _is_code(charset.encode_lossy(text, graphic)):
        return ""
    own_name = rf"(?i)^(FILE ?NAME\W*)?{re.escape(file_name)}(?!\w)"
    text = re.sub(own_name, "", text).strip(_ORNAMENTS) if "." in file_name else text
    return printable(" ".join(text.split())) if any(map(str.isalpha, text)) else ""


def _is_code(text: bytes) -> bool:
    """Plain words may parse too, as "CLS sample" does, so code needs a sign or a digit as well."""
    if not re.search(_SIGNS_OF_CODE, text):
        return False
    line = keywords.parser().parse(text)
    return bool(line.statements) and not line.statements[0].fault and not line.is_split


def _folded(text: str) -> str:
    return normalize("NFKC", text).casefold()
