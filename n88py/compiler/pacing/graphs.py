"""Searches in a directed graph, which is a dictionary from each node to those that follow it."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TypeVar

_Node = TypeVar("_Node")
Graph = dict[_Node, list[_Node]]


def reached(starts: Iterable[_Node], graph: Graph[_Node]) -> set[_Node]:
    """Returns the starts and all that they lead to. A node that has no entry leads nowhere."""
    queue = list(starts)
    seen = set(queue)
    for node in queue:
        for way in graph.get(node, ()):
            if way not in seen:
                seen.add(way)
                queue.append(way)
    return seen


def backwards(graph: Graph[_Node]) -> Graph[_Node]:
    sources: Graph[_Node] = defaultdict(list)
    for node, ways in graph.items():
        for way in ways:
            sources[way].append(node)
    return sources


def exits(graph: Graph[_Node]) -> set[_Node]:
    """Returns the nodes that have an edge out of the graph."""
    return {node for node, ways in graph.items() if any(way not in graph for way in ways)}


def cycle_through(node: _Node, graph: Graph[_Node]) -> Graph[_Node]:
    """Returns the part of the graph that lies on some path from a node back to itself."""
    sources = backwards(graph)
    before = reached(sources[node], sources)
    members = reached([node], {member: graph[member] for member in before}) & before
    return {member: ways for member, ways in graph.items() if member in members}
