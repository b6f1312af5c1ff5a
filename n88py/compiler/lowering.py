"""The program as steps, each statement translated when it is first asked for."""

from n88py.compiler.builder import Context
from n88py.compiler.steps import Step
from n88py.compiler.translator import Keywords, Translator
from n88py.runtime import places
from n88py.runtime.errors import BasicError, Error
from n88py.syntax import tree


class Lowering(dict[int, Step]):
    """By place. It holds for as long as the program and its settings stay the same."""

    def __init__(self, context: Context, keywords: Keywords) -> None:
        super().__init__()
        self._context = context
        self._keywords = keywords
        self._direct: set[int] = set()

    def __missing__(self, where: int) -> Step:
        start = places.statement_of(where)
        steps = self.translate(start).finish()
        self.update(steps)
        if places.line_of(where) == places.DIRECT:
            self._direct.update(steps)
        return steps.get(where, steps[start])

    def forget_direct_line(self) -> set[int]:
        stale, self._direct = self._direct, set()
        for where in stale:
            del self[where]
        return stale

    def translate(self, where: int) -> Translator:
        code = Translator(self._context, self._keywords, where)
        state = code.state
        if places.line_of(where) == places.END_OF_PROGRAM or code.after == where:
            code.conclude(state.finish, where)
            return code
        if state.settings.watched and places.line_of(where) != places.DIRECT:
            code.do(state.statement_starts, where, leaves=True)
        statement = state.program.statement(where)
        while True:
            try:
                self._statement(code, statement)
            except BasicError as error:
                code.fail(error)
            except RecursionError:
                code.fail(BasicError(Error.OUT_OF_MEMORY, "the expression is nested too deeply"))
            if not code.end_pass():
                return code

    def _statement(self, code: Translator, statement: tree.Statement) -> None:
        if fault := statement.fault:
            number = Error.MISSING_OPERAND if fault.missing_operand else Error.SYNTAX
            error = BasicError(number, fault.detail)
            error.column = fault.offset
            raise error
        if ("statement", statement.name) not in self._keywords:
            raise BasicError(Error.SYNTAX, f"{statement.name} is not a statement")
        code.invoke(self._keywords["statement", statement.name], statement.arguments)
