"""How the text of a program nests: which NEXT ends a FOR, and where an IF's ELSE is."""

from n88py.runtime import blocks
from n88py.runtime.code_address import LAST_LINE, CodeAddress, at, index_of, line_of
from n88py.runtime.errors import BasicError, Error
from n88py.runtime.nesting import Nesting
from n88py.runtime.program import Program
from n88py.runtime.settings import Settings
from n88py.syntax import tree

_COUNTED = frozenset(["FOR", "NEXT"])
_NEAR = 30
"""After this many loop statements, a search uses the nesting of the whole program instead."""
_CONDITIONAL = frozenset(["WHILE", "WEND"])


def counter(statement: tree.Statement, settings: Settings) -> str | None:
    named = statement.arguments[0] if statement.arguments else None
    return settings.typed(named.name) if isinstance(named, tree.Variable) else None


def closing_next(program: Program, settings: Settings, address: CodeAddress) -> CodeAddress | None:
    """Finds the NEXT that a FOR skips to when it has no pass to make."""
    own = counter(program.statement(address), settings)
    inner: list[str | None] = []
    for count, (found, statement) in enumerate(program.walk(address, _COUNTED)):
        nesting = _nesting(program, settings, _COUNTED, address) if count == _NEAR else None
        if nesting and (address in nesting.partners or nesting.next_closing(None, address) is None):
            return nesting.partners.get(address) or nesting.next_closing(own, address)
        name = counter(statement, settings)
        if statement.name == "FOR":
            if name != own:
                inner.append(name)
        elif name == own or not (name or inner):
            return found
        elif name is None:
            inner.pop()
        elif name in inner:
            del inner[inner.index(name) :]
    return None


def has_earlier_next(program: Program, settings: Settings, address: CodeAddress) -> bool:
    own = counter(program.statement(address), settings)
    if nesting := _nesting(program, settings, _COUNTED, address):
        first = nesting.next_closing(own, -1)
        return first is not None and first < address
    earlier = program.walk(address, _COUNTED, backwards=True)
    return any(s.name == "NEXT" and counter(s, settings) == own for _, s in earlier)


def likely_for(program: Program, settings: Settings, address: CodeAddress) -> CodeAddress | None:
    """Guesses the FOR that a NEXT will find on the stack. Only speed depends on the guess."""
    own = counter(program.statement(address), settings)
    latest, closed = None, 0
    for count, (found, statement) in enumerate(program.walk(address, _COUNTED, backwards=True)):
        if count == _NEAR and (nesting := _nesting(program, settings, _COUNTED, address)):
            return nesting.likely_openings.get(address)
        if statement.name == "NEXT":
            closed += 1
        elif not statement.fault:
            if counter(statement, settings) == own or not (own or closed):
                return found
            latest, closed = latest or found, closed - 1
    return None if own else latest


def partner(program: Program, address: CodeAddress) -> CodeAddress | None:
    """Finds the WEND of a WHILE, or the WHILE of a WEND."""
    own, depth = program.statement(address).name, 0
    walk = program.walk(address, _CONDITIONAL, backwards=own == "WEND")
    for count, (found, statement) in enumerate(walk):
        if count == _NEAR and (nesting := _nesting(program, Settings(), _CONDITIONAL, address)):
            return nesting.partners.get(address)
        depth += 1 if statement.name == own else -1
        if depth < 0:
            return found
    return None


def _nesting(
    program: Program, settings: Settings, names: frozenset[str], address: CodeAddress
) -> Nesting | None:
    """Returns the stored program's nesting, or None for a direct line, which is quick to walk."""
    if line_of(address) > LAST_LINE:
        return None
    key = names, settings.suffixes
    if key not in program.derived:
        counted = names is _COUNTED
        program.derived[key] = Nesting(
            (found, s.name in ("FOR", "WHILE"), counter(s, settings) if counted else None)
            for found, s in program.walk(names=names)
        )
    nesting: Nesting = program.derived[key]
    return nesting


def after_else(program: Program, address: CodeAddress) -> CodeAddress:
    """Returns where the THEN part goes when it meets its ELSE."""
    if (end := blocks.goes_to(program, address)) is not None:
        return end
    if not is_conditional(program, address):
        raise BasicError(Error.SYNTAX, "ELSE has no IF on its line, and no END IF")
    return program.after_line(line_of(address))


def else_part(program: Program, address: CodeAddress) -> CodeAddress:
    """Returns where an IF goes when its condition is false."""
    if (other := blocks.goes_to(program, address)) is not None:
        return other
    line, depth = line_of(address), 0
    for index, statement in enumerate(program.line(line).statements):
        if index > index_of(address):
            depth += {"IF": 1, "ELSE": -1}.get(statement.name, 0)
            if depth < 0:
                return program.after(at(line, index))
    return program.after_line(line)


def is_conditional(program: Program, address: CodeAddress) -> bool:
    before = program.line(line_of(address)).statements[: index_of(address)]
    return any(statement.name == "IF" for statement in before)


def past_comments(program: Program, address: CodeAddress) -> CodeAddress:
    while program.statement(address).name == "REM" and line_of(address) <= LAST_LINE:
        address = program.after(address)
    return address
