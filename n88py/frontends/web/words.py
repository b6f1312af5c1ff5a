"""Finds the words in the page's markup and scripts, which `words.js` translates without Python."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import Path

_HERE = Path(__file__).parent
_ATTRIBUTES = ("aria-label", "title")
_IN_SCRIPT = re.compile(r'\btranslate\(\s*"([^"]+)"')


class _Markup(HTMLParser):
    def __init__(self, source: str) -> None:
        super().__init__()
        self.words: list[str] = []
        self.feed(source)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.words += [value for name, value in attrs if value and name in _ATTRIBUTES]

    def handle_data(self, data: str) -> None:
        """Text that has a $ is a place for `page.py` to fill."""
        if data.strip() and "$" not in data and not self.cdata_elem:
            self.words.append(data.strip())


def in_files() -> Iterator[tuple[str, str]]:
    """Yields each English text, after the name of its file."""
    for path in sorted(_HERE.glob("[!.]*.html")):
        yield from ((path.name, text) for text in _Markup(path.read_text("utf-8")).words)
    for path in sorted(_HERE.glob("[!.]*.js")):
        yield from ((path.name, text) for text in _IN_SCRIPT.findall(path.read_text("utf-8")))
