"""WebAssembly has no goto. So a function's blocks are put in order, and nested into loops.

Then every jump goes forward, or back to the head of a loop around it. A jump into the middle of a
loop has to pass through that loop's head. An entry point, a GOTO or a RETURN can make such a jump.
"""

from collections import defaultdict

from n88py.compiler.native.lir import Block


class Loops:
    """A loop is known by its head. The first block stands for the function as a whole."""

    def __init__(self, first: Block) -> None:
        self.sources: dict[Block, list[Block]] = {first: []}
        """These blocks jump to each block. A block that cannot be reached is left out."""
        self.around: dict[Block, Block] = {}
        """Each block lies directly in this loop. For a head, it is the loop around its own."""
        self.heads: set[Block] = set()
        self.side_entries: defaultdict[Block, dict[Block, None]] = defaultdict(dict)
        """Each loop is entered at these blocks, as well as at its head."""
        self._descendants: dict[Block, range] = {}
        self.numbers = {first: 0}
        """The blocks are numbered in the order in which a depth-first search finds them."""
        order = self._search(first)
        for block in reversed(self.sources):
            self._gather(block)
        self.members: defaultdict[Block, list[Block]] = defaultdict(list)
        """After its head, each loop runs these blocks and inner loops, in this order."""
        for block in order[1:]:
            self.members[self.around.setdefault(block, first)].append(block)

    def _search(self, first: Block) -> list[Block]:
        """Searches depth first, and returns the blocks in reverse postorder."""
        sources, numbers, finished = self.sources, self.numbers, []
        path = [(first, reversed(first.instructions[-1].operands))]
        while path:
            block, operands = path[-1]
            for target in operands:
                if not isinstance(target, Block):
                    continue
                if target in sources:
                    sources[target].append(block)
                else:
                    sources[target], numbers[target] = [block], len(numbers)
                    path.append((target, reversed(target.instructions[-1].operands)))
                    break
            else:
                path.pop()
                finished.append(block)
                self._descendants[block] = range(numbers[block], len(numbers))
        return finished[::-1]

    def _gather(self, head: Block) -> None:
        """Finds the loop that starts here, if any, by Havlak's method. Inner loops come first."""
        below, numbers = self._descendants[head], self.numbers
        waiting = [source for source in self.sources[head] if numbers[source] in below]
        if waiting:
            self.heads.add(head)
        while waiting:
            block = waiting.pop()
            while block in self.around:
                block = self.around[block]
            if block is head:
                continue
            self.around[block] = head
            for entry in (block, *self.side_entries.get(block, ())):
                for source in self.sources[entry]:
                    if numbers[source] in below:
                        waiting.append(source)
                    else:
                        self.side_entries[head][entry] = None
