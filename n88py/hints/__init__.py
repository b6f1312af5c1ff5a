"""Puts a hint into the user's language, as it is shown.

A hint is clauses with "; " between them. `ja.txt` has a row for each: the English, a tab, and the
Japanese, with {} for what varies. A clause that it lacks stays in English.
"""

import locale
import os
import re
from functools import cache
from pathlib import Path

_CHOOSERS = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")


def for_user(hint: str, graphic: bool = False) -> str:
    """A screen that shows `graphic` characters has no kanji."""
    return in_japanese(hint) if wants_japanese() and not graphic else hint


def wants_japanese() -> bool:
    """The variables count even where their locale is not installed. Windows sets none of them."""
    chosen = next(filter(None, map(os.getenv, _CHOOSERS)), "") or locale.setlocale(locale.LC_CTYPE)
    return bool(re.match(r"ja(panese)?(?![a-z])", chosen.lower()))


def in_japanese(hint: str) -> str:
    first, *others = hint.split("; ")
    text = _clause(first)
    for clause in others:
        translated = _clause(clause)
        text += ("; " if translated == clause else "。") + translated
    return text


@cache
def catalogue() -> dict[str, str]:
    rows = Path(__file__).with_name("ja.txt").read_text("utf-8").splitlines()
    return dict(row.split("\t") for row in rows if row and not row.startswith("#"))


@cache
def _patterns() -> list[tuple[re.Pattern[str], str]]:
    """The most specific first."""
    rows = sorted(catalogue().items(), key=lambda row: -len(row[0].replace("{}", "")))
    return [
        (re.compile("(.+?)".join(map(re.escape, english.split("{}")))), japanese)
        for english, japanese in rows
    ]


def _clause(clause: str) -> str:
    # What comes before a colon is a file's name, or N88's own words.
    subject, colon, cause = clause.partition(": ")
    if colon and (translated := _clause(cause)) != cause:
        return subject + colon + translated
    for pattern, japanese in _patterns():
        if match := pattern.fullmatch(clause):
            return japanese.format(*(catalogue().get(part, part) for part in match.groups()))
    return clause
