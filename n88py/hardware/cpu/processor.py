"""Runs a routine a slice at a time. It reaches the machine's memory and ports, and nothing else."""

import ctypes
import struct
from collections.abc import Callable
from typing import Any

import unicorn
from unicorn import x86_const

from n88py.hardware import ports
from n88py.hardware.computer import Computer
from n88py.hardware.cpu import bios
from n88py.hardware.cpu.planes import Planes
from n88py.hardware.graphics.registers import PLANE_BYTES
from n88py.hardware.memory import DATA_SEGMENT, PLANES, RAM, TEXT
from n88py.runtime.errors import BasicError, illegal, unavailable

_INSTRUCTIONS_A_SECOND = 1_000_000
_UNWATCHED_A_SECOND = 10_000_000
"""Flat out, when machine time is only counted."""
_FIRST_SLICE, _LONGEST_SLICE = 32, 20_000
"""Instructions. Of a slice that ends early unicorn gives no count, so they grow by steps."""
_LONGEST_DEBT = 0.004
_STACK_SEGMENT, _STACK_BYTES = DATA_SEGMENT - 0x100, 0x1000
_HOME_SEGMENT, _HOME_OFFSET = 0xE800, 0x7A5C
"""Where a routine returns to: a place in the ROM that has no other use."""
_FLAGS = 0x0202
_NOWHERE = 1 << 40
_TRANSLATED_BYTES = 16 << 20


class Processor:
    def __init__(self, pc: Computer) -> None:
        self._pc, self._memory, self._planes = pc, pc.memory, Planes(pc.graphics)
        self._uc: Any = unicorn.Uc(unicorn.UC_ARCH_X86, unicorn.UC_MODE_16)
        self._uc.ctl_set_tcg_buffer_size(_TRANSLATED_BYTES)
        self._ram = (ctypes.c_char * RAM.stop).from_buffer(pc.memory.ram)
        address = ctypes.addressof(self._ram) + RAM.start
        self._uc.mem_map_ptr(RAM.start, len(RAM), unicorn.UC_PROT_ALL, address)
        self._map_device(0, RAM.start)
        self._map_device(TEXT.start, len(TEXT))
        self._mapped: tuple[bool, int] | None = None
        """How the planes are, if a routine has reached them: through the GRCG, and of which
        bank."""
        hook = self._uc.hook_add
        hook(unicorn.UC_HOOK_INSN, self._guarded(self._in), aux1=x86_const.UC_X86_INS_IN)
        hook(unicorn.UC_HOOK_INSN, self._guarded(self._out), aux1=x86_const.UC_X86_INS_OUT)
        hook(unicorn.UC_HOOK_INTR, self._guarded(self._interrupt))
        hook(unicorn.UC_HOOK_MEM_INVALID, self._guarded(self._missing))
        self._at_power_on = self._uc.context_save()
        self._slice = _FIRST_SLICE
        self._raised: Exception | None = None
        self._has_returned = self._was_cut = False

    def __getitem__(self, register: str) -> int:
        value: int = self._uc.reg_read(getattr(x86_const, f"UC_X86_REG_{register}"))
        return value

    def __setitem__(self, register: str, value: int) -> None:
        self._uc.reg_write(getattr(x86_const, f"UC_X86_REG_{register}"), value)

    def store(self, address: int, data: bytes) -> None:
        if not RAM.start <= address <= RAM.stop - len(data):
            raise illegal(f"address {address:05X}h is not in plain memory")
        self._uc.mem_write(address, data)

    def enter(self, segment: int, offset: int, **registers: int) -> None:
        """As if by an interrupt, so that IRET comes back."""
        if (start := segment * 16 + offset) in RAM and not any(self._memory.read(start, 8)):
            raise illegal(f"there is no routine at {segment:04X}:{offset:04X}, only zeros")
        self._uc.context_restore(self._at_power_on)
        frame = struct.pack("<3H", _HOME_OFFSET, _HOME_SEGMENT, _FLAGS)
        top = _STACK_BYTES - len(frame)
        self.store(_STACK_SEGMENT * 16 + top, frame)
        registers |= {"SS": _STACK_SEGMENT, "SP": top, "CS": segment, "IP": offset, "FLAGS": _FLAGS}
        for register, value in registers.items():
            self[register] = value
        self._has_returned, self._slice = False, _FIRST_SLICE

    def run(self) -> None:
        """Until the routine returns. After an Interruption it may be called again to go on."""
        pc = self._pc
        held, pc.traps.held = pc.traps.held, True
        self._uc.ctl_remove_cache(RAM.start, RAM.stop)  # BASIC may have changed the code.
        try:
            with self._memory.variables.lent(self._memory.ram):
                while not self._run_slice():
                    pc.safepoint()
        finally:
            pc.traps.held = held
            self._unmap_planes()

    def _run_slice(self) -> bool:
        if self._mapped != self._wanted_mapping:
            self._unmap_planes()
        self._was_cut = False
        try:
            self._uc.emu_start(self["CS"] * 16 + self["IP"], _NOWHERE, count=self._slice)
        except unicorn.UcError:
            if not (self._raised or self._has_returned):
                code = self._memory.ram[(at := self["CS"] * 16 + self["IP"]) : at + 4]
                self._fail(illegal(f"the bytes {code.hex(' ').upper()} are no instruction"))
        self._charge()
        if self._mapped and not self._mapped[0]:
            self._planes.store()
        raised, self._raised = self._raised, None
        if isinstance(raised, bios.NeedsKey):
            self["IP"] = (self["IP"] - 2) & 0xFFFF
            self._pc.await_key()
        elif raised:
            raise raised
        return self._has_returned

    def _charge(self) -> None:
        pc, ended_early = self._pc, self._was_cut or self._has_returned
        count = self._slice // 2 if ended_early else self._slice
        pc.clock.work.cell_contents += count * pc.pace.rate / _INSTRUCTIONS_A_SECOND
        pc.clock.idle(count / _UNWATCHED_A_SECOND, lambda seconds: None)
        self._slice = _FIRST_SLICE if ended_early else min(self._slice * 3 // 2, _LONGEST_SLICE)

    def _guarded(self, hook: Callable[..., int | None]) -> Callable[..., int]:
        """What a hook raises ends the slice, and is raised outside unicorn."""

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
            error.detail += f" (machine code near {self['CS']:04X}:{self['IP']:04X})"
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
            raise unavailable(f"interrupt {number:02X}h")
        bios.serve(self._pc, self)
        self._after_device()

    def _missing(self, access: int, address: int, size: int, value: int) -> bool:
        """The planes are mapped when a routine first reaches them. Most never do."""
        is_fetch = access in (unicorn.UC_MEM_FETCH_UNMAPPED, unicorn.UC_MEM_FETCH_PROT)
        if is_fetch and address == _HOME_SEGMENT * 16 + _HOME_OFFSET:
            self._has_returned = True
            return False
        if is_fetch or self._mapped or not any(0 <= address - at < PLANE_BYTES for at in PLANES):
            place = "the ROM" if PLANES[3] + PLANE_BYTES <= address < 1 << 20 else "memory"
            raise unavailable(f"{'code in ' * is_fetch}{place} at {address:05X}h")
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
                access = unicorn.UC_PROT_READ | unicorn.UC_PROT_WRITE
                self._uc.mem_map_ptr(start, PLANE_BYTES, access, bits.ctypes.data)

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
