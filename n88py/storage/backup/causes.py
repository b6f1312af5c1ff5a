"""Why a version was kept. The cause is stored in English, whatever the user's language."""

from n88py.messages import Message

RECORDING = Message("a recording")
SAVED_STATE = Message("a saved state")
SCREENSHOT = Message("a screenshot")
FILES_BOX = Message("the Files box")
KILLED = Message("left unfinished by a killed run")
_ACTORS = {str(actor): actor for actor in (RECORDING, SAVED_STATE, SCREENSHOT, FILES_BOX)}


def as_message(stored: str) -> Message:
    """Returns a stored cause in a form that can be translated."""
    name = stored.partition(" by ")[2]
    actor = _ACTORS.get(name, name)
    known = (
        KILLED,
        Message("changed by {}", actor),
        Message("deleted by {}", actor),
        Message("renamed by {}", actor),
        Message("replaced by {}", actor),
        Message("given other permissions by {}", actor),
    )
    return next((cause for cause in known if cause == stored), Message("{}", stored))
