"""All the code for one program under one set of settings."""

from collections import Counter

from n88py.compiler.builder import Context
from n88py.compiler.lowering import Lowering
from n88py.compiler.python.region import Region, RegionWriter, compile_region
from n88py.compiler.steps import Safepoint
from n88py.compiler.templates import Instance, Templates
from n88py.runtime import code_address
from n88py.runtime.code_address import CodeAddress
from n88py.runtime.errors import Interruption

_COLD_REGION = 16
"""Statements. Most code runs once or never, so little is compiled ahead."""
_WARM_REGION = 200
_COLD_VISITS = 20


class Recompile(Interruption):
    """Makes the running code let go, so that better code can take over."""


class _StatementStarts:
    def __contains__(self, address: object) -> bool:
        return isinstance(address, int) and not code_address.step_of(address)


class Unit:
    long_after = 500
    """Steps."""

    def __init__(self, context: Context, safepoint: Safepoint) -> None:
        self.steps = Lowering(context)
        self.safepoint = safepoint
        self.code: dict[CodeAddress, Region] = {}
        """What runs at each entry point."""
        self.native: dict[CodeAddress, Region] = {}
        self.examined: set[CodeAddress] = set()
        """Addresses that native code has covered, or cannot usefully cover."""
        self.attempts: Counter[CodeAddress] = Counter()
        """How often each address has been compiled to native code."""
        self.proven: set[CodeAddress] = set()
        """Addresses that have run long enough to be worth optimising."""
        self.kernels: object = None
        """The native back end keeps its library here."""
        self.warm = False
        self._python: dict[CodeAddress, Region] = {}
        self._templates = None if context.state.settings.traced else Templates(context, safepoint)
        self._cold: dict[CodeAddress, tuple[Region, int]] = {}

    def cold_at(self, address: CodeAddress) -> Region | None:
        """One statement's code for its first few visits, once the program has proved long."""
        if not self._templates or len(self.steps) < self.long_after:
            return None
        if code_address.step_of(address) or code_address.line_of(address) > code_address.LAST_LINE:
            return None
        region, visits = self._cold.pop(address, (None, 0))
        if visits == _COLD_VISITS:
            return None
        if address not in self.steps:
            region = region or self._templates.instance(address) or self._alone(address)
        elif not region or isinstance(region, Instance):  # A template's steps may be others.
            return None
        self._cold[address] = region, visits + 1
        return region

    def _alone(self, address: CodeAddress) -> Region:
        steps = self.steps.statement(address)
        self.steps.update(steps)
        return RegionWriter(steps, list(steps), (), self.safepoint).build()

    def python_at(self, address: CodeAddress) -> Region:
        if address not in self._python:
            size, foreign = (_WARM_REGION, self.native) if self.warm else (_COLD_REGION, self.code)
            self._python[address] = compile_region(
                self.steps, address, size, foreign, self.safepoint
            )
        return self._python[address]

    def rest_of_statement(self, address: CodeAddress) -> Region:
        return compile_region(self.steps, address, 1, _StatementStarts(), self.safepoint)

    def warm_up(self) -> None:
        self.warm = True
        self.relink()

    def relink(self) -> None:
        """Python code is compiled afresh, because it must return where native code starts."""
        self._python.clear()
        self.code.clear()
        self.code.update(self.native)

    def forget_direct_line(self) -> None:
        stale = self.steps.forget_direct_line()
        if not self.examined.isdisjoint(stale):
            self.examined.clear()
            self.attempts.clear()
            self.proven.clear()
            self.native.clear()
            self.relink()
        for address in stale:
            self.code.pop(address, None)
            self._python.pop(address, None)
