"""Finds where the statements of a program are after an edit."""

from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from functools import cache

from n88py.runtime.code_address import LAST_LINE, CodeAddress, at, index_of, line_of
from n88py.runtime.program import Program
from n88py.syntax import lexer, tree

_Run = tuple[range, range]
"""These statements of a line have become those. They are all the same, or else all different."""


class Places:
    def __init__(
        self, old: Program, new: Program, edited: list[int], moved: Mapping[int, int]
    ) -> None:
        """`moved` gives the new number of each line that has one."""
        self.old, self.new, self._edited, self._moved = old, new, edited, moved
        self._origins = {new: old for old, new in moved.items()}
        self._runs = cache(self._compare)

    def line(self, number: int) -> int | None:
        """Returns a line's new number, or None if the line is gone."""
        if number > LAST_LINE:
            return number
        new = self._moved.get(number, None if number in self._origins else number)
        return new if new in self.new.lines else None

    def target(self, start: CodeAddress) -> CodeAddress:
        """Follows a jump to a line. If the line is gone, such a jump comes to the next one."""
        return at(self._moved.get(line_of(start), line_of(start)))

    def before(self, statement: CodeAddress) -> CodeAddress:
        """Follows the point before a statement. Whatever was put in there is still to be run."""
        line, index = self.line(line_of(statement)), index_of(statement)
        if line is None:
            return self.new.after_line(line_of(statement))
        if line > LAST_LINE or not index:
            return at(line, index)
        for old, new in self._runs(line_of(statement)):
            if index - 1 in old:
                done = len(new) if index == old.stop else min(index - old.start, len(new))
                passed = new.start + done
                return self.new.after(at(line, passed - 1)) if passed else at(line)
        return self.new.after_line(line)

    def after_call(self, following: CodeAddress) -> CodeAddress:
        """Follows the point to which a RETURN goes, which lies directly after its GOSUB."""
        earlier = self.old.between(0, line_of(following) - 1)
        if index_of(following) or not earlier:
            return self.before(following)
        return self.before(at(earlier[-1], max(1, len(self.old.line(earlier[-1]).statements))))

    def counterpart(self, address: CodeAddress) -> CodeAddress | None:
        """Finds a statement again, or the one of the same kind and subject that has replaced it."""
        number, statement = line_of(address), self.old.statement(address)
        line = self.line(number)
        if line is None or line > LAST_LINE:
            return None if line is None else address
        for old, new in self._runs(number):
            if index_of(address) in old:
                earlier = self.old.line(number).statements[old.start : index_of(address)]
                rank = sum(_is_alike(statement, other) for other in earlier)
                statements = self.new.line(line).statements
                alike = [index for index in new if _is_alike(statement, statements[index])]
                return at(line, alike[rank]) if rank < len(alike) else None
        return None

    def added(self, name: str) -> Iterator[tuple[CodeAddress, tree.Statement]]:
        """Yields the faultless statements of this name that their lines did not have before."""
        first_word = frozenset(name.split()[:1])
        for line in self._edited:
            if lexer.may_have(self.new.text(line), first_word):
                was = self._origins.get(line, None if line in self._moved else line)
                known = set() if was is None else set(map(key, self.old.line(was).statements))
                for index, statement in enumerate(self.new.line(line).statements):
                    if statement.name == name and not (statement.fault or key(statement) in known):
                        yield at(line, index), statement

    def changed(self) -> Iterator[tuple[tree.Statement, tree.Statement]]:
        """Yields the old and the new form of each statement that has been changed."""
        for line in self._edited:
            if self.old.text(line) != self.new.text(self._moved.get(line, line)):
                for index, old in enumerate(self.old.line(line).statements):
                    same = self.counterpart(at(line, index))
                    if same is not None and key(new := self.new.statement(same)) != key(old):
                        yield old, new

    def _compare(self, number: int) -> list[_Run]:
        old, new = (
            [key(statement) for statement in program.line(line).statements]
            for program, line in ((self.old, number), (self.new, self.line(number) or 0))
        )
        blocks = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
        return [(range(i, end), range(j, stop)) for _, i, end, j, stop in blocks]


def key(statement: tree.Statement) -> tuple[str, str]:
    """Two statements have the same key if they differ only in spacing and letter case."""
    return statement.name, repr(statement.arguments)


def _is_alike(one: tree.Statement, other: tree.Statement) -> bool:
    """A FOR with a slip in it is still the same loop."""
    has_slip = bool(one.fault or other.fault)
    return one.name == other.name and (has_slip or _subject(one) == _subject(other))


def _subject(statement: tree.Statement) -> str:
    if statement.name in ("LET", "FOR", "DEF FN"):
        match statement.arguments[0]:
            case tree.Variable(name) | tree.Declaration(name):
                return name
    return ""
