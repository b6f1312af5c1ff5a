"""Regions and kernels share these operations on strings. None of them makes a bytes object."""

from abc import ABC, abstractmethod

from n88py.compiler.native import cpython
from n88py.compiler.native.builder import Builder
from n88py.compiler.native.lir import FALSE, FLOAT, I8, INT, SIZE, VOID, Constant, Scalar
from n88py.compiler.native.values import Span

_MOST_DIGITS = 22
"""An integer of 64 bits has this many in base 8."""


class Strings(Builder, ABC):
    @abstractmethod
    def allocate(self, length: Scalar) -> Span:
        """Returns room for a new string, which lasts until the end of the step."""

    def size_of(self, holder: Scalar) -> Scalar:
        """Reads the length of a bytes object, a list or an array."""
        return self.convert(self.load(SIZE, self.element(holder, cpython.CONTENTS)), INT)

    def span_of(self, owner: Scalar) -> Span:
        return Span(self.element(owner, cpython.BYTES), self.size_of(owner), owner=owner)

    def item(self, span: Span, index: Scalar) -> Scalar:
        """Reads the element at an index that is known to be inside."""
        value = self.load(span.element, self.element(span.start, index, span.element))
        return value if value.type in (INT, FLOAT) else self.convert(value, INT)

    def slice(self, span: Span, start: Scalar | None, stop: Scalar | None) -> Span:
        """Slices as Python does, for bounds that are not negative."""
        last = self.op("umin", stop, span.length) if stop else span.length
        if not start:
            return Span(span.start, last, span.element)
        first = self.op("umin", start, last)
        pointer = self.element(span.start, first, span.element)
        return Span(pointer, self.op("sub", last, first), span.element)

    def copy(self, to: Scalar, source: Span) -> None:
        self.emit("copy", VOID, to, source.start, source.length)

    def join(self, parts: list[Span]) -> Span:
        ends = [parts[0].length]
        for part in parts[1:]:
            ends.append(self.op("add", ends[-1], part.length))
        result = self.allocate(ends[-1])
        self.copy(result.start, parts[0])
        for part, offset in zip(parts[1:], ends, strict=False):
            self.copy(self.element(result.start, offset), part)
        return result

    def repeat(self, code: Scalar, count: Scalar) -> Span:
        result = self.allocate(count)
        self.emit("fill", VOID, result.start, self.convert(code, I8), count)
        return result

    def digits(self, number: Scalar, base: int) -> Span:
        """Writes the digits of an integer that is not negative, starting with the last."""
        room = self.allocate(Constant(INT, _MOST_DIGITS))
        rest, first = self.local(INT, number), self.local(INT, room.length)
        with self.loop() as done:
            value, at = self.get(rest), self.op("sub", self.get(first), 1)
            higher, digit = self.op("udiv", value, base), self.op("urem", value, base)
            zero = self.select(self.op("below", digit, 10), Constant(INT, ord("0")), ord("A") - 10)
            start = self.element(room.start, at)
            self.store(start, self.convert(self.op("add", digit, zero), I8))
            self.set(rest, higher)
            self.set(first, at)
            self.go_on_if(self.op("ne", higher, 0), done, likely=False)
        return Span(start, self.op("sub", room.length, at))

    def same(self, a: Span, b: Span) -> Scalar:
        def same_bytes() -> Scalar:
            order = self.call(cpython.C_LIBRARY["memcmp"], a.start, b.start, b.length)
            return self.op("eq", order, 0)

        result = self.choose(self.op("eq", a.length, b.length), same_bytes, lambda: FALSE)
        assert isinstance(result, Scalar)
        return result
