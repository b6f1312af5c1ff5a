"""Passes BASIC's values to routines in machine code, and resumes an interrupted routine."""

import struct
from importlib.util import find_spec
from types import CellType
from typing import TYPE_CHECKING

from n88py.hardware.computer import BiosCursor, Computer
from n88py.hardware.cpu import REGISTERS
from n88py.hardware.memory import DATA_SEGMENT
from n88py.messages import Message, off_the_web
from n88py.runtime import code_address, saved
from n88py.runtime.errors import BasicError, Error, Interruption, illegal, unavailable
from n88py.runtime.state import State
from n88py.runtime.types import Type, Value
from n88py.runtime.variables import VALUE, Array, Holder, Reference, Variable, is_value

if TYPE_CHECKING:
    from n88py.hardware.cpu.processor import Processor

_TYPE_CODES = {Type.INTEGER: 2, Type.STRING: 3, Type.SINGLE: 4, Type.DOUBLE: 8}
_MOST_ARGUMENTS = 64
_Progress = tuple[dict[str, int], int]
_PROGRESS = saved.Row(saved.Table(saved.Text("|".join(REGISTERS)), saved.WORD), saved.COUNT)


class Routines:
    SAVED = saved.Fields(
        _offsets=saved.Table(saved.Whole(0, 9), saved.WORD),
        _arguments=saved.Row(saved.Many(VALUE, len(Type), len(Type)), saved.Bytes(1 << 10)),
        _routine=saved.Maybe(saved.Row(saved.PLACE, _PROGRESS)),
        _handler=saved.Maybe(_PROGRESS),
        derived="_pc _run _values _table holders _processors "
        "_handler_paused _interrupted _restored_in",
    )

    def __init__(self, pc: Computer, state: State) -> None:
        self._pc, self._run = pc, state.run
        self._offsets: dict[int, int] = {}
        self._values = {type: Variable(f"USR{type.value}", type) for type in Type}
        self._table = Array("CALL%", Type.INTEGER, CellType(0))
        self._table.reshape((2 * _MOST_ARGUMENTS,))
        self.holders: dict[str, Holder] = {
            h.label: h for h in (*self._values.values(), self._table)
        }
        self._processors: dict[bool, tuple[int, Processor]] = {}
        """Routines and handlers each have a processor, which is kept with its power cycle."""
        self._handler_paused = False
        pc.run_handler = self._run_handler
        self._interrupted: tuple[int, int] | None = None
        """An interrupted routine leaves its caller, and the count of resumptions at that time."""
        self._restored_in: int | None = None
        """A restored state has left a routine to go on, when this line next calls one."""

    @property
    def _arguments(self) -> tuple[list[Value], bytes]:
        return [each.cell.cell_contents for each in self._values.values()], self._table.packed

    @_arguments.setter
    def _arguments(self, arguments: tuple[list[Value], bytes]) -> None:
        values, self._table.packed = arguments
        for holder, value in zip(self._values.values(), values, strict=True):
            saved.require(is_value(value, holder.type))
            holder.store(0, [value])

    @property
    def _routine(self) -> tuple[int, _Progress] | None:
        line = self._restored_in
        if self._interrupted and self._interrupted[1] == self._run.resumptions:
            line = code_address.line_of(self._interrupted[0])
        return None if line is None else (code_address.at(line), self._cpu().progress)

    @_routine.setter
    def _routine(self, routine: tuple[int, _Progress] | None) -> None:
        if routine:
            self._restored_in, self._cpu().progress = code_address.line_of(routine[0]), routine[1]

    @property
    def _handler(self) -> _Progress | None:
        return self._cpu(for_handlers=True).progress if self._handler_paused else None

    @_handler.setter
    def _handler(self, progress: _Progress | None) -> None:
        if progress:
            self._handler_paused, self._cpu(for_handlers=True).progress = True, progress

    def clear(self) -> None:
        self._interrupted, self._restored_in, self._handler_paused = None, None, False
        self._pc.bios_cursor = BiosCursor()
        self._pc.interrupts.end()  # STOP may have broken a handler before it could do that.

    def define(self, number: int, offset: int) -> None:
        _check_model(self._pc)
        self._offsets[number] = offset

    def call(self, caller: int, offset: int, *arguments: Reference) -> None:
        cpu, area = self._cpu(), self._pc.memory.variables
        if len(arguments) > _MOST_ARGUMENTS:
            raise illegal("CALL passes at most {} variables", _MOST_ARGUMENTS)
        if not self.is_resumed(caller):
            segment, table = area.locate(Reference(self._table))
            places = [area.locate(argument) for argument in arguments]
            self._table.write(0, b"".join(struct.pack("<2H", *p[::-1]) for p in reversed(places)))
            self._enter(cpu, offset, segment, BX=table)
        self._finish(cpu, caller)

    def usr(self, caller: int, number: int, value: Value, type: Type) -> Value:
        cpu, holder = self._cpu(), Reference(self._values[type])
        if number not in self._offsets:
            raise illegal("no DEF USR{} has run", number)
        if not self.is_resumed(caller):
            holder.set(value)
            segment, at = self._pc.memory.variables.locate(holder)
            at += 4 if type is Type.DOUBLE else 0
            self._enter(cpu, self._offsets[number], segment, BX=at, AX=_TYPE_CODES[type])
        self._finish(cpu, caller)
        result: Value = holder.get()
        return result

    def is_resumed(self, caller: int) -> bool:
        """Returns whether CONT is repeating this call, whose routine then goes on where it was."""
        is_restored = self._restored_in == code_address.line_of(caller)
        return is_restored or self._interrupted == (caller, self._run.resumptions - 1)

    def _enter(self, cpu: "Processor", offset: int, data: int, **registers: int) -> None:
        registers |= {"DS": data, "ES": data, "DX": DATA_SEGMENT}
        cpu.enter(self._pc.memory.segment, offset, **registers)

    def _finish(self, cpu: "Processor", caller: int) -> None:
        self._interrupted = self._restored_in = None
        try:
            cpu.run(self._pc.safepoint)
        except Interruption:
            self._interrupted = caller, self._run.resumptions
            raise

    def _run_handler(self) -> None:
        """Runs an interrupt handler that is due. Like a trap, it runs only while a program does."""
        pc, interrupts = self._pc, self._pc.interrupts
        if not (pc.traps.enabled and (self._handler_paused or interrupts.is_due)):
            return
        if not self._handler_paused:
            segment, offset = interrupts.acknowledge()
            if not interrupts.is_hooked:
                interrupts.end()
                return
            self._cpu(for_handlers=True).enter(segment, offset)
        self._handler_paused = False
        try:
            self._cpu(for_handlers=True).run(pc.pump_events)
        except Interruption:
            self._handler_paused = True
            raise

    def _cpu(self, for_handlers: bool = False) -> "Processor":
        cycle, cpu = self._processors.get(for_handlers, (None, None))
        if cpu is None or cycle != self._pc.power_cycles:
            check_processor(self._pc)
            from n88py.hardware.cpu.processor import Processor

            cpu = Processor(self._pc, for_handlers)
            self._processors[for_handlers] = self._pc.power_cycles, cpu
        return cpu


def check_processor(pc: Computer) -> None:
    _check_model(pc)
    if not find_spec("unicorn"):
        remedy = off_the_web(Message("machine code needs the extra cpu: pip install unicorn"))
        cause = remedy or Message("a web page cannot run machine code")
        raise BasicError(Error.FEATURE_NOT_AVAILABLE, cause)


def _check_model(pc: Computer) -> None:
    if not pc.model.segments:
        raise unavailable("the PC-8801's Z80")
