"""Whether a program is running, where it would go on, and the error that it is handling."""

from collections.abc import Callable

from n88py.messages import Message
from n88py.runtime.code_address import DIRECT, CodeAddress, line_of
from n88py.runtime.errors import BasicError, Error
from n88py.runtime.traps import Traps


class RunState:
    """Only this class changes these facts, and it keeps the traps in step with them."""

    def __init__(self, traps: Traps, request_safepoint: Callable[[], None]) -> None:
        self._traps, self._request_safepoint = traps, request_safepoint
        self._resume_at: CodeAddress | None = None
        self._suspended = False
        self._obstacle: Message | None = None
        """This says why CONT cannot go on. It is None until a program has stopped."""
        self._failed_at: CodeAddress | None = None
        self.handler: CodeAddress | None = None
        """ON ERROR goes here."""
        self.error = BasicError(0)
        """ERR and ERL tell of this latest error."""
        self.resumptions = 0

    @property
    def in_program(self) -> bool:
        """This is false at the prompt, and in a direct statement."""
        return self._traps.enabled

    @property
    def resume_at(self) -> CodeAddress | None:
        """CONT goes here."""
        return self._resume_at

    @property
    def suspended(self) -> bool:
        """The program did not stop of its own accord, so running it means carrying on."""
        return self._suspended

    @property
    def failed_at(self) -> CodeAddress | None:
        """While an error is being handled, RESUME goes back to this statement."""
        return self._failed_at

    def enter_program(self) -> None:
        self._traps.enabled = True

    def leave_program(self) -> None:
        self._traps.enabled = False

    def stop(self, resume_at: CodeAddress | None) -> None:
        """The program has ended or been broken off. With None, it cannot go on."""
        self._resume_at, self._suspended = resume_at, False
        self._obstacle = Message("the program has run to its end")

    def forbid_cont(self, cause: Message) -> None:
        self._resume_at, self._suspended = None, False
        self._obstacle = self._obstacle and cause

    def suspend(self, resume_at: CodeAddress) -> None:
        self._resume_at, self._suspended = resume_at, True

    def resume(self) -> CodeAddress:
        address = self._resume_at
        if address is None:
            cause = self._obstacle or Message("no program has been stopped")
            raise BasicError(Error.CANT_CONTINUE, "{}; RUN starts from the beginning", cause)
        self.stop(None)
        self.resumptions += 1
        self._traps.enabled = line_of(address) != DIRECT
        return address

    def forget_direct_line(self) -> None:
        """A new line was typed, so the old one cannot be carried on with."""
        self.leave_program()
        if self._resume_at is not None and line_of(self._resume_at) == DIRECT:
            self.stop(None)

    def begin_handling(self, statement: CodeAddress) -> None:
        self._failed_at, self._traps.held = statement, True

    def end_handling(self) -> None:
        self._failed_at, self._traps.held = None, False
        if self._traps.ready():
            self._request_safepoint()

    def reset(self) -> None:
        self._traps.clear()
        self.forbid_cont(Message("CLEAR or a change to the program has emptied the variables"))
        self.end_handling()
        self.handler, self.error = None, BasicError(0)
