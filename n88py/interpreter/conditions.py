"""The conditions of breakpoints. Evaluating one must not change the run that it watches."""

from functools import lru_cache

from n88py.compiler.declarations import Effect
from n88py.interpreter.core import Interpreter
from n88py.keywords import find
from n88py.runtime.errors import BasicError, Error, illegal
from n88py.syntax import tree


class Conditions:
    def __init__(self, interpreter: Interpreter) -> None:
        self._interpreter, self._state = interpreter, interpreter.parts.state
        self._parse = lru_cache(self._state.program.parser.parse_expression)

    def holds(self, condition: bytes) -> bool:
        """Raises BasicError if the condition cannot be evaluated, or would change the run."""
        if not isinstance(expression := self._parse(condition), tree.Fault):
            self._refuse_changes(expression)
        value = self._interpreter.evaluate(condition)
        if isinstance(value, bytes):
            raise BasicError(Error.TYPE_MISMATCH, "a string stands where a number is needed")
        return bool(value)

    def _refuse_changes(self, expression: tree.Expression) -> None:
        typed, variables = self._state.settings.typed, self._state.variables
        bodies = {function.name: function.body for function in self._state.settings.functions}
        pending = [expression]
        while pending:
            for node in tree.walk([pending.pop()]):
                match node:
                    case tree.Call(name) if Effect.CONSUMES in find(name, "function").effects:
                        raise illegal("{} would change the run", name)
                    case tree.Call(name) if name.startswith("FN") and typed(name[2:]) in bodies:
                        pending.append(bodies.pop(typed(name[2:])))
                    case tree.Variable(name, (_, *_)) if not variables.array(typed(name)).shape:
                        # Reading an element would make the array, and a later DIM would then fail.
                        raise illegal("the array {} has had no DIM", typed(name))
