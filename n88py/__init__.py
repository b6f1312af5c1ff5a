"""NEC's N88-BASIC(86) and the PC-98's screen."""

from n88py.interpreter import Outcome
from n88py.machine import Machine
from n88py.runtime.errors import BasicError

__all__ = ["BasicError", "Machine", "Outcome"]
__version__ = "0.1.0"
