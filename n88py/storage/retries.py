"""Windows cannot rename or delete a file that is open, and virus scanners open every new one."""

import sys
import time
from collections.abc import Callable
from typing import TypeVar

_Result = TypeVar("_Result")
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4)


def retry(action: Callable[[], _Result]) -> _Result:
    """Gives whatever has the file a second to let go of it."""
    if sys.platform != "win32":
        return action()
    for pause in _PAUSES:
        try:
            return action()
        except PermissionError:
            time.sleep(pause)
    try:
        return action()
    except PermissionError as error:
        error.strerror = f"another program may have it open ({error.strerror})"
        raise
