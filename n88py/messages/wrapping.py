"""Lays out English and Japanese text. `textwrap` does not know how wide a kanji is."""

import re
from collections.abc import Callable
from unicodedata import east_asian_width

_WIDE = "\u3000-\u9fff\uff01-\uff5e"
_PIECE = f" *[「（]*(?:[{_WIDE}]|[^ {_WIDE}]+)[、。」）ーっゃゅょッャュョァィゥェォ]*"
"""A row may end after an English word or a Japanese character, but not before a closing mark.

The pattern is slow to compile, so that waits until it is needed.
"""


def columns(text: str) -> int:
    """Returns how many columns the text takes on a screen."""
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)


def left_aligned(text: str, width: int) -> str:
    return text + " " * (width - columns(text))


def right_aligned(text: str, width: int) -> str:
    return " " * (width - columns(text)) + text


def wrap(
    text: str, width: int, indent: str = "", measure: Callable[[str], int] = columns
) -> list[str]:
    """Returns the rows of a paragraph. Each row after the first starts with `indent`."""
    rows = [""]
    for piece in re.findall(_PIECE, text):
        is_too_long = measure(indent + piece.lstrip()) > width
        for part in piece if is_too_long else [piece]:
            if measure(rows[-1] + part) <= width:
                rows[-1] += part
            else:
                rows.append(indent + part.lstrip())
    return rows
