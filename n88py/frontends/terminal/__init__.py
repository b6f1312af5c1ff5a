"""The terminal as the machine's text screen and keyboard. Only this imports prompt_toolkit."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from prompt_toolkit.input import create_input
from prompt_toolkit.output import create_output

from n88py.frontends.terminal.host import TerminalHost


@contextmanager
def open_terminal() -> Iterator[TerminalHost]:
    """Leaves the terminal as it was found, however the block ends."""
    keys = create_input(sys.stdin)
    host = TerminalHost(keys, create_output(sys.stdout))
    with keys.raw_mode():
        try:
            yield host
        finally:
            with suppress(OSError):  # The terminal has hung up.
                host.close()
