"""NEC's N88-BASIC(86) and the PC-98's screen."""

from typing import TYPE_CHECKING

from n88py.runtime.errors import BasicError

if TYPE_CHECKING:
    from n88py.interpreter.outcome import Outcome
    from n88py.machine import Machine

__all__ = ["BasicError", "Machine", "Outcome"]
__version__ = "0.3.0"


def __getattr__(name: str) -> object:
    """Imports the interpreter when it is first wanted, which a command may never do."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from n88py import machine

    return getattr(machine, name)
