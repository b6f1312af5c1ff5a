"""Runs a routine a slice at a time. It reaches the machine's memory and ports, and nothing else."""

import ctypes
import struct
import time
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import unicorn
from unicorn import x86_const

from n88py.hardware import ports
from n88py.hardware.computer import Computer
from n88py.hardware.cpu import REGISTERS, bios
from n88py.hardware.cpu.planes import Planes
from n88py.hardware.cpu.v30 import CodePages
from n88py.hardware.graphics.registers import PLANE_BYTES
from n88py.hardware.memory import DATA_SEGMENT, PLANES, RAM, TEXT
from n88py.messages import Message
from n88py.runtime.errors import BasicError, illegal, unavailable

_INSTRUCTIONS_A_SECOND = 1_000_000
_UNWATCHED_A_SECOND = 10_000_000
"""This many instructions make a second when machine time is counted and nobody waits for it."""
_COUNTED_FOR = 0.5
"""A routine that has run for this many real seconds is charged its real time, so that a time limit
soon ends it. Some instructions are a hundred times slower to emulate than others."""
_LONGEST_SLICE_SECONDS = 0.01
_FIRST_SLICE, _LONGEST_SLICE = 32, 20_000
"""These count instructions. unicorn gives no count for a slice that ends early, so slices grow."""
_LONGEST_DEBT = 0.004
_ROUTINE_STACK, _HANDLER_STACK, _STACK_BYTES = DATA_SEGMENT - 0x100, DATA_SEGMENT - 0x200, 0x1000
_HOME_SEGMENT, _HOME_OFFSET = 0xE800, 0x7A5C
"""A routine returns to this place in the ROM, which has no other use."""
_FLAGS, _INTERRUPTS_ON = 0x0002, 0x0200
_WAY_HOME = struct.pack("<3H", _HOME_OFFSET, _HOME_SEGMENT, _FLAGS | _INTERRUPTS_ON)
_ZEROS = bytes(8)
_NOWHERE = 1 << 40
_TRANSLATED_BYTES = 16 << 20
_DATA_ACCESS = unicorn.UC_PROT_READ | unicorn.UC_PROT_WRITE


class Processor:
    def __init__(self, pc: Computer, for_handlers: bool) -> None:
        """Handlers that interrupt BASIC have a stack of their own, and start as after CLI."""
        self._pc, self._memory, self._planes = pc, pc.memory, Planes(pc.graphics)
        self._stack = _HANDLER_STACK if for_handlers else _ROUTINE_STACK
        self._flags = _FLAGS if for_handlers else _FLAGS | _INTERRUPTS_ON
        self._uc: Any = unicorn.Uc(unicorn.UC_ARCH_X86, unicorn.UC_MODE_16)
        self._uc.ctl_set_tcg_buffer_size(_TRANSLATED_BYTES)
        self._ram = (ctypes.c_char * RAM.stop).from_buffer(pc.memory.ram)
        address = ctypes.addressof(self._ram) + RAM.start
        self._uc.mem_map_ptr(RAM.start, len(RAM), _DATA_ACCESS, address)
        self._code = CodePages(self._uc, pc.memory.ram, self._guarded)
        self._map_device(0, RAM.start)
        self._map_device(TEXT.start, len(TEXT))
        self._mapped: tuple[bool, int] | None = None
        """While the planes are mapped, this holds whether the GRCG was on, and the bank's start."""
        hook = self._uc.hook_add
        hook(unicorn.UC_HOOK_INSN, self._guarded(self._in), aux1=x86_const.UC_X86_INS_IN)
        hook(unicorn.UC_HOOK_INSN, self._guarded(self._out), aux1=x86_const.UC_X86_INS_OUT)
        hook(unicorn.UC_HOOK_INTR, self._guarded(self._interrupt))
        hook(unicorn.UC_HOOK_MEM_INVALID, self._guarded(self._missing))
        self._at_power_on = self._uc.context_save()
        self._context = lru_cache(self._new_context)
        self._slice = _FIRST_SLICE
        self._raised: Exception | None = None
        self._new_code_at: int | None = None
        self._has_returned = self._was_cut = False
        self._real_seconds = 0.0

    def __getitem__(self, register: str) -> int:
        value: int = self._uc.reg_read(getattr(x86_const, f"UC_X86_REG_{register}"))
        return value

    def __setitem__(self, register: str, value: int) -> None:
        self._uc.reg_write(getattr(x86_const, f"UC_X86_REG_{register}"), value)

    def store(self, address: int, data: bytes) -> None:
        if not RAM.start <= address <= RAM.stop - len(data):
            raise illegal("address {:05X}h is not in plain memory", address)
        self._uc.mem_write(address, data)

    def enter(self, segment: int, offset: int, **registers: int) -> None:
        """Starts a routine as an interrupt would, so that its IRET comes back."""
        top = self._stack * 16 + _STACK_BYTES
        self._memory.ram[top - len(_WAY_HOME) : top] = _WAY_HOME
        self._uc.context_restore(self._context(CS=segment, IP=offset, **registers))
        self._has_returned, self._slice, self._real_seconds = False, _FIRST_SLICE, 0.0

    @property
    def progress(self) -> tuple[dict[str, int], int]:
        """These are the registers of an interrupted routine, and the length of its next slice."""
        return {name: self[name] for name in REGISTERS}, self._slice

    @progress.setter
    def progress(self, progress: tuple[dict[str, int], int]) -> None:
        self._uc.context_restore(self._at_power_on)
        for name, value in progress[0].items():
            self[name] = value
        self._has_returned, self._real_seconds = False, 0.0
        self._slice = min(max(progress[1], _FIRST_SLICE), _LONGEST_SLICE)

    def run(self, between_slices: Callable[[], None]) -> None:
        """Runs until the routine returns. After an Interruption, call it again to go on."""
        pc = self._pc
        held, pc.traps.held, pc.in_machine_code = pc.traps.held, True, True
        try:
            with self._memory.variables.lent():
                self._code.refresh()
                while not self._run_slice():
                    between_slices()
        finally:
            pc.traps.held, pc.in_machine_code = held, False
            self._unmap_planes()
            # The routine may have changed its own code, and BASIC may change it back.
            self._code.refresh()

    def _new_context(self, **registers: int) -> Any:
        """Restoring a context is much quicker than setting its registers one by one."""
        self._uc.context_restore(self._at_power_on)
        registers |= {"SS": self._stack, "SP": _STACK_BYTES - len(_WAY_HOME), "FLAGS": self._flags}
        for register, value in registers.items():
            self[register] = value
        return self._uc.context_save()

    def _can_be_interrupted(self) -> bool:
        return self._pc.interrupts.is_due and bool(self["FLAGS"] & _INTERRUPTS_ON)

    def _enter_handler(self) -> None:
        self["SP"] = (self["SP"] - 6) & 0xFFFF
        frame = struct.pack("<3H", self["IP"], self["CS"], self["FLAGS"])
        self.store(self["SS"] * 16 + self["SP"], frame)
        self["FLAGS"] &= ~_INTERRUPTS_ON
        self["CS"], self["IP"] = self._pc.interrupts.acknowledge()
        self._slice = _FIRST_SLICE  # A long one could outlast the next frame.

    def _run_slice(self) -> bool:
        if self._mapped != self._wanted_mapping:
            self._unmap_planes()
        if self._can_be_interrupted():
            self._enter_handler()
        segment, offset = self["CS"], self["IP"]
        if (start := segment * 16 + offset) in RAM and self._memory.ram.startswith(_ZEROS, start):
            raise illegal("there is no routine at {:04X}:{:04X}, only zeros", segment, offset)
        self._was_cut, began = False, time.process_time()
        try:
            self._uc.emu_start(start, _NOWHERE, count=self._slice)
        except unicorn.UcError:
            if self._new_code_at is not None:
                self._code.add(self._new_code_at)
                self._new_code_at, self._was_cut = None, True
            elif not (self._raised or self._has_returned):
                code = self._memory.ram[(at := self["CS"] * 16 + self["IP"]) : at + 4]
                self._fail(illegal("the bytes {} are no instruction", code.hex(" ").upper()))
        self._charge(time.process_time() - began)
        if self._mapped and not self._mapped[0]:
            self._planes.store()
        raised, self._raised = self._raised, None
        if isinstance(raised, bios.NeedsKey):
            self["IP"] = (self["IP"] - 2) & 0xFFFF
            self._await_key()
        elif raised:
            raise raised
        return self._has_returned

    def _await_key(self) -> None:
        keyboard = self._pc.keyboard
        self._pc.await_key(
            count=len(keyboard.buffer) + 1,
            unless=lambda: keyboard.bios_key() is not None or self._can_be_interrupted(),
        )

    def _charge(self, real_seconds: float) -> None:
        pc, ended_early = self._pc, self._was_cut or self._has_returned
        count = self._slice // 2 if ended_early else self._slice
        pc.clock.work.cell_contents += count * pc.pace.rate / _INSTRUCTIONS_A_SECOND
        self._real_seconds += real_seconds
        overtime = real_seconds if self._real_seconds > _COUNTED_FOR else 0
        pc.clock.idle(max(count / _UNWATCHED_A_SECOND, overtime), lambda seconds: None)
        following = count // 2 if overtime > _LONGEST_SLICE_SECONDS else count * 3 // 2
        self._slice = max(_FIRST_SLICE, 0 if ended_early else min(following, _LONGEST_SLICE))

    def _guarded(self, hook: Callable[..., int | None]) -> Callable[..., int]:
        """Wraps a hook, so that its exception ends the slice and is raised outside unicorn."""

        def guarded(_uc: object, *arguments: int) -> int:
            try:
                return 0 if self._raised else hook(*arguments[:-1]) or 0
            except Exception as error:
                self._fail(error)
                self._cut()
                return 0

        return guarded

    def _fail(self, error: Exception) -> None:
        if isinstance(error, BasicError):
            error.add("the machine code is near {:04X}:{:04X}", self["CS"], self["IP"])
        self._raised = error

    def _cut(self) -> None:
        self._was_cut = True
        self._uc.emu_stop()

    def _after_device(self) -> None:
        remaps = self._mapped not in (None, self._wanted_mapping)
        if remaps or self._pc.clock.owed() > _LONGEST_DEBT:
            self._cut()

    def _in(self, port: int, size: int) -> int:
        data = bytes(ports.read_port(self._pc, port + index) for index in range(size))
        self._after_device()
        return int.from_bytes(data, "little")

    def _out(self, port: int, size: int, value: int) -> None:
        for index in range(size):
            ports.write_port(self._pc, port + index, value >> 8 * index & 255)
        self._after_device()

    def _interrupt(self, number: int) -> None:
        if number != bios.INTERRUPT:
            raise unavailable("interrupt {:02X}h", number)
        bios.serve(self._pc, self)
        self._after_device()

    def _missing(self, access: int, address: int, size: int, value: int) -> bool:
        """Handles an access to unmapped memory. The planes are only mapped on their first use."""
        is_fetch = access in (unicorn.UC_MEM_FETCH_UNMAPPED, unicorn.UC_MEM_FETCH_PROT)
        if is_fetch and address == _HOME_SEGMENT * 16 + _HOME_OFFSET:
            self._has_returned = True
            return False
        if is_fetch and address in RAM:
            self._new_code_at = address
            return False
        if is_fetch or self._mapped or not any(0 <= address - at < PLANE_BYTES for at in PLANES):
            in_rom = PLANES[3] + PLANE_BYTES <= address < 1 << 20
            area = Message("the ROM") if in_rom else Message("memory")
            place = Message("{} at {:05X}h", area, address)
            raise unavailable("code in {}", place) if is_fetch else unavailable(place)
        self._map_planes()
        return True

    @property
    def _wanted_mapping(self) -> tuple[bool, int]:
        return bool(self._memory.charger.on), self._pc.graphics.plane_start(0)

    def _map_planes(self) -> None:
        self._mapped = charged, _ = self._wanted_mapping
        if not charged:
            self._planes.load()
        for start, bits in zip(PLANES, self._planes.bits, strict=True):
            if charged:
                self._map_device(start, PLANE_BYTES)
            else:
                self._uc.mem_map_ptr(start, PLANE_BYTES, _DATA_ACCESS, bits.ctypes.data)

    def _unmap_planes(self) -> None:
        for start in PLANES if self._mapped else ():
            self._uc.mem_unmap(start, PLANE_BYTES)
        self._mapped = None

    def _map_device(self, start: int, size: int) -> None:
        memory = self._memory

        def read(offset: int, count: int) -> int:
            return int.from_bytes(memory.read(start + offset, count), "little")

        def write(offset: int, count: int, value: int) -> None:
            memory.write(start + offset, (value % 256**count).to_bytes(count, "little"))

        self._uc.mmio_map(start, size, self._guarded(read), None, self._guarded(write), None)
