"""A clue is a piece of evidence for a slip. Only enough evidence makes a note."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby
from typing import Generic, NamedTuple, TypeVar

from n88py.messages import Message

CONCLUSIVE = 10
"""A clue of this weight is a note by itself. A lighter one needs other evidence."""
MISSING_LINE, MISSING_ITEM, EXTRA_ITEM = -2, -1, 1
_Value = TypeVar("_Value", bound=Hashable)


class Clue(NamedTuple):
    line: int
    offset: int
    message: Message
    weight: float = CONCLUSIVE
    surplus: int = 0
    """This says how the slip would change the number of DATA items, if it would."""


class Outlier(NamedTuple, Generic[_Value]):
    """One value that interrupts, starts or ends a run of equal values."""

    at: int
    usual: _Value
    run: range
    """These are the places of the run, together with the odd one's."""
    support: float
    """This is the length of the run, or less if the pattern often breaks or soon changes."""

    @property
    def is_inside(self) -> bool:
        return self.run[0] < self.at < self.run[-1]


def outliers(values: Sequence[_Value]) -> Iterator[Outlier[_Value]]:
    runs = [(value, len(list(run))) for value, run in groupby(values)]
    at = 0
    for index, (_, size) in enumerate(runs):
        sides = [runs[side] if 0 <= side < len(runs) else None for side in (index - 1, index + 1)]
        if size == 1 and any(sides):
            usual, _ = max(filter(None, sides), key=lambda run: run[1])
            before, after = (side[1] if side and side[0] == usual else 0 for side in sides)
            run = range(at - before, at + after + 1)
            limits = [before + after, 3 * len(values) / len(runs)]
            limits += [4 * (before + 1)] * (run.start > 0)
            limits += [4 * (after + 1)] * (run.stop < len(values))
            if before + after > 1:
                yield Outlier(at, usual, run, min(limits))
        at += size
