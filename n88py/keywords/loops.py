"""FOR and WHILE loops.

Open loops are kept on the control stack, so any NEXT may close any FOR. Each NEXT is compiled for
the FOR that the text suggests, and checks that this is the one on the stack.
"""

import math

from n88py.compiler import arithmetic, ir
from n88py.compiler.control_stack import StackEmitter
from n88py.compiler.declarations import Effect, statement
from n88py.compiler.ir import Expr
from n88py.compiler.primitives import Kind
from n88py.compiler.translator import Translator
from n88py.hardware.computer import Computer
from n88py.runtime import code_address, doubles, numbers, stack, structure
from n88py.runtime.code_address import CodeAddress
from n88py.runtime.errors import BasicError, Error
from n88py.runtime.state import State
from n88py.runtime.types import Type
from n88py.syntax import tree

_ONE = tree.Number("1", offset=0)


@statement(
    "FOR",
    "FOR v=start TO limit [STEP step]",
    example="FOR I=1 TO 9 STEP 2:PRINT I;:NEXT",
    effects=Effect.JUMPS | Effect.LOOPS | Effect.ASSIGNS,
)
def for_(
    code: Translator,
    variable: tree.Variable,
    start: tree.Expression,
    limit: tree.Expression,
    step: tree.Expression | None,
) -> None:
    """Repeats the statements up to NEXT, counting v from start to limit. They may run 0 times."""
    counter, name = _counter(code, variable)
    closing = structure.closing_next(code.program, code.settings, code.here)
    unclosed = BasicError(Error.FOR_WITHOUT_NEXT, "no NEXT closes FOR {}", variable.name)
    if closing is None and not structure.has_earlier_next(code.program, code.settings, code.here):
        raise unclosed
    first, last, increment = (
        code.to_temp(code.arithmetic.convert(code.value(node), counter.kind))
        for node in (start, limit, step or _ONE)
    )
    frames, tag = StackEmitter(code), code.state.stack.tag_of(name)
    code.assign(counter, first)
    code.end_run()
    frames.discard(tag)
    # With STEP 0 a loop ends when its body sets the counter to the limit, unless it starts there.
    kept_limit, kept_increment = frames.bounds(counter.kind)
    last = last if counter.kind is Kind.DOUBLE else ir.as_float(last)
    if not (increment.constant and increment.data):
        never = ir.const(doubles.LARGEST if counter.kind is Kind.DOUBLE else math.inf, last.kind)
        last = code.to_temp(ir.select(increment.equals(0) & first.equals(last), never, last))
    known = first.constant and last.constant and increment.constant
    if closing is None:
        runs = code.skip_if(~_finished(first, last, increment))
        code.fail(unclosed)
        code.mark(runs)
    elif not known or _is_over(first.data, last.data, increment.data):
        code.branch(_finished(first, last, increment), code.program.after(closing), rare=True)
    frames.push(tag, stack.loop_mark(code.here))
    code.assign(kept_limit, last)
    code.assign(kept_increment, ir.as_float(increment, kept_increment.kind))


@statement(
    "NEXT",
    "NEXT [v[,v...]]",
    example="FOR I=1 TO 2:FOR J=1 TO 2:PRINT I;J:NEXT J,I",
    effects=Effect.JUMPS,
)
def next_(code: Translator, variable: tree.Variable | None) -> None:
    """Ends a pass of the FOR loop on v, or of the innermost one."""
    name = None if variable is None else _counter(code, variable)[1]
    general = (_next_of_any_loop, code.state, code.part(Computer), name, code.after)
    opening = structure.likely_for(code.program, code.settings, code.here)
    arguments = () if opening is None else code.program.statement(opening).arguments
    match arguments:
        case (tree.Variable(counted), _, limit, step) if opening is not None:
            counted = code.settings.typed(counted)
        case _:
            return code.transfer(*general, usually=code.after)
    counter = code.variable(tree.Variable(counted, offset=code.offset))
    if counter.kind is Kind.STRING:
        return code.transfer(*general, usually=code.after)
    frames, mark = StackEmitter(code), stack.loop_mark(opening)
    if name is None:
        expected = code.skip_if(frames.address(frames.depth).equals(mark))
        code.transfer(*general)
        code.mark(expected)
    else:
        frames.unwind_to(code.state.stack.tag_of(counted), mark, *general)
    last, increment = frames.bounds(counter.kind)
    increment = _literal(code, step or _ONE, counter.kind) or increment
    if increment.constant and increment.data:
        last = _literal(code, limit, counter.kind) or last
    if counter.kind is Kind.INT:
        code.store(counter, counter + arithmetic.integer(increment))
    else:
        code.assign(counter, code.arithmetic.binary("+", counter, increment))
    done = code.skip_if(_finished(counter, last, increment))
    code.goto(code.program.after(opening))
    code.mark(done)
    return frames.pop()


def _next_of_any_loop(
    state: State, pc: Computer, name: str | None, after: CodeAddress
) -> CodeAddress:
    frames = state.stack
    for depth in frames.frames():
        tag = frames.tags[depth]
        if tag <= 0:
            break
        if tag < stack.WHILE and name in (None, frames.counter_of(tag)):
            counter = state.variables.scalar(frames.counter_of(tag))
            value = counter.cell.cell_contents
            limit, increment = frames.bounds(depth, counter.type)
            if counter.type is Type.INTEGER:
                value = numbers.to_integer(value + increment)
            elif counter.type is Type.SINGLE:
                value = state.overflow.to_single(value + increment)
            else:
                value = doubles.add(value, int(increment), state.overflow.of_double)
            counter.cell.cell_contents = value
            pc.clock.spend(1)
            if _is_over(value, limit, increment):
                frames.depth.cell_contents = depth - 1
                return after
            frames.depth.cell_contents = depth
            return state.program.after(code_address.statement_of(frames.addresses[depth]))
    opening = f"FOR {name.rstrip('!')}" if name else "FOR"
    raise BasicError(
        Error.NEXT_WITHOUT_FOR,
        "no {} is open; do two loops cross, or does a GOTO jump into this one?",
        opening,
    )


def _counter(code: Translator, variable: tree.Variable) -> tuple[Expr, str]:
    if variable.subscripts:
        raise BasicError(
            Error.SYNTAX, "a loop counts with a plain variable", offset=variable.offset
        )
    return arithmetic.number(code.variable(variable)), code.settings.typed(variable.name)


def _literal(code: Translator, node: tree.Node | None, kind: Kind) -> Expr | None:
    """Returns a limit or an increment that is a constant, and need not be read from the stack."""
    match node:
        case tree.Number() | tree.Unary("-", tree.Number()):
            value = code.arithmetic.convert(code.value(node), kind)
            return value if value.constant else None
    return None


def _finished(counter: Expr, limit: Expr, increment: Expr) -> Expr:
    up, down, still = counter > limit, counter < limit, counter.equals(limit)
    if increment.constant:
        return up if increment.data > 0 else down if increment.data < 0 else still
    return ir.select(increment > 0, up, ir.select(increment < 0, down, still))


def _is_over(counter: float, limit: float, increment: float) -> bool:
    return (
        counter > limit if increment > 0 else counter < limit if increment < 0 else counter == limit
    )


@statement(
    "WHILE", "WHILE condition", example="WHILE N<3:N=N+1:PRINT N;:WEND", effects=Effect.BRANCHES
)
def while_(code: Translator, condition: tree.Expression) -> None:
    """Repeats the statements up to WEND for as long as the condition is not 0."""
    closing = structure.partner(code.program, code.here)
    if closing is None:
        raise BasicError(Error.WHILE_WITHOUT_WEND, "no WEND closes this WHILE")
    frames, tag = StackEmitter(code), stack.WHILE | code.here
    looping = code.skip_if(frames.tag(frames.depth).equals(tag))
    frames.discard(tag)
    frames.push(tag, stack.loop_mark(code.here))
    code.mark(looping)
    holds = code.skip_if(arithmetic.condition(code.value(condition)))
    frames.pop()
    code.jump(code.program.after(closing))
    code.mark(holds)


@statement("WEND", "WEND", example="WHILE N<3:N=N+1:PRINT N;:WEND", effects=Effect.JUMPS)
def wend(code: Translator) -> None:
    """Ends a pass of a WHILE loop."""
    opening = structure.partner(code.program, code.here)
    general = (_wend_of_any_loop, code.state, code.part(Computer))
    if opening is None:
        return code.transfer(*general, usually=code.after)
    StackEmitter(code).unwind_to(stack.WHILE | opening, None, *general)
    return code.goto(opening)


def _wend_of_any_loop(state: State, pc: Computer) -> CodeAddress:
    frames = state.stack
    for depth in frames.frames():
        if frames.tags[depth] <= 0:
            break
        if frames.tags[depth] >= stack.WHILE:
            frames.depth.cell_contents = depth
            pc.clock.spend(1)
            return code_address.statement_of(frames.addresses[depth])
    raise BasicError(
        Error.WEND_WITHOUT_WHILE,
        "no WHILE is open; do two loops cross, or does a GOTO jump into this one?",
    )
