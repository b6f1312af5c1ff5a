"""A writer keeps the meaning of any graph of blocks, however its loops are entered and left."""

import ctypes
import random

import pytest

from n88py.compiler import native
from n88py.compiler.native.builder import Builder
from n88py.compiler.native.lir import INT, VOID, Block, Constant, Function
from n88py.compiler.native.slices import at_once
from n88py.compiler.native.targets import TARGET
from n88py.compiler.tiers import Policy

pytestmark = pytest.mark.skipif(not native.available(), reason="the extra `fast` is not installed")

MODULUS, STEPS = 1_000_003, 200


def walk(graph, value):
    """Each node stirs its number into the value, which then chooses among the node's ways on."""
    node = 0
    for _ in range(STEPS):
        value = (value * 31 + node) % MODULUS
        node = graph[node][value % len(graph[node])]
    return value


def walker(graph):
    out = Builder(Function("walk", [INT], INT))
    blocks, end = [Block() for _ in graph], Block()
    value, left = out.local(INT, out.function.parameters[0]), out.local(INT, STEPS)
    factor = out.op("add", Constant(INT, 30), 1)  # This value has to last through every loop.
    out.jump(blocks[0])
    for node, ways in enumerate(graph):
        out.enter(blocks[node])
        out.go_on_if(out.op("gt", count := out.get(left), 0), end)
        out.set(left, out.op("sub", count, 1))
        stirred = out.op("add", out.op("mul", out.get(value), factor), node)
        out.set(value, stirred := out.op("rem", stirred, MODULUS))
        choice, (first, *others) = out.op("rem", stirred, len(ways)), [blocks[way] for way in ways]
        if len(others) > 1:
            cases = ((Constant(INT, key), block) for key, block in enumerate(others, 1))
            out.emit("switch", VOID, choice, first, *(part for case in cases for part in case))
        elif others:
            out.branch(out.op("eq", choice, 0), first, *others)
        else:
            out.jump(first)
    out.enter(end)
    out.return_(out.get(value))
    return out.function


def check(graph):
    code = at_once(TARGET.compile([function := walker(graph)], optimised=False, cache=None))
    compiled = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)(code.addresses[function])
    assert [compiled(start) for start in range(20)] == [walk(graph, start) for start in range(20)]


@pytest.mark.parametrize("seed", range(40))
def test_a_random_graph(seed):
    chance, size = random.Random(seed), 2 + seed
    near = [range(max(0, node - 1 - seed % 7), min(size, node + 6)) for node in range(size)]
    check([chance.choices(ways, k=chance.choice([1, 2, 2, 2, 3, 12])) for ways in near])


def test_loops_may_nest_as_deeply_as_a_region_has_room_for():
    """Each loop takes a region at least two steps."""
    last = Policy.steps_per_function // 2
    check([[max(node - 1, 0), min(node + 1, last)] for node in range(last + 1)])
