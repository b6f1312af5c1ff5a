"""Works out the findings and the outline of the whole program, a few milliseconds at a time."""

import time
from collections.abc import Iterator

from n88py.frontends.code_view import reading
from n88py.frontends.code_view.source import Source
from n88py.interpreter.checking import Finding, check_gradually
from n88py.interpreter.debugger.status import Phase
from n88py.machine import Machine
from n88py.messages import about
from n88py.runtime.errors import Error

_SLICE, _SLICE_BESIDE_A_RUN, _EVERY = 0.01, 0.002, 0.016
_MOST_LINES = 2000
"""Checking a longer program would hold up the keys at times, so that waits to be asked for."""


class Study:
    def __init__(self, machine: Machine, source: Source) -> None:
        self._debugger, self._source = machine.debugger, source
        self.outline: list[int] = []
        self._findings: dict[str, list[Finding]] = {}
        """The findings go by their row's text, so they stay true while other rows are changed."""
        self._studied: tuple[int, bool] | None = None
        self._steps: Iterator[None] | None = None
        self._rests_until = 0.0

    @property
    def is_done(self) -> bool:
        return not self._steps and bool(
            self._studied and self._studied[0] == self._debugger.version
        )

    @property
    def findings(self) -> list[Finding]:
        rows, by_row = self._source.rows, self._findings.items()
        return [found for row, here in by_row for found in here if rows.get(found.line) == row]

    def findings_in(self, text: str) -> list[Finding]:
        """Returns what is marked in a row. In a very long program, that may be just its syntax."""
        rows, row = self._source.rows, reading.read(text, self._source.graphic)
        if text in self._findings or len(rows) <= _MOST_LINES or rows.get(row.number or 0) != text:
            return self._findings.get(text, [])
        return [
            Finding(row.number or 0, row.column_of(offset) + 1, about(Error.SYNTAX.message, detail))
            for detail, offset, _ in row.faults
        ]

    def advance(self, is_asked_for: bool) -> None:
        wanted = self._debugger.version, is_asked_for or len(self._source.rows) <= _MOST_LINES
        if self._studied != wanted:
            self._studied, self._steps = wanted, self._study(checks=wanted[1])
        now, is_running = time.perf_counter(), self._debugger.status.phase is Phase.RUNNING
        if now < self._rests_until:
            return
        deadline = now + (_SLICE_BESIDE_A_RUN if is_running else _SLICE)
        self._rests_until = now + _EVERY
        for _ in self._steps or ():
            if time.perf_counter() > deadline:
                return
        self._steps = None

    def _study(self, checks: bool) -> Iterator[None]:
        rows, listing = dict(self._source.rows), self._debugger.listing()
        self.outline = yield from reading.outline(listing.lines)
        findings = (yield from check_gradually(listing)) if checks else []
        self._findings = {}
        for finding in findings:
            if finding.line in rows:
                self._findings.setdefault(rows[finding.line], []).append(finding)
