"""LHarc's method -lh1-, which archives had until 1990 and lhafile lacks.

The method copies from a window of 4 KB, and writes bytes and lengths in an adaptive Huffman code.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from contextlib import suppress

_WINDOW = 4096
_SYMBOLS = 314
"""The symbols are the 256 bytes, and then the lengths from 3 to 60."""
_FIRST_LENGTH = 256 - 3
_NODES = 2 * _SYMBOLS - 1
_ROOT = _NODES - 1
_MOST_WEIGHT = 0x8000
_DISTANCE_CODES = {3: 1, 4: 3, 5: 8, 6: 12, 7: 24, 8: 16}
"""A distance's upper six bits have a fixed code, with this many codes of each length."""


class _Tree:
    """Nodes are in order of weight. A node's link is its first child, or a symbol plus _NODES."""

    def __init__(self) -> None:
        self._build([1] * _SYMBOLS, [_NODES + symbol for symbol in range(_SYMBOLS)])

    def read_symbol(self, bits: Iterator[int]) -> int:
        link = self._links[_ROOT]
        while link < _NODES:
            link = self._links[link + next(bits)]
        if self._weights[_ROOT] == _MOST_WEIGHT:
            leaves = [node for node in range(_NODES) if self._links[node] >= _NODES]
            halved = [(self._weights[node] + 1) // 2 for node in leaves]
            self._build(halved, [self._links[node] for node in leaves])
        self._add_weight(self._parents[link])
        return link - _NODES

    def _build(self, weights: list[int], links: list[int]) -> None:
        for child in range(0, _ROOT, 2):
            weight = weights[child] + weights[child + 1]
            place = bisect_right(weights, weight)
            weights.insert(place, weight)
            links.insert(place, child)
        self._weights, self._links, self._parents = weights, links, [0] * (_NODES + _SYMBOLS)
        for node in range(_NODES):
            self._adopt(node)

    def _adopt(self, node: int) -> None:
        link = self._links[node]
        self._parents[link] = node
        if link < _NODES:
            self._parents[link + 1] = node

    def _add_weight(self, node: int) -> None:
        weights, links = self._weights, self._links
        while node != _ROOT:
            last = bisect_left(weights, weights[node] + 1, node) - 1
            if last != node:  # The node moves past the others of its old weight.
                links[node], links[last] = links[last], links[node]
                self._adopt(node)
                self._adopt(last)
            weights[last] += 1
            node = self._parents[last]
        weights[_ROOT] += 1


def decode(data: bytes, size: int) -> bytes:
    """Returns at most `size` bytes, and fewer if the data is cut short."""
    bits = (byte >> shift & 1 for byte in data for shift in range(7, -1, -1))
    tree, output = _Tree(), bytearray(b" " * _WINDOW)
    with suppress(StopIteration):
        while len(output) < _WINDOW + size:
            if (symbol := tree.read_symbol(bits)) < 256:
                output.append(symbol)
            else:
                length, start = symbol - _FIRST_LENGTH, len(output) - _distance(bits)
                source = output[start : start + length]
                output += (source * -(-length // len(source)))[:length]
    return bytes(output[_WINDOW : _WINDOW + size])


def _distance(bits: Iterator[int]) -> int:
    code, upper = next(bits) * 2 + next(bits), 0
    for count in _DISTANCE_CODES.values():
        code = code * 2 + next(bits)
        if code < count:
            break
        code, upper = code - count, upper + count
    distance = upper + code
    for _ in range(6):
        distance = distance * 2 + next(bits)
    return distance + 1
