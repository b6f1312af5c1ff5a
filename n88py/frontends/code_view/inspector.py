"""Shows the variables, the watched expressions and the stack, and changes values."""

from collections.abc import Callable
from functools import partial

from n88py.frontends.code_view.dialogue import Dialogue, Question
from n88py.frontends.code_view.grid import Colour, width
from n88py.frontends.code_view.panel import Action, Item
from n88py.frontends.code_view.reading import Place
from n88py.frontends.code_view.source import Source
from n88py.machine import Machine
from n88py.messages import about, translate
from n88py.runtime.errors import BasicError
from n88py.syntax.lexer import TokenKind

_ELEMENTS_AT_ONCE = 200
_VALUE_CELLS = {"%": len("-32768"), "!": len("-1.23456E-10"), "#": len("-1.234567890123456D-10")}


class Inspector:
    def __init__(self, machine: Machine, source: Source, dialogue: Dialogue) -> None:
        self._debugger, self._source, self._dialogue = machine.debugger, source, dialogue
        self._watches: list[str] = []
        self._array: tuple[str, int] | None = None
        """This array is shown in place of the variables, from this element on."""
        self._before_step: dict[str, str] | None = None

    def note_values(self, stepping: bool) -> None:
        """After a step, the variables that it has changed stand out."""
        self._before_step = dict(self._debugger.variables()) if stepping else None

    def variables(self) -> list[Item]:
        """Lists the watches, and then the variables. Those in the cursor's line come first."""
        if self._array:
            return self._elements(*self._array)
        tokens, before = self._source.row.tokens, self._before_step
        here = {_stem(token.text) for token in tokens if token.kind is TokenKind.NAME}
        changed, near, others = list[Item](), list[Item](), list[Item]()
        for name, value in self._debugger.variables():
            if before is not None and before.get(name) != value:
                changed.append(self._variable(name, value, Colour.NOTE))
            elif _stem(name) in here:
                near.append(self._variable(name, value, Colour.TEXT))
            else:
                others.append(self._variable(name, value, Colour.DIM))
        adding = _button(translate("+ Watch an expression"), self.ask_for_watch)
        return [*map(self._watch, range(len(self._watches))), adding, *near, *changed, *others]

    def stack(self, visit: Callable[[Place], None]) -> list[Item]:
        items = [Item(text, partial(visit, Place(line))) for text, line in self._debugger.stack()]
        return items or [Item(translate("No loop or GOSUB is open."), ink=Colour.DIM)]

    def ask_for_watch(self) -> None:
        selected = self._source.editor.selected.partition("\n")[0]
        self._ask_to_watch(len(self._watches), translate("Watch which expression?"), selected)

    def _variable(self, name: str, value: str, ink: Colour) -> Item:
        array, bracket, _ = name.partition("(")
        if bracket:
            return Item(f"{name} = {value}", partial(self._open, array), ink, cells=0)
        return _item(name, value, partial(self._change, name, value), ink)

    def _watch(self, index: int) -> Item:
        expression = self._watches[index]
        prompt = translate("Change the watched expression, or erase it to stop watching.")
        action = partial(self._ask_to_watch, index, prompt, expression)
        try:
            value = self._debugger.value_of(expression)
        except BasicError as error:
            return _item(expression, error.message, action, Colour.FAULT)
        return _item(expression, value, action, Colour.LABEL)

    def _ask_to_watch(self, index: int, prompt: str, offer: str) -> None:
        def watch(expression: str) -> None:
            self._watches[index : index + 1] = [expression.strip()] if expression.strip() else []
            self._array = None
            try:
                self._debugger.value_of(expression.strip() or "0")
            except BasicError as error:
                self._dialogue.say(describe(error))

        self._dialogue.ask(Question(prompt, watch), offer)

    def _open(self, array: str, first: int = 0) -> None:
        self._array = (array, first) if array else None

    def _elements(self, array: str, first: int) -> list[Item]:
        elements = self._debugger.elements(array, first, _ELEMENTS_AT_ONCE + 1)
        items = [_button(translate("< All variables"), partial(self._open, ""))]
        if len(elements) > _ELEMENTS_AT_ONCE:
            more = partial(self._open, array, first + _ELEMENTS_AT_ONCE)
            items.append(_button(translate("> Later elements"), more))
        for name, value in elements[:_ELEMENTS_AT_ONCE]:
            items.append(_item(name, value, partial(self._change, name, value), Colour.TEXT))
        return items

    def _change(self, name: str, value: str) -> None:
        assign = partial(self._debugger.assign, name)
        self._dialogue.ask(Question(translate("What is the new value of {}?", name), assign), value)


def describe(error: BasicError) -> str:
    return about(error.message, error.detail).for_user()


def _item(name: str, value: str, action: Action, ink: Colour) -> Item:
    """The room for a value goes by its type, so that the columns stand still while it changes."""
    room = _VALUE_CELLS.get(name.partition("(")[0][-1], _VALUE_CELLS["!"])
    return Item(f"{name} = {value}", action, ink, len(f"{name} = ") + room)


def _button(text: str, action: Action) -> Item:
    return Item(text, action, Colour.KEYWORD, width(text))


def _stem(name: str) -> str:
    """Returns a name without its type or its subscripts."""
    return name.partition("(")[0].rstrip("%!#$")
