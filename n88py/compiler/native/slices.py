"""Slow work is a generator that yields often, so that a host without threads can pause it."""

from collections.abc import Generator
from typing import TypeVar

_Result = TypeVar("_Result")
Sliced = Generator[None, None, _Result]


def at_once(work: Sliced[_Result]) -> _Result:
    try:
        while True:
            next(work)
    except StopIteration as end:
        result: _Result = end.value
        return result
