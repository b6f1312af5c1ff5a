"""The lines that the prompt shows for the user to edit."""

from n88py.hardware.computer import Computer
from n88py.runtime import saved
from n88py.runtime.code_address import LAST_LINE
from n88py.runtime.state import State


class LineEditing:
    SAVED = saved.Fields(
        auto=saved.Maybe(saved.Row(saved.Whole(0, LAST_LINE), saved.Whole(1, 1 << 53))),
        derived="_state _pc",
    )

    def __init__(self, state: State, pc: Computer) -> None:
        self._state, self._pc = state, pc
        self.auto: tuple[int, int] | None = None
        """While AUTO is on, this holds its next line number and its increment."""

    def offer(self, number: int, column: int | None = None) -> None:
        """Shows a line for editing, with the cursor at that column or after the line number."""
        program = self._state.program
        line = program.listed(number)
        characters = self._pc.text.split(line)
        cursor = len(b"%d " % number) if column is None else len(b"".join(characters[:column]))
        program.current = number
        self._pc.editor.offer(line, cursor)

    def offer_fault(self) -> bool:
        """Shows the line of the latest error for editing, and returns whether there was one."""
        error = self._state.run.error
        if error.line is None or error.line not in self._state.program.lines:
            return False
        self.offer(error.line, error.column)
        return True
