"""Tells the loops that are there to take time from those that have work to do."""

from n88py.compiler.control_flow import HORIZON, Block, ControlFlow, Stage, search
from n88py.compiler.declarations import Effect
from n88py.runtime import structure
from n88py.runtime.code_address import CodeAddress
from n88py.runtime.errors import BasicError
from n88py.runtime.reading import read_float
from n88py.syntax import tree

_QUIT_KEYS = b"\x1bQq"
_REAL_WORK = Effect.DRAWS | Effect.LOOPS | Effect.ALIASES | Effect.FILES


def is_delay(flow: ControlFlow, block: Block) -> bool:
    """Whether it ends a pass of a counted loop that has nothing else in it."""
    if not (Effect.JUMPS in block.effects and block.writes):
        return False
    backwards = (s.next for s in block.exits if s.next is not None and s.next <= block.address)
    return any(structure.past_comments(flow.program, body) == block.address for body in backwards)


def can_only_stop(flow: ControlFlow, block: Block) -> bool:
    """Whether a look at the keys can only stop the work, as in a fractal that checks for ESC at
    each dot. Such a poll must not slow the program down to the pace of a game."""
    poll = _Poll(flow, block)
    loop = poll.loop() if poll.is_only_tested() else None
    return loop is not None and poll.computes(loop) and poll.only_leaves(loop)


class _Poll:
    def __init__(self, flow: ControlFlow, block: Block) -> None:
        self._flow, self._block = flow, block
        self._key = block.writes
        """The variable that gets the key, if any."""
        self._tests: list[Block] = []

    def is_only_tested(self) -> bool:
        """Whether nothing but conditions sees the key. Finds those."""
        if not self._key:
            self._tests = [self._block]
            return _is_test(self._block)
        for *_, address in search(self._ways_from(self._block), self._while_key_is_kept):
            block = self._flow[address]
            if self._key & block.reads and block not in self._tests:
                if not _is_test(block):
                    return False
                self._tests.append(block)
        return bool(self._tests)

    def loop(self) -> list[Block] | None:
        """The shortest way from the poll back to it."""
        for route in search(self._ways_from(self._block), self._ways):
            if route[-1] == self._block.address:
                return [self._flow[address] for address in route]
        return None

    def computes(self, loop: list[Block]) -> bool:
        """Whether the loop has real work in it, and nothing else that sets its pace."""
        effects = Effect.NONE
        for block in loop:
            polls = block is not self._block and Effect.POLLS in block.effects
            if is_delay(self._flow, block) or (polls and not _is_quit_test(block)):
                return False
            effects |= self._flow.declared_effects(block.statement)
        if Effect.WAITS in effects:
            return False
        if effects & _REAL_WORK:
            return True
        # Moving text that waits for any key is a title screen, or a test of reflexes.
        quits = any(map(_is_quit_test, self._tests))
        return (quits or Effect.MOVES_CURSOR not in effects) and any(map(_calculates, loop))

    def only_leaves(self, loop: list[Block]) -> bool:
        """Whether the tests leave just one way to go on, and every other way ends the program."""
        played = {name for block in loop for name in block.reads | block.writes} - self._key
        for test in self._tests:
            found = search(self._ways_from(test), self._through_tests)
            outcomes = {address for *_, address in found if not self._is_passed(address)}
            if sum(not self._ends(address, played) for address in outcomes) > 1:
                return False
        return True

    def _ends(self, start: CodeAddress, played: set[str]) -> bool:
        """An ending that judges the loop's variables belongs to a game with one button."""
        count = 0
        for *_, address in search([Stage(start)], self._ways):
            block, count = self._flow[address], count + 1
            if block is self._block or (_is_test(block) and block.reads & played):
                return False
        return count < HORIZON

    def _ways_from(self, block: Block) -> list[Stage]:
        return self._ways(Stage(block.address))

    def _ways(self, stage: Stage) -> list[Stage]:
        """Whatever ESC leads to is no part of the work, even if it is a menu."""
        ways, block = self._flow.ways(stage), self._flow[stage.address]
        sees_key = self._key & block.reads if self._key else block is self._block
        if sees_key and len(ways) == 2 and _is_quit_test(block):
            return ways[:1] if _is_negated(block.statement) else ways[1:]
        return ways

    def _while_key_is_kept(self, stage: Stage) -> list[Stage]:
        return [] if self._key & self._flow[stage.address].writes else self._ways(stage)

    def _through_tests(self, stage: Stage) -> list[Stage]:
        return self._ways(stage) if self._is_passed(stage.address) else []

    def _is_passed(self, address: CodeAddress) -> bool:
        """Whether a statement only chooses the way, after the poll itself."""
        block = self._flow[address]
        return block.only_goes_on or (block in self._tests and block is not self._block)


def _is_test(block: Block) -> bool:
    chooses = block.effects & (Effect.BRANCHES | Effect.CALLS | Effect.JUMPS) == Effect.BRANCHES
    return chooses and not block.writes


def _is_negated(statement: tree.Statement) -> bool:
    return any(
        isinstance(node, tree.Unary | tree.Binary) and node.operator in ("<>", "NOT")
        for node in tree.walk(statement.arguments)
    )


def _is_quit_test(block: Block) -> bool:
    """Whether it is a condition that names ESC or Q, and no other key."""
    keys: list[float | None] = []
    for node in tree.walk(block.statement.arguments):
        match node:
            case tree.String(value):
                keys += value or [None]
            case tree.Call("CHR$", (code,)) | tree.Binary(_, tree.Call("ASC"), code):
                keys.append(_constant(code))
    named = set(keys) - {0}  # ASC(K$+CHR$(0)) is safe for an empty string.
    return _is_test(block) and bool(named) and named <= set(_QUIT_KEYS)


def _calculates(block: Block) -> bool:
    """More than counting, or rolling dice, while it waits."""
    if not (block.writes or _is_test(block)) or block.effects & (
        Effect.UNPREDICTABLE | Effect.POLLS
    ):
        return False
    for node in tree.walk(block.statement.arguments):
        match node:
            case tree.Binary("*" | "/" | "^" | "\\") | tree.Variable(_, (_, *_)):
                return True
            case tree.Binary("+" | "-", _, tree.Variable() | tree.Call()):
                return True
    return False


def _constant(node: tree.Expression) -> float | None:
    try:
        return read_float(node.text.encode()) if isinstance(node, tree.Number) else None
    except BasicError:  # It is reported when it is reached.
        return None
