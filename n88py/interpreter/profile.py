"""Measures where a program's time goes, both here and on the original machine."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from statistics import median

from n88py import charset, keywords
from n88py.charset import printable
from n88py.compiler.declarations import Effect
from n88py.interpreter.parts import Parts
from n88py.messages import Message, translate
from n88py.runtime.code_address import CodeAddress, line_of

_ROWS, _PERIOD_ROWS, _COLUMNS = 15, 8, 50
_MACHINES = {"pc98": "PC-98", "pc88": "PC-8801"}
_IDLE_WORK = 10
"""A loop that does no more work than this between two waits is only waiting for a key."""


class _Frames:
    """The passes of a loop, measured from one arrival at a place where frames end to the next."""

    def __init__(self) -> None:
        self.works: list[float] = []
        self.seconds: list[float] = []
        self.at_first: Counter[int] = Counter()
        self.at_last: Counter[int] = Counter()
        """These two hold the work that each line had done before and after all the frames."""
        self._began: tuple[float, float] | None = None

    def end(self, work: float, now: float, by_line: Counter[int]) -> None:
        began, self._began = self._began, (work, now)
        if began is None:
            self.at_first = by_line.copy()
        elif work - began[0] > _IDLE_WORK:
            self.works.append(work - began[0])
            self.seconds.append(now - began[1])
            self.at_last = by_line.copy()


class Profile:
    """Making a profile starts the measuring, and `report` ends it."""

    def __init__(self, parts: Parts) -> None:
        self._pc, self._program = parts.pc, parts.program
        self._seconds: defaultdict[int, float] = defaultdict(float)
        self._statements: Counter[int] = Counter()
        self._work_by_line: Counter[int] = Counter()
        self._frames: defaultdict[tuple[str, int | None], _Frames] = defaultdict(_Frames)
        self._current: CodeAddress | None = None
        self._since = 0.0
        self._work_at_start = self._work_before = self._work
        self._run_length = 0
        self._frame_has_ended = False
        self._is_jump = cache(self._jumps)
        parts.state.tracer.profile = self._enter
        self._pc.pace.on_frame = self._note_frame

    def report(self) -> str:
        self._enter(None)
        return "\n".join([*self._times_here(), "", *self._times_on_the_original()])

    def _note_frame(self) -> None:
        self._frame_has_ended = True

    def _enter(self, address: CodeAddress | None) -> None:
        work = self._work
        if self._current is not None:
            line = line_of(self._current)
            self._seconds[line] += time.perf_counter() - self._since
            self._statements[line] += 1
            self._work_by_line[line] += 1 + self._extra_work(self._current, work)
        if self._frame_has_ended:
            self._frame_has_ended = False
            # A frame ends within a statement that polls, but before one that erases.
            for place in ("within", self._current), ("before", address):
                self._frames[place].end(work, self._pc.clock.now(), self._work_by_line)
        self._current, self._work_before, self._since = address, work, time.perf_counter()

    def _extra_work(self, statement: CodeAddress, work: float) -> int:
        """A jump counts all the statements that led to it, but each of those has been charged."""
        extra = round(work - self._work_before)
        self._run_length += 1
        if self._is_jump(statement):
            extra, self._run_length = max(0, extra - self._run_length), 0
        return extra

    def _jumps(self, statement: CodeAddress) -> bool:
        return Effect.JUMPS in keywords.find(self._program.statement(statement).name).effects

    @property
    def _work(self) -> float:
        return float(self._pc.clock.work.cell_contents)

    def _times_here(self) -> Iterator[str]:
        yield translate(" time  seconds   statements  line")
        for line, share, source in self._slowest(self._seconds, _ROWS):
            yield f"{share:5.0%} {self._seconds[line]:8.3f} {self._statements[line]:12,}  {source}"

    def _times_on_the_original(self) -> Iterator[str]:
        machine, rate = _MACHINES[self._pc.model.name], self._pc.pace.rate
        if frames := self._main_loop():
            seconds, by_line = median(frames.works) / rate, frames.at_last - frames.at_first
            here = 1 / max(median(frames.seconds), 1e-6)
            yield translate(
                "On a real {}, the work of one frame would take {}.", machine, _duration(seconds)
            )
            there = min(here, 1 / seconds)
            yield translate(
                "That gives {:.3g} frames a second there, and {:.3g} here.", there, here
            )
        else:
            seconds, by_line = (self._work - self._work_at_start) / rate, self._work_by_line
            yield translate(
                "On a real {}, the work of this run would take {}.", machine, _duration(seconds)
            )
        yield translate(" time  seconds  line")
        for _, share, source in self._slowest(by_line, _PERIOD_ROWS):
            yield f"{share:5.0%} {share * seconds:8.3f}  {source}"

    def _main_loop(self) -> _Frames | None:
        """Of the places whose frames hold much of the work, this is the one reached most often."""
        most = max((sum(frames.works) for frames in self._frames.values()), default=0)
        loops = [each for each in self._frames.values() if sum(each.works) > most / 2]
        return max(loops, key=lambda frames: len(frames.works), default=None)

    def _slowest(self, times: Mapping[int, float], count: int) -> Iterator[tuple[int, float, str]]:
        """Yields the number, the share of the time and the text of each of the slowest lines."""
        program, total = self._program, sum(times.values()) or 1.0
        lines = sorted(times.keys() & program.lines.keys(), key=lambda line: (-times[line], line))
        for line in lines[:count]:
            source = charset.decode(program.listed(line), self._pc.text.graphic)
            yield line, times[line] / total, printable(source)[:_COLUMNS]


def _duration(seconds: float) -> Message:
    if seconds >= 2 * 3600:
        return Message("about {:,.0f} hours", seconds / 3600)
    if seconds >= 2 * 60:
        return Message("about {:,.0f} minutes", seconds / 60)
    return Message("about {} seconds", f"{seconds:.3f}" if seconds < 10 else round(seconds))
