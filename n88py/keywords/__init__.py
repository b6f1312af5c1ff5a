"""Statements and functions, by topic. Whatever a module here declares is part of the language.

`index.txt` is written from those declarations. With it, a program loads only the modules it uses.
"""

import importlib
import pkgutil
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from n88py.compiler.declarations import Effect, Keyword, Keywords, declared
from n88py.syntax.parser import Parser
from n88py.syntax.terminals import Vocabulary

INDEX = Path(__file__).with_name("index.txt")


class _Indexed(Keywords):
    def __init__(self) -> None:
        rows = (line.split("\t") for line in INDEX.read_text("ascii").splitlines())
        self.notes = {(kind, name): notes.split() for kind, name, notes in rows}
        """Each list has the name of the keyword's module, and then what the parser must know."""

    def __getitem__(self, key: tuple[str, str]) -> Keyword:
        return _declared_in(self.notes[key][0])[key]

    def __iter__(self) -> Iterator[tuple[str, str]]:
        return iter(self.notes)

    def __len__(self) -> int:
        return len(self.notes)


@cache
def _declared_in(module: str) -> Keywords:
    members = vars(importlib.import_module(f"{__name__}.{module}")).values()
    return {(k.kind, k.name): k for member in members for k in declared(member)}


def index() -> str:
    """Returns what `index.txt` should hold."""
    rows = {}
    for module in pkgutil.iter_modules(__path__):
        for key, keyword in _declared_in(module.name).items():
            notes = {
                "arguments": keyword.kind == "function" and "(" in keyword.syntax,
                "unparsed": keyword.kind == "statement" and keyword.missing,
                "assigns": Effect.ASSIGNS in keyword.effects,
            }
            rows[key] = " ".join([module.name, *filter(notes.get, notes)])
    return "".join(f"{kind}\t{name}\t{notes}\n" for (kind, name), notes in rows.items())


@cache
def all_keywords() -> _Indexed:
    return _Indexed()


@cache
def parser() -> Parser:
    notes = all_keywords().notes
    statements = {name for kind, name in notes if kind == "statement"}
    functions = {name: "arguments" in notes[k, name] for k, name in notes if k == "function"}
    unparsed = {name for kind, name in notes if "unparsed" in notes[kind, name]}
    assigning = {name.rstrip("#@") for kind, name in notes if "assigns" in notes[kind, name]}
    return Parser(Vocabulary(statements, functions, unparsed, assigning))


def find(name: str, kind: str = "statement") -> Keyword:
    """Returns the keyword of that name. An unknown name gets one that declares nothing."""
    return all_keywords().get((kind, name)) or Keyword(kind, name, "")


def commands() -> dict[str, Keyword]:
    keywords = all_keywords()
    return {name: keywords[kind, name] for kind, name in keywords if kind == "command"}
