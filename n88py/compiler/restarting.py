"""Says whether a statement that has stopped halfway may start afresh, as a saved state needs."""

from n88py.compiler.builder import Context
from n88py.compiler.ir import Expr
from n88py.compiler.primitives import Op
from n88py.compiler.steps import Step, StepOp, Steps
from n88py.runtime import code_address
from n88py.runtime.code_address import CodeAddress


def can_restart(steps: Steps, address: CodeAddress, context: Context) -> bool:
    """A statement may start afresh if no step that leads to this one has changed anything."""
    reached = [start := code_address.statement_of(address)]
    for at in reached:
        ways = steps[at].successors if at < address else ()
        reached += [w for w in ways if code_address.statement_of(w) == start and w not in reached]
    temporaries = set(map(id, context.temporaries.copy().values()))
    earlier = (steps[at] for at in reached if at < address)
    return address not in reached or not any(_has_effect(step, temporaries) for step in earlier)


def waits_halfway(steps: Steps, context: Context) -> bool:
    """Says whether a statement may wait for the user after it has changed something."""
    waits = (at for at, step in steps.items() if any(map(_asks, step.values)))
    return not all(can_restart(steps, at, context) for at in waits)


def _asks(value: Expr) -> bool:
    return value.op is Op.CALL and getattr(value.data.function, "awaits_keys", False)


def _has_effect(step: Step, temporaries: set[int]) -> bool:
    if step.op is StepOp.ASSIGN and id(step.values[0].data) not in temporaries:
        return True
    calls = (node.data for node in step.uses() if node.op is Op.CALL)
    return any(not (call.pure or getattr(call.function, "is_repeatable", False)) for call in calls)
