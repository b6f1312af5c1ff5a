"""FOR and WHILE loops.

They live on the run-time stack, so any NEXT may close any FOR. Each NEXT is compiled for the FOR
that the text suggests, and checks that this is the one on the stack.
"""

import math
from types import CellType
from typing import Any

from n88py.compiler import arithmetic, ir
from n88py.compiler.declarations import statement
from n88py.compiler.frames import Frames
from n88py.compiler.ir import Expr, Kind
from n88py.compiler.translator import Translator
from n88py.keywords.basic import Basic
from n88py.runtime import flow, numbers, stack
from n88py.runtime.errors import BasicError, Error
from n88py.runtime.types import Type
from n88py.syntax import tree

_DELAY_CHUNKS = {True: 32, False: 400}
"""Passes of an empty loop that are paid for at once, when someone is watching and when not."""


@statement("FOR", "FOR v=start TO limit [STEP step]", example="FOR I=1 TO 9 STEP 2:PRINT I;:NEXT")
def for_(code: Translator, variable: Any, start: Any, limit: Any, step: Any) -> None:
    """Repeats the statements up to NEXT, counting v from start to limit. It may run no pass."""
    counter, name = _counter(code, variable)
    closing = flow.closing_next(code.program, code.settings, code.here)
    unclosed = BasicError(Error.FOR_WITHOUT_NEXT, f"no NEXT closes FOR {variable.name}")
    if closing is None and not flow.has_earlier_next(code.program, code.settings, code.here):
        raise unclosed
    first, last, stride = (
        code.hold(code.arithmetic.convert(code.value(node), counter.kind))
        for node in (start, limit, step or tree.Number("1"))
    )
    frames, tag = Frames(code), code.state.stack.tag_of(name)
    code.assign(counter, first)
    code.charge(flow.run_length(code.program, code.here))
    frames.discard(tag)
    # With STEP 0 a loop ends when its body sets the counter to the limit, unless it starts there.
    last = ir.as_float(last)
    if not (stride.constant and stride.data):
        last = code.hold(ir.select(stride.equals(0) & first.equals(last), math.inf, last))
    known = first.constant and last.constant and stride.constant
    if closing is None:
        runs = code.unless(~_finished(first, last, stride))
        code.fail(unclosed)
        code.mark(runs)
    elif not known or _is_over(first.data, last.data, stride.data):
        code.branch(_finished(first, last, stride), code.program.after(closing))
    frames.push(tag, ~code.here)
    code.assign(frames.limit(), last)
    code.assign(frames.step(), ir.as_float(stride))


@statement("NEXT", "NEXT [v[,v...]]", example="FOR I=1 TO 2:FOR J=1 TO 2:PRINT I;J:NEXT J,I")
def next_(code: Translator, variable: Any) -> None:
    """Ends a pass of the FOR loop on v, or of the innermost one."""
    name = None if variable is None else _counter(code, variable)[1]
    general = (_next_of_any_loop, code.part(Basic), name, code.after)
    opening = flow.likely_for(code.program, code.settings, code.here)
    if opening is None:
        return code.transfer(*general)
    counted, _, limit, step = code.program.statement(opening).arguments
    counter = code.variable(counted._replace(subscripts=()))
    if counter.kind is Kind.STRING:
        return code.transfer(*general)
    frames, body = Frames(code), code.program.after(opening)
    tag = code.state.stack.tag_of(code.settings.typed(counted.name))
    if name is None:
        expected = code.unless(frames.place(frames.depth).equals(~opening))
        code.transfer(*general)
        code.mark(expected)
    else:
        frames.unwind_to(tag, ~opening, *general)
    stride = _literal(code, step or tree.Number("1"), counter.kind) or frames.step()
    last = (
        stride.constant and stride.data and _literal(code, limit, counter.kind)
    ) or frames.limit()
    if counter.kind is Kind.INT:
        code.store(counter, counter + (stride if stride.constant else arithmetic.integer(stride)))
    else:
        code.assign(counter, code.arithmetic.fit(counter + stride, counter.kind))
    empty = flow.past_comments(code.program, body) == code.here
    unpaid = _count_delay(code) if empty else None
    done = code.unless(_finished(counter, last, stride))
    code.tick(flow.run_length(code.program, code.here, body), body)
    code.mark(done)
    frames.pop()
    if unpaid:
        _pay(code, unpaid)
    return None


def _count_delay(code: Translator) -> Expr:
    """An empty loop is there to take time."""
    unpaid = ir.load(CellType(0), Kind.INT)
    code.assign(unpaid, unpaid + 1)
    later = code.unless(unpaid < _DELAY_CHUNKS[code.part(Basic).pc.clock.watched])
    _pay(code, unpaid)
    code.mark(later)
    return unpaid


def _pay(code: Translator, unpaid: Expr) -> None:
    code.do(code.part(Basic).pc.clock.delay, unpaid)
    code.assign(unpaid, 0)


def _next_of_any_loop(basic: Basic, name: str | None, after: int) -> int:
    frames = basic.stack
    for depth in frames.frames():
        tag = frames.tags[depth]
        if tag <= 0:
            break
        if tag < stack.WHILE and name in (None, frames.counter_of(tag)):
            counter, step = basic.variables.scalar(frames.counter_of(tag)), frames.steps[depth]
            value = counter.cell.cell_contents + step
            integer = counter.type is Type.INTEGER
            value = numbers.to_integer(value) if integer else basic.fit(value, counter.type)
            counter.cell.cell_contents = value
            over = _is_over(value, frames.limits[depth], step)
            frames.depth.cell_contents = depth - over
            basic.pc.clock.spend(1)
            return after if over else basic.program.after(~frames.places[depth])
    raise BasicError(Error.NEXT_WITHOUT_FOR)


def _counter(code: Translator, variable: Any) -> tuple[Expr, str]:
    if not isinstance(variable, tree.Variable) or variable.subscripts:
        raise BasicError(Error.SYNTAX, "a loop counts with a plain variable")
    return arithmetic.number(code.variable(variable)), code.settings.typed(variable.name)


def _literal(code: Translator, node: Any, kind: Kind) -> Expr | None:
    """A limit or step that need not be read from the stack."""
    match node:
        case tree.Number() | tree.Operation("-", (tree.Number(),)):
            value = code.arithmetic.convert(code.value(node), kind)
            return value if value.constant else None
    return None


def _finished(counter: Expr, limit: Expr, step: Expr) -> Expr:
    up, down, still = counter > limit, counter < limit, counter.equals(limit)
    if step.constant:
        return up if step.data > 0 else down if step.data < 0 else still
    return ir.select(step > 0, up, ir.select(step < 0, down, still))


def _is_over(counter: float, limit: float, step: float) -> bool:
    return counter > limit if step > 0 else counter < limit if step < 0 else counter == limit


@statement("WHILE", "WHILE condition", example="WHILE N<3:N=N+1:PRINT N;:WEND")
def while_(code: Translator, condition: Any) -> None:
    """Repeats the statements up to WEND for as long as the condition is not 0."""
    closing = flow.partner(code.program, code.here)
    if closing is None:
        raise BasicError(Error.WHILE_WITHOUT_WEND)
    frames, tag = Frames(code), stack.WHILE | code.here
    looping = code.unless(frames.tag(frames.depth).equals(tag))
    frames.discard(tag)
    frames.push(tag, ~code.here)
    code.mark(looping)
    holds = code.unless(arithmetic.condition(code.value(condition)))
    frames.pop()
    code.jump(code.program.after(closing))
    code.mark(holds)


@statement("WEND", "WEND", example="WHILE N<3:N=N+1:PRINT N;:WEND")
def wend(code: Translator) -> None:
    """Ends a pass of a WHILE loop."""
    opening = flow.partner(code.program, code.here)
    general = (_wend_of_any_loop, code.part(Basic))
    if opening is None:
        return code.transfer(*general)
    Frames(code).unwind_to(stack.WHILE | opening, None, *general)
    return code.tick(flow.run_length(code.program, code.here, opening), opening)


def _wend_of_any_loop(basic: Basic) -> int:
    frames = basic.stack
    for depth in frames.frames():
        if frames.tags[depth] <= 0:
            break
        if frames.tags[depth] >= stack.WHILE:
            frames.depth.cell_contents = depth
            basic.pc.clock.spend(1)
            return ~frames.places[depth]
    raise BasicError(Error.WEND_WITHOUT_WHILE)
