"""The parts of the view put together, and the table of what the user can do with them."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from n88py.charset import printable
from n88py.frontends.code_view import browser, toolbar
from n88py.frontends.code_view.browser import Browser
from n88py.frontends.code_view.dialogue import Dialogue, Question, Remark
from n88py.frontends.code_view.grid import Colour
from n88py.frontends.code_view.inspector import Inspector
from n88py.frontends.code_view.listing import Listing, Marks
from n88py.frontends.code_view.panel import Item, Page, Panel
from n88py.frontends.code_view.runner import Runner
from n88py.frontends.code_view.source import Source
from n88py.frontends.code_view.study import Study
from n88py.frontends.code_view.toolbar import Command
from n88py.interpreter.debugger.status import Phase
from n88py.machine import Machine
from n88py.messages import translate
from n88py.runtime.errors import BasicError, Error

_OTHER_KEYS = {"Ctrl+Shift+Z": "Ctrl+Y", "Shift+Insert": "Ctrl+V", "Shift+Enter": "Enter"}
_OTHER_KEYS |= {"Ctrl+Insert": "Ctrl+C", "Shift+Delete": "Ctrl+X"}
_INDENT = "  "


class Surroundings(Protocol):
    """This is what the view needs of its host."""

    def copy(self, text: str) -> str:
        """Puts text on the clipboard. Returns what went wrong, if anything."""

    def has_keyboard(self) -> bool:
        """Without a keyboard, the view names no keys."""

    def has_room_for_code(self) -> bool: ...

    def paste(self) -> None:
        """Gives the clipboard's text to the view's `type`, now or soon."""


class Workbench:
    def __init__(
        self,
        machine: Machine,
        host: Surroundings,
        leave: Callable[[], None],
        close: Callable[[], None],
    ) -> None:
        """`leave` gives the keys to the machine's screen, and `close` closes the view."""
        self._machine, self._host, self._leave = machine, host, leave
        self.dialogue = dialogue = Dialogue()
        self.source = source = Source(machine, dialogue.say)
        self.listing, self.study = Listing(source), Study(machine, source)
        self.browser = Browser(source, self.study, dialogue)
        self._inspector = inspector = Inspector(machine, source, dialogue)
        self.runner = Runner(machine, source, inspector, dialogue)
        self._topic = ""
        self.names_keys = host.has_keyboard()
        self._variables = Page(translate("Variables"), inspector.variables)
        self._stack = Page(translate("Stack"), partial(inspector.stack, self.browser.visit))
        self._problems = Page(translate("Problems"), self.browser.problems)
        self._outline = Page(translate("Outline"), self.browser.outline)
        self._help = Page(translate("Help"), self._explanation)
        self._all = Page(translate("Commands"), self._all_commands)
        tabs = self._variables, self._stack, self._problems, self._outline, self._help
        self.panel = Panel(tabs)
        self.close = close
        self.commands = self._commands()
        self._busy: dict[int, float] = {}

    def _commands(self) -> list[Command]:
        debugger, runner, browser = self._machine.debugger, self.runner, self.browser

        def run(how: Callable[[], None]) -> None:
            runner.start(how)
            self._leave()

        def step(how: Callable[[], str | None]) -> Callable[[], None]:
            return partial(runner.start, how, stepping=True)

        def page(shown: Page) -> Callable[[], None]:
            return partial(self.panel.show, shown, takes_keys=True)

        return [
            Command("F5", translate("Run, or go on"), partial(run, debugger.go_on)),
            Command("F6", translate("Pause"), runner.pause),
            Command("F8", translate("Step into"), step(debugger.step_into)),
            Command("F10", translate("Step over"), step(debugger.step_over)),
            Command("Shift+F8", translate("Step back"), step(debugger.step_back)),
            Command("Ctrl+Z", translate("Undo"), self.source.editor.undo),
            Command("Ctrl+S", translate("Save"), self._save),
            Command("F9", translate("Breakpoint on or off"), runner.toggle_breakpoint),
            Command("Ctrl+F", translate("Find"), browser.ask_to_find),
            Command("Shift+F10", translate("Step out"), step(debugger.step_out)),
            Command("Shift+F5", translate("Run from the start"), partial(run, debugger.restart)),
            Command("Shift+F6", translate("Stop, and go to Ok"), partial(run, debugger.stop)),
            Command("F7", translate("Run to the cursor"), runner.run_to_cursor),
            Command("Shift+F9", translate("Conditional breakpoint"), runner.ask_for_condition),
            Command("Ctrl+Enter", translate("Apply this line now"), self.source.settle),
            Command("F4", translate("Variables"), page(self._variables)),
            Command("Shift+F4", translate("Watch an expression"), self._watch),
            Command("F2", translate("Outline"), page(self._outline)),
            Command("Shift+F2", translate("Problems"), page(self._problems)),
            Command("F1", translate("Help for this keyword"), self._explain),
            Command("Ctrl+J", translate("Jump to the target"), browser.jump),
            Command("Ctrl+B", translate("Back from the jump"), browser.go_back),
            Command("Ctrl+G", translate("Go to a line or label"), browser.ask_for_line),
            Command("F3", translate("Find the next"), browser.find_again),
            Command(
                "Shift+F3",
                translate("Find the one before"),
                partial(browser.find_again, backwards=True),
            ),
            Command("Ctrl+H", translate("Replace everywhere"), browser.ask_to_replace),
            Command("Ctrl+Y", translate("Redo"), self.source.editor.redo),
            Command("Ctrl+X", translate("Cut"), partial(self._copy, cutting=True)),
            Command("Ctrl+C", translate("Copy"), self._copy),
            Command("Ctrl+V", translate("Paste"), self._host.paste),
            Command("Ctrl+L", translate("Renumber the lines"), self.source.renumber),
            Command("Ctrl+E", translate("Save under a new name"), self._ask_for_name),
            Command("Ctrl+P", translate("List these commands"), page(self._all)),
            Command("Esc", translate("Give keys to the screen"), self._leave),
            Command("Ctrl+Shift+D", translate("Close the code view"), self.close),
        ]

    def refresh(self) -> None:
        """Reads what is shown of the run. The program must stand still meanwhile."""
        debugger = self._machine.debugger
        self._busy = debugger.busy_lines() if debugger.status.phase is Phase.RUNNING else {}
        self.panel.refresh()

    @property
    def title(self) -> str:
        name = printable(self._machine.name) or translate("New program")
        return f"{name}{'*' * self.source.is_unsaved}  {self.runner.state}"

    @property
    def marks(self) -> Marks:
        debugger = self._machine.debugger
        return Marks(debugger.status, debugger.breakpoints, self._busy, self.study.findings_in)

    @property
    def remark(self) -> Remark:
        """This is what the rows under the listing say now."""
        syntax = Remark(self.browser.topic_here.syntax, Colour.DIM)
        return self.dialogue.remark(self.runner.remark or self.browser.finding_here or syntax)

    @property
    def shows_problems(self) -> bool:
        return self.panel.page is self._problems

    def press(self, key: str) -> None:
        self.dialogue.said.clear()
        key = _OTHER_KEYS.get(key, key)
        command = next((command for command in self.commands if command.key == key), None)
        if key == "Esc" and (self.dialogue.question or self.panel.chosen is not None):
            self.focus_listing()
        elif command and key in ("Ctrl+X", "Ctrl+C", "Ctrl+V"):
            command.action()
        elif command:
            self.focus_listing()
            command.action()
        elif self.dialogue.question:
            self.dialogue.press(key)
        elif self.panel.chosen is not None:
            self.panel.press(key)
        else:
            self._edit(key)

    def type(self, text: str) -> None:
        self.dialogue.said.clear()
        self.panel.chosen = None
        if self.dialogue.question:
            self.dialogue.insert(text)
        else:
            self.source.insert(text)

    def focus_listing(self) -> None:
        self.dialogue.dismiss()
        self.panel.chosen = None

    def _edit(self, key: str) -> None:
        editor, page = self.source.editor, self.listing.box.height - 1
        unshifted = key.removeprefix("Shift+")
        if strips := {"Up": -1, "Down": 1, "Pageup": -page, "Pagedown": page}.get(unshifted):
            if abs(strips) > 1:
                self.listing.scroll(strips)
            editor.move_to(self.listing.index_below(strips), selecting=key != unshifted)
        elif key == "Enter":
            self.source.break_line()
        elif key == "Tab":
            self.source.insert(_INDENT)
        else:
            editor.press(key)

    def _copy(self, cutting: bool = False) -> None:
        """With nothing selected, this takes the cursor's whole line."""
        editor = self.dialogue.field if self.dialogue.question else self.source.editor
        if not editor.selected:
            editor.select_line()
        problem = self._host.copy(editor.selected)
        self.dialogue.say(problem)
        if cutting and not problem:
            editor.insert("")

    def _watch(self) -> None:
        self.panel.show(self._variables)
        self._inspector.ask_for_watch()

    def _explain(self) -> None:
        self._topic = self.browser.topic_here.name
        self.panel.show(self._help, takes_keys=True)

    def _all_commands(self) -> list[Item]:
        return toolbar.items(self.commands, self.names_keys)

    def _explanation(self) -> list[Item]:
        return browser.explanation(self._topic, self.panel.box.width - 3)

    def _save(self) -> None:
        if not (name := self._machine.name):
            self._ask_for_name()
            return
        try:
            self._save_as(name)
        except BasicError as error:
            if error.number != Error.WRITE_PROTECTED:
                raise
            prompt = translate("{} is write-protected. Save a copy under which name?", name)
            self.dialogue.ask(Question(prompt, self._save_as), name.rpartition(":")[2])

    def _ask_for_name(self) -> None:
        question = Question(
            translate("Save under which name? An example is GAME.BAS."), self._save_as
        )
        self.dialogue.ask(question, self._machine.name)

    def _save_as(self, name: str, may_replace: str = "") -> None:
        self.source.settle()
        if name != may_replace and self._machine.debugger.holds_other_work(name):
            prompt = translate("{} holds other lines. OK replaces it, or type a new name.", name)
            self.dialogue.ask(Question(prompt, partial(self._save_as, may_replace=name)), name)
            return
        self.source.save(name)
        self.dialogue.say(translate("{} is saved.", self._machine.name))
