"""Statements and functions, by topic. Whatever a module here declares is part of the language."""

import importlib
import pkgutil
from functools import cache

from n88py.compiler.declarations import Effect, Keyword, Keywords, declared
from n88py.syntax.parser import Parser
from n88py.syntax.terminals import Vocabulary


@cache
def all_keywords() -> Keywords:
    names = (f"{__name__}.{module.name}" for module in pkgutil.iter_modules(__path__))
    return {
        (keyword.kind, keyword.name): keyword
        for module in map(importlib.import_module, names)
        for member in vars(module).values()
        for keyword in declared(member)
    }


@cache
def parser() -> Parser:
    keywords = all_keywords().values()
    statements = {keyword.name for keyword in keywords if keyword.kind == "statement"}
    functions = {k.name: "(" in k.syntax for k in keywords if k.kind == "function"}
    unparsed = {k.name for k in keywords if k.kind == "statement" and k.missing}
    assigning = {k.name.rstrip("#@") for k in keywords if Effect.ASSIGNS in k.effects}
    return Parser(Vocabulary(statements, functions, unparsed, assigning))


def commands() -> dict[str, Keyword]:
    return {name: keyword for (kind, name), keyword in all_keywords().items() if kind == "command"}
