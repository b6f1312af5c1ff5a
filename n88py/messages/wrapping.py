"""Wraps English and Japanese text. `textwrap` knows neither kanji's width nor where they part."""

import re
from unicodedata import east_asian_width

_WIDE = "\u3000-\u9fff\uff01-\uff5e"
_PIECE = re.compile(f" *[「（]*(?:[{_WIDE}]|[^ {_WIDE}]+)[、。」）ーっゃゅょッャュョァィゥェォ]*")
"""A row may end after an English word or a Japanese character, but not before a closing mark."""


def columns(text: str) -> int:
    """Returns how many columns the text takes on a screen."""
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)


def wrap(text: str, width: int, indent: str = "") -> list[str]:
    """Returns the rows of a paragraph. Each row after the first starts with `indent`."""
    rows = [""]
    for piece in _PIECE.findall(text):
        is_too_long = columns(indent + piece.lstrip()) > width
        for part in piece if is_too_long else [piece]:
            if columns(rows[-1] + part) <= width:
                rows[-1] += part
            else:
                rows.append(indent + part.lstrip())
    return rows
