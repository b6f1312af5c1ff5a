"""Windows cannot rename or delete a file that is open, and virus scanners open every new one."""

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from n88py.messages import Message, reason

_Result = TypeVar("_Result")
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4)


def retry(action: Callable[[], _Result]) -> _Result:
    """Calls `action`. On Windows, it tries again for a second while permission is refused."""
    if sys.platform != "win32":
        return action()
    for pause in _PAUSES:
        with suppress(PermissionError):
            return action()
        time.sleep(pause)
    try:
        return action()
    except PermissionError as error:
        error.strerror = Message("another program may have it open ({})", reason(error))
        raise
