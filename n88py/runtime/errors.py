"""BASIC's numbered errors, and the other reasons for which a program stops."""

from enum import IntEnum

from n88py.messages import Message, about, joined
from n88py.runtime.types import MAX_STRING


class Error(IntEnum):
    """An error number, with the PC-98's words for it."""

    message: str

    def __new__(cls, number: int, message: str = "") -> "Error":
        member = int.__new__(cls, number)
        member._value_ = number
        member.message = message
        return member

    NEXT_WITHOUT_FOR = 1, "NEXT without FOR"
    SYNTAX = 2, "Syntax error"
    RETURN_WITHOUT_GOSUB = 3, "RETURN without GOSUB"
    OUT_OF_DATA = 4, "Out of DATA"
    ILLEGAL_FUNCTION_CALL = 5, "Illegal function call"
    OVERFLOW = 6, "Overflow"
    OUT_OF_MEMORY = 7, "Out of memory"
    UNDEFINED_LINE = 8, "Undefined line number"
    SUBSCRIPT_OUT_OF_RANGE = 9, "Subscript out of range"
    DUPLICATE_DEFINITION = 10, "Duplicate Definition"
    DIVISION_BY_ZERO = 11, "Division by Zero"
    ILLEGAL_DIRECT = 12, "Illegal direct"
    TYPE_MISMATCH = 13, "Type mismatch"
    OUT_OF_STRING_SPACE = 14, "Out of string space"
    STRING_TOO_LONG = 15, "String too long"
    STRING_TOO_COMPLEX = 16, "String formula too complex"
    CANT_CONTINUE = 17, "Can't continue"
    UNDEFINED_FUNCTION = 18, "Undefined user function"
    NO_RESUME = 19, "No RESUME"
    RESUME_WITHOUT_ERROR = 20, "RESUME without error"
    UNPRINTABLE = 21, "Unprintable error"
    MISSING_OPERAND = 22, "Missing operand"
    LINE_BUFFER_OVERFLOW = 23, "Line buffer overflow"
    FOR_WITHOUT_NEXT = 26, "FOR without NEXT"
    TAPE_READ = 27, "Tape read error"
    WHILE_WITHOUT_WEND = 29, "WHILE without WEND"
    WEND_WITHOUT_WHILE = 30, "WEND without WHILE"
    DUPLICATE_LABEL = 31, "Duplicate label"
    UNDEFINED_LABEL = 32, "Undefined label"
    FEATURE_NOT_AVAILABLE = 33, "Feature not available"
    FIELD_OVERFLOW = 50, "FIELD overflow"
    BAD_FILE_NUMBER = 52, "Bad file number"
    FILE_NOT_FOUND = 53, "File not found"
    FILE_ALREADY_OPEN = 54, "File already open"
    INPUT_PAST_END = 55, "Input past end"
    BAD_FILE_NAME = 56, "Bad file name"
    DIRECT_STATEMENT_IN_FILE = 57, "Direct statement in file"
    SEQUENTIAL_ONLY = 59, "Sequential I/O only"
    FILE_NOT_OPEN = 60, "File not open"
    WRITE_PROTECTED = 61, "File write protected"
    DISK_OFFLINE = 62, "Disk offline"
    DISK_IO = 64, "Disk I/O error"
    FILE_ALREADY_EXISTS = 65, "File already exist"
    DISK_FULL = 68, "Disk full"
    BAD_ALLOCATION_TABLE = 69, "Bad allocation table"
    BAD_DRIVE_NUMBER = 70, "Bad drive number"
    BAD_TRACK_OR_SECTOR = 71, "Bad track/sector"
    RENAME_ACROSS_DISKS = 73, "Rename across disks"
    ILLEGAL_OPERATION = 74, "Illegal operation"
    MOUSE_NOT_INITIALIZED = 254, "MOUSE not initialized"


MESSAGES = {error.value: error.message for error in Error}


class BasicError(Exception):
    """An error as a BASIC program sees it. `str()` gives N88's words: `Syntax error in 10`."""

    def __init__(
        self, number: int, template: str = "", *arguments: object, offset: int | None = None
    ) -> None:
        super().__init__(number)
        self.number = int(number)
        self.message = MESSAGES.get(number, Error.UNPRINTABLE.message)
        self.subject = ""
        """This names the file that the error is about, if there is one."""
        self.cause = Message(template, *arguments)
        """This says in plain words what is wrong, where the message alone does not."""
        self.lacking = self.cause if number == Error.FEATURE_NOT_AVAILABLE else Message()
        """This names any hardware, file or drive that the program needs and does not have."""
        self.offset = offset
        """The fault is at this offset in the stored line's bytes."""
        self.line: int | None = None
        """The line number is None in direct mode."""
        self.origin = ""
        """This names the row and the file of a line that has no number in that file."""
        self.source = ""
        """This is the faulty line as LIST shows it."""
        self.column: int | None = None
        """The fault is at this index in `source`."""

    def __str__(self) -> str:
        return self.message if self.line is None else f"{self.message} in {self.line}"

    @property
    def detail(self) -> Message:
        """The detail is the cause, after the name of any file that the error is about."""
        return about(self.subject, self.cause)

    @property
    def __notes__(self) -> list[str]:  # type: ignore[override]
        """Python's traceback shows these below N88's words."""
        return [self.detail] if self.detail else []

    def add(self, template: str, *arguments: object) -> None:
        """Adds a clause, such as a piece of advice, to the cause."""
        clause = Message(template, *arguments)
        self.cause = joined(self.cause, clause)
        if self.lacking:
            self.lacking = joined(self.lacking, clause)


def illegal(template: str = "", *arguments: object) -> BasicError:
    return BasicError(Error.ILLEGAL_FUNCTION_CALL, template, *arguments)


def too_long(text: bytes) -> BasicError:
    return BasicError(Error.STRING_TOO_LONG, "{} bytes is more than {}", len(text), MAX_STRING)


def unavailable(feature: str, *arguments: object) -> BasicError:
    lacking = Message(feature, *arguments)
    error = BasicError(Error.FEATURE_NOT_AVAILABLE, "{} is not emulated", lacking)
    error.lacking = lacking
    return error


class Interruption(Exception):
    """An interruption stops a program between steps, or in a wait. The step is done again later."""


class Break(Interruption):
    """The user pressed the STOP key."""


class Pause(Interruption):
    """The time given to this run is over, or the front end wants the machine back."""


class Turn(Pause):
    """Someone has asked to take or restore a state. The run goes on afterwards."""


class InputEnded(Interruption):
    """The program waits for a key, and none can come."""


class Trapped(Interruption):
    """An event is ready for its ON ... GOSUB routine."""


class Quit(Interruption):
    """The user closed the window, or n88py is to end for another reason."""


class System(Quit):
    """The program ran SYSTEM."""


class Stop(Break):
    """The program ran a STOP statement."""
