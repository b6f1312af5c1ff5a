"""A unit holds all the code for one program under one set of settings."""

import time
from collections.abc import Collection, Container
from typing import NamedTuple

from n88py.compiler.builder import Context
from n88py.compiler.lowering import Lowering
from n88py.compiler.python.region import Region, RegionWriter, gather
from n88py.compiler.steps import Safepoint
from n88py.compiler.templates import Instance, Templates
from n88py.compiler.tiers import Budget
from n88py.runtime import code_address
from n88py.runtime.code_address import CodeAddress
from n88py.runtime.errors import Interruption

_COLD_REGION = 16
"""Most code runs once or never, so at first only this many statements are compiled ahead."""
_WARM_REGION = 200
_COLD_VISITS = 20

_Key = tuple[CodeAddress, bool]
"""This is an entry point, and whether the code there is a bridge."""


class Recompile(Interruption):
    """This makes the running code return to the engine, so that better code can take over."""


class _StatementStarts:
    def __contains__(self, address: object) -> bool:
        return isinstance(address, int) and not code_address.step_of(address)


class _PythonCode(NamedTuple):
    region: Region
    loop_heads: set[CodeAddress]
    seconds: float
    """The region took this long to compile."""


class Unit:
    def __init__(self, context: Context, safepoint: Safepoint) -> None:
        self.steps = Lowering(context)
        self.safepoint = safepoint
        self.budget = Budget()
        self.code: dict[CodeAddress, Region] = {}
        """The engine runs this code at each entry point."""
        self.native: dict[CodeAddress, Region] = {}
        self.examined: set[CodeAddress] = set()
        """Native code has covered these addresses, or cannot usefully cover them."""
        self.attempts: dict[CodeAddress, tuple[int, ...]] = {}
        """Each address has the sizes of the native regions that have covered it."""
        self.compiler: object = None
        """The native back end keeps its own state here."""
        self.compiler_is_waiting = False
        """If this is set, the next safepoint returns to the engine."""
        self.is_warm = False
        self._python: dict[_Key, _PythonCode] = {}
        self._templates, self._traces = Templates(context, safepoint), context.state.settings.traces
        self._cold: dict[CodeAddress, tuple[Region, int]] = {}

    def cold_at(self, address: CodeAddress) -> Region | None:
        """Returns code for one statement alone, for its first few visits."""
        if code_address.step_of(address) or self._traces(address):
            return None
        if code_address.line_of(address) > code_address.LAST_LINE:
            return None
        region, visits = self._cold.pop(address, (None, 0))
        if visits == _COLD_VISITS:
            return None
        if address not in self.steps:
            region = region or self._templates.instance(address) or self._alone(address)
        elif not region or isinstance(region, Instance):  # A template numbers its steps otherwise.
            return None
        self._cold[address] = region, visits + 1
        return region

    def _alone(self, address: CodeAddress) -> Region:
        steps = self.steps.statement(address)
        self.steps.update(steps)
        return RegionWriter(steps, list(steps), (), self.safepoint).build()

    @property
    def _region_size(self) -> int:
        return _WARM_REGION if self.is_warm else _COLD_REGION

    def python_at(self, address: CodeAddress) -> Region:
        if (address, False) not in self._python:
            foreign = self.native if self.is_warm else self.code
            self._python[address, False] = self._compile(address, self._region_size, foreign)
        return self._python[address, False].region

    def bridge_from(self, address: CodeAddress) -> Region:
        """Returns Python code that only leads on to the nearest code that there is.

        Without native code this address would be no entry point, so the budget pays for it.
        """
        if (address, True) not in self._python:
            code = self._compile(address, self._region_size, self.code)
            self._python[address, True] = code
            self.budget.spent(code.seconds)
        return self._python[address, True].region

    def rest_of_statement(self, address: CodeAddress) -> Region:
        return self._compile(address, 1, _StatementStarts()).region

    def _compile(self, entry: CodeAddress, size: int, foreign: Container[int]) -> _PythonCode:
        order = gather(self.steps, entry, size, foreign)
        started = time.perf_counter()
        writer = RegionWriter(self.steps, order, foreign, self.safepoint)
        return _PythonCode(writer.build(), writer.loop_heads, time.perf_counter() - started)

    def warm_up(self) -> None:
        self.is_warm = True
        self._python.clear()
        self.code.clear()
        self.code.update(self.native)

    def cost_of_entering(self, entries: Collection[CodeAddress]) -> float:
        """Returns the seconds that it takes to compile again what `enter_natively` would drop."""
        return sum(code.seconds for code in self._looping_at(entries).values())

    def enter_natively(self, entries: dict[CodeAddress, Region]) -> None:
        """Drops the Python code that loops at these entries, since it would never return there."""
        for key, dropped in self._looping_at(entries).items():
            del self._python[key]
            self.budget.spent(dropped.seconds)
            if self.code.get(key[0]) is dropped.region:
                del self.code[key[0]]
        self.native.update(entries)
        self.code.update(entries)

    def _looping_at(self, entries: Collection[CodeAddress]) -> dict[_Key, _PythonCode]:
        heads, everything = set(entries), self._python.copy()  # A job may ask from its thread.
        return {key: code for key, code in everything.items() if code.loop_heads & heads}

    def leave_to_python(self, entries: Collection[CodeAddress]) -> None:
        for address in entries:
            del self.native[address], self.code[address]

    def forget_direct_line(self) -> None:
        stale = self.steps.forget_direct_line()
        if not self.examined.isdisjoint(stale):
            self.examined.clear()
            self.attempts.clear()
            self.native.clear()
            self._python.clear()
            self.code.clear()
        for address in stale:
            self.code.pop(address, None)
            for is_bridge in (False, True):
                self._python.pop((address, is_bridge), None)
