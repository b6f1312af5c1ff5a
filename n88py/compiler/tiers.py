"""A policy says when code moves up a tier, and a budget says whether that can pay."""

from dataclasses import dataclass, field
from pathlib import Path

from n88py import folders
from n88py.runtime.stack import Stack
from n88py.runtime.variables import Variables

_SHARE = 0.2
"""Compiling to native code may add this much to the time that Python code alone would take."""
_SHARE_OF_A_KNOWN_TIME = 0.6
"""Where the time that is left is known, compiling need only cost less than it will save."""
_START_UP_SECONDS = 0.14
_MOST_FORECAST_SECONDS = 5.0
"""A loop may be left early, so a longer forecast is not trusted."""
_MOST_SAVINGS = 10.0
_GREATEST_LOSS = 0.001


@dataclass
class Policy:
    """Tests change these, to reach each tier at once and whatever the machine's speed."""

    templates_after: float = 500
    """A program uses templates once this many of its steps have been translated."""
    warm_after: float = 0.03
    """Python code is compiled in large regions once it has been busy for this many seconds."""
    native_after: float | None = 0.01
    """A loop may become native code after this many busy seconds. With None, it never does."""
    grant: float = _SHARE * _START_UP_SECONDS
    """The budget starts with this many seconds."""
    steps_per_function: int = 1500
    """A larger native region is compiled in parts, which limits the memory that LLVM takes."""
    optimise_at_once: int = 1500
    """A native region of up to this many instructions is optimised from the start."""
    work_per_instruction: int = 8000
    """A larger one is optimised once it has done this much work for each of its instructions."""
    review_after: int = 1000
    """A native region must show that it is of use each time it has been entered this often."""
    cache: Path | None = field(default_factory=lambda: folders.cache() / "native")
    """Machine code is kept in this folder."""
    is_strict: bool = False
    """If this is set, a fault in the compiler or in a kernel is raised instead of worked round."""


class Budget:
    """The budget holds the seconds that may be spent on compiling to native code.

    It gains a share of the time that Python code has run or is sure to run, and all the time that
    native code has saved.
    """

    def __init__(self) -> None:
        self.wanted = 0.0
        """The hot loop that was last looked at must wait until this much is available."""
        self._balance = self._busy = self._work = self._forecast = 0.0
        self._loops: dict[object, tuple[float, float, float]] = {}
        """Each open FOR loop has its passes left, its passes when first seen, and that moment."""

    def available(self, policy: Policy) -> float:
        return policy.grant + self._balance + self._forecast

    def ran_in_python(self, work: float, seconds: float) -> None:
        self._work += work
        self._busy += seconds
        self._gain(_SHARE * seconds)

    def ran_natively(self, work: float, seconds: float) -> None:
        """A great loss is not counted, since that time was a wait for a key."""
        self._gain(max(work * self._busy / max(self._work, 1) - seconds, -_GREATEST_LOSS))

    def _gain(self, seconds: float) -> None:
        self._balance = min(self._balance + seconds, _MOST_SAVINGS)

    def spent(self, seconds: float) -> None:
        """Charges double, so that compiling in vain again and again stays well inside the share."""
        self._balance -= 2 * seconds

    def forecast(self, stack: Stack, variables: Variables, left_over_elapsed: float = 0) -> None:
        """Works out the time that is left from the outermost FOR loop that has made progress.

        If the run has a known end, `left_over_elapsed` is its time left over its time so far.
        """
        known, self._loops = self._loops, {}
        repeats, seconds = 1.0, 0.0
        for loop, left in stack.passes_left(variables):
            last, first, since = known.get(loop, (-1.0, 0.0, 0.0))
            if left > last or seconds:  # The loop has started again, or may have.
                first, since = left, self._busy
            self._loops[loop] = left, first, since
            if first > left:
                seconds = repeats * left * (self._busy - since) / (first - left + 1)
            repeats *= left + 1
        self._forecast = max(
            _SHARE * min(seconds, _MOST_FORECAST_SECONDS),
            _SHARE_OF_A_KNOWN_TIME * min(left_over_elapsed * self._busy, _MOST_FORECAST_SECONDS),
        )
