"""Names the kinds of file that people bring and that we do not read."""

import re

from n88py.messages import Message
from n88py.runtime.errors import BasicError, Error
from n88py.storage.errors import fault

Z80 = Message("the PC-8801's Z80")
N_BASIC = Message("the PC-8001's N-BASIC")

_SIGNATURES = {
    rb"7z\xbc\xaf|Rar!\x1a|\x1f\x8b\x08": Message("a compressed archive; unpack it first"),
    rb"T98HDDIMAGE": Message("a hard disk image (NHD); copy its files out first"),
    rb"VFD1\.": Message("a Virtual98 disk image (FDD); convert it to D88"),
    rb"[\xeb\xe9].{10}\0[\x02\x04][\x01\x02]": Message(
        "a raw disk image that is cut short, or too large"
    ),
    rb"\x89PNG|GIF8[79]a|\xff\xd8\xff": Message("a picture"),
    rb"RIFF....WAVE": Message("a sound recording; convert a tape to T88 or CMT"),
    rb"%PDF-": Message("a PDF document"),
    rb"\{\\rtf": Message("an RTF document; save it as plain text"),
    rb"MZ.[\0\x01]|\x7fELF": Message("a machine-code program"),
    rb"\xff[^\xfe].{3,255}?\0": Message(
        "a tokenised GW-BASIC or MSX program; save it there with ,A"
    ),
}


def identify(data: bytes) -> Message | None:
    return next((kind for start, kind in _SIGNATURES.items() if re.match(start, data, re.S)), None)


def lacking(what: Message) -> Message:
    return Message("this program needs {}, which is not emulated", what)


def refusal_for(what: Message, name: object) -> BasicError:
    """Makes the error for a file that cannot be loaded without the Z80 or N-BASIC."""
    error = fault(Error.FEATURE_NOT_AVAILABLE, name, lacking(what))
    error.lacking = what
    return error


def needed_by(error: BasicError) -> Message | None:
    """Returns the Z80 or N-BASIC, if the lack of it is why a file could not be loaded."""
    return error.lacking if error.lacking in (Z80, N_BASIC) else None
