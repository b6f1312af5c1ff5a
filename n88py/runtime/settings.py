"""What code is compiled for. Statements change the settings, and then other code takes over."""

from typing import NamedTuple

from n88py.runtime.code_address import DIRECT, CodeAddress, index_of, line_of
from n88py.syntax.tree import Expression


class UserFunction(NamedTuple):
    name: str
    parameters: tuple[str, ...]
    body: Expression
    place: CodeAddress | None = None
    """The DEF FN is at this address."""


class Settings(NamedTuple):
    suffixes: str = "!" * 26
    """A name without a suffix gets one of these, by its first letter."""
    base: int | None = None
    functions: frozenset[UserFunction] = frozenset()
    controls: frozenset[CodeAddress] = frozenset()
    """These routines have been named for function keys, the mouse and the alarm."""
    alarms: frozenset[CodeAddress] = frozenset()
    """These are the controls that ON TIME$ named."""
    traced: bool | frozenset[int] = False
    """Each statement reports its start to the tracer, or only the first of each of these lines."""

    def traces(self, statement: CodeAddress) -> bool:
        if isinstance(self.traced, bool):
            return self.traced and line_of(statement) != DIRECT
        return line_of(statement) in self.traced and not index_of(statement)

    def typed(self, name: str) -> str:
        return name if name[-1] in "%!#$" else name + self.suffixes[ord(name[0]) - ord("A")]
