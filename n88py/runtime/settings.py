"""What code is compiled for. Statements change the settings, and then other code takes over."""

from typing import NamedTuple

from n88py.runtime.code_address import CodeAddress
from n88py.syntax.tree import Expression


class UserFunction(NamedTuple):
    name: str
    parameters: tuple[str, ...]
    body: Expression


class Settings(NamedTuple):
    suffixes: str = "!" * 26
    """The type of a bare name, by its first letter."""
    base: int | None = None
    functions: frozenset[UserFunction] = frozenset()
    controls: frozenset[CodeAddress] = frozenset()
    """These routines have been named for function keys, the mouse and the alarm."""
    alarms: frozenset[CodeAddress] = frozenset()
    """These are the controls that ON TIME$ named."""
    traced: bool = False
    """Each statement reports that it starts: for TRON, the debugger and the profiler."""

    def typed(self, name: str) -> str:
        """The name with its suffix."""
        return name if name[-1] in "%!#$" else name + self.suffixes[ord(name[0]) - ord("A")]
