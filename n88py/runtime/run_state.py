"""Whether a program is running, where it would go on, and the error that it is handling."""

from collections.abc import Callable

from n88py.messages import Message
from n88py.runtime import saved
from n88py.runtime.code_address import DIRECT, CodeAddress, line_of
from n88py.runtime.errors import BasicError, Error
from n88py.runtime.traps import Traps


def _error(number: int, line: int | None) -> BasicError:
    error = BasicError(number)
    error.line = line
    return error


class RunState:
    """Change the state through the methods, which keep the traps in step with it."""

    SAVED = saved.Fields(
        resume_at=saved.Maybe(saved.PLACE),
        suspended=saved.FLAG,
        _shelved=saved.Maybe(saved.PLACE),
        at_safepoint=saved.FLAG,
        broken=saved.FLAG,
        failed_at=saved.Maybe(saved.PLACE),
        handler=saved.Maybe(saved.PLACE),
        error=saved.Converted(
            saved.Row(saved.BYTE, saved.Maybe(saved.WORD), make=_error),
            lambda error: (error.number, error.line),
            lambda error: error,
        ),
        derived="_traps _request_safepoint _obstacle resumptions",
    )

    def __init__(self, traps: Traps, request_safepoint: Callable[[], None]) -> None:
        self._traps, self._request_safepoint = traps, request_safepoint
        self.resume_at: CodeAddress | None = None
        """CONT goes here."""
        self.suspended = False
        """The program did not stop of its own accord, so running it means carrying on."""
        self._shelved: CodeAddress | None = None
        """While a direct line is suspended, this keeps the place for CONT."""
        self.at_safepoint = False
        """A suspended program must first serve its waits and traps."""
        self.broken = False
        """STOP, or the STOP key, has stopped the program."""
        self._obstacle: Message | None = None
        """This says why CONT cannot go on. It is None until a program has stopped."""
        self.failed_at: CodeAddress | None = None
        """While an error is being handled, RESUME goes back to this statement."""
        self.handler: CodeAddress | None = None
        """ON ERROR goes here."""
        self.error = BasicError(0)
        """ERR and ERL describe this error, which is the latest."""
        self.resumptions = 0

    def restored(self) -> None:
        saved.require(self.resume_at is not None or not self.suspended)
        self._obstacle = Message("the program has run to its end")

    @property
    def in_program(self) -> bool:
        """This is false at the prompt, and in a direct statement."""
        return self._traps.enabled

    def enter_program(self) -> None:
        self._traps.enabled = True

    def leave_program(self) -> None:
        self._traps.enabled = False

    def stop(self, resume_at: CodeAddress | None, broken: bool = False) -> None:
        """Notes that the program has ended or been broken off. With None, it cannot go on."""
        self.resume_at, self.suspended, self.broken = resume_at, False, broken
        self._obstacle = Message("the program has run to its end")

    def forbid_cont(self, cause: Message) -> None:
        self.resume_at, self.suspended = None, False
        self._obstacle = self._obstacle and cause

    def suspend(self, resume_at: CodeAddress, at_safepoint: bool = False) -> None:
        if not self.suspended:
            self._shelved = self.resume_at
        self.resume_at, self.suspended, self.at_safepoint = resume_at, True, at_safepoint

    def resume(self) -> CodeAddress:
        address = self.resume_at
        if address is None:
            cause = self._obstacle or Message("no program has been stopped")
            raise BasicError(Error.CANT_CONTINUE, "{}; RUN starts from the beginning", cause)
        if self.suspended and line_of(address) == DIRECT:
            self.resume_at, self.suspended = self._shelved, False
        else:
            self.stop(None)
        self.resumptions += 1
        self._traps.enabled = line_of(address) != DIRECT
        return address

    def forget_direct_line(self) -> None:
        """Notes that a new line was typed, so CONT cannot go on with the old one."""
        self.leave_program()
        if self.resume_at is not None and line_of(self.resume_at) == DIRECT:
            self.stop(None)

    def begin_handling(self, statement: CodeAddress) -> None:
        self.failed_at, self._traps.held = statement, True

    def end_handling(self) -> None:
        self.failed_at, self._traps.held = None, False
        if self._traps.ready():
            self._request_safepoint()

    def reset(self) -> None:
        self._traps.clear()
        self.forbid_cont(Message("CLEAR or a change to the program has emptied the variables"))
        self.end_handling()
        self.handler, self.error = None, BasicError(0)
