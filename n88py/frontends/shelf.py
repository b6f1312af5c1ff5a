"""The programs of a collection, as a picker lists them."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path
from unicodedata import normalize

from n88py import charset, keywords
from n88py.runtime.errors import BasicError
from n88py.storage import catalogue, media, programs
from n88py.storage.drives import mounting
from n88py.storage.errors import printable
from n88py.storage.listing import Listing
from n88py.syntax.lexer import TokenKind, scan

_TITLE_LINES = 12
_TAG = r"\{\w{4}\}"
_ORNAMENTS = " \t\u3000*=-#+/_~<>|:'＊＝－─━■□●○◆◇★☆"


def is_collection(path: Path) -> bool:
    """A folder, or an image or an archive with several programs."""
    if os.path.isdir(path):  # noqa: PTH112 (Path's may raise)
        return True
    return media.is_packed(path) and len(list(islice(catalogue.find(path), 2))) > 1


class Item:
    def __init__(self, found: catalogue.Found, top: Path) -> None:
        self.path, self.problem = found
        self.name = printable(str(self.path.relative_to(top)) if self.path != top else top.name)
        self.title: str | None = None
        """None until it has been read."""

    def matches(self, words: list[str]) -> bool:
        text = _folded(f"{self.name} {self.title or ''}")
        return all(word in text for word in words)


class Shelf:
    """It is filled a little at a time, so that it can be shown at once."""

    def __init__(self, path: Path, encoding: str | None) -> None:
        self.path, self.encoding = path, encoding
        self.items: list[Item] = []
        self._opened = lru_cache(4)(lambda folder: mounting.reach(folder).opened())
        self._rest: Iterator[catalogue.Found] | None = catalogue.find(path)

    @property
    def is_complete(self) -> bool:
        return self._rest is None

    def fill(self, until: float) -> None:
        """By the host's clock."""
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
        with suppress(BasicError, OSError):
            listing = self._load(item.path)
            for text in islice(listing.lines.values(), _TITLE_LINES):
                if title := _comment(text, listing.graphic):
                    item.title = title
                    return

    def _load(self, path: Path) -> Listing:
        """An archive is opened once for all that is in it."""
        if not media.split(path)[1]:
            return programs.load(path, self.encoding)
        data = self._opened(path.parent).follow((path.name,)).read()
        return programs.parse(data, path.name, self.encoding)


def _comment(line: bytes, graphic: bool) -> str:
    for token in scan(line, keywords.parser().reserved):
        if token.kind is TokenKind.COMMENT:
            body = token.text[1 if token.text[0] == "'" else len("REM") :].encode("latin-1")
            words = re.sub(_TAG, "", charset.decode(body, graphic)).strip(_ORNAMENTS).split()
            return printable(" ".join(words))
    return ""


def _folded(text: str) -> str:
    return normalize("NFKC", text).casefold()
