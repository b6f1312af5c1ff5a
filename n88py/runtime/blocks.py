"""The block IF of the later clones: a line that ends at THEN, and lines up to its END IF.

The original takes such an IF as one with nothing to do. So it is a block only if an END IF,
which was an error there, closes it.
"""

from n88py.runtime.code_address import LAST_LINE, CodeAddress, index_of, line_of
from n88py.runtime.program import Program

_NAMES = frozenset(["IF", "ELSE", "END IF"])
_Part = tuple[CodeAddress, str]


def goes_to(program: Program, address: CodeAddress) -> CodeAddress | None:
    """Returns where a block's false IF, its ELSE or its END IF jumps, or None outside a block."""
    if line_of(address) > LAST_LINE or not _role(program, address):
        return None
    if goes_to not in program.derived:
        parts = [(at, role) for at, _ in program.walk(names=_NAMES) if (role := _role(program, at))]
        program.derived[goes_to] = _matched(program, parts)
    target: CodeAddress | None = program.derived[goes_to].get(address)
    return target


def _role(program: Program, address: CodeAddress) -> str | None:
    names = [statement.name for statement in program.line(line_of(address)).statements]
    before, (name, *after) = names[: index_of(address)], names[index_of(address) :]
    if "IF" in before or (name == "IF" and after):
        return None
    return "ELSE IF" if name == "IF" and before == ["ELSE"] else name


def _matched(program: Program, parts: list[_Part]) -> dict[CodeAddress, CodeAddress]:
    # ELSE IF goes on with the same block, unless there are END IFs enough for one of its own.
    roles = [role for _, role in parts]
    nests = roles.count("END IF") >= roles.count("IF") + roles.count("ELSE IF")
    targets: dict[CodeAddress, CodeAddress] = {}
    blocks: list[list[_Part]] = []
    for address, role in parts:
        if role == "IF" or (role == "ELSE IF" and nests):
            blocks.append([(address, role)])
        elif blocks and role != "END IF":
            blocks[-1].append((address, role))
        elif blocks:
            end = following = targets[address] = program.after(address)
            for member, its_role in reversed(blocks.pop()):
                if its_role == "ELSE":
                    targets[member], following = end, program.after(member)
                else:
                    targets[member] = following
    return targets
