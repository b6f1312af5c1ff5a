"""The ways to get about a program: search, jumps, the outline, the problems and help."""

import re
from functools import partial

from n88py.frontends.code_view.dialogue import Dialogue, Question, Remark
from n88py.frontends.code_view.grid import Colour
from n88py.frontends.code_view.panel import Item
from n88py.frontends.code_view.reading import Place, Topic
from n88py.frontends.code_view.source import Source
from n88py.frontends.code_view.study import Study
from n88py.interpreter.checking import Finding
from n88py.keywords import manual
from n88py.messages import translate
from n88py.messages.wrapping import wrap
from n88py.syntax import lexer

_MOST_ITEMS = 2000


class Browser:
    def __init__(self, source: Source, study: Study, dialogue: Dialogue) -> None:
        self._source, self._editor = source, source.editor
        self._study, self._dialogue = study, dialogue
        self._sought = ""
        self._departures: list[Place] = []

    def visit(self, place: Place) -> None:
        """Goes to a place, from which `go_back` returns."""
        self._source.settle()
        self._departures.append(self._source.place)
        self._source.go_to(place)

    def go_back(self) -> None:
        if self._departures:
            self._source.settle()
            self._source.go_to(self._departures.pop())
        else:
            self._dialogue.say(translate("There is no jump to go back from."))

    def jump(self) -> None:
        """Goes to the target under the cursor, or else to the next one in the line."""
        targets, column = self._source.row.targets, self._editor.place[1]
        if targets:
            self._visit_named(next((t for t in targets if t.end >= column), targets[-1]).text)
        else:
            self._dialogue.say(translate("This line has no GOTO or GOSUB to follow."))

    def ask_for_line(self) -> None:
        self._dialogue.ask(
            Question(translate("Go to which line number or label?"), self._visit_named)
        )

    def ask_to_find(self) -> None:
        self._source.settle()
        self._departures.append(self._source.place)
        prompt = translate("Find what? OK finds the next.")
        question = Question(prompt, lambda _text: self.find_again(), self._find)
        self._dialogue.ask(question, self._offer)

    def find_again(self, backwards: bool = False) -> None:
        if self._sought:
            self._find(self._sought, backwards, again=True)
        else:
            self.ask_to_find()

    def ask_to_replace(self) -> None:
        def ask_for_new(old: str) -> None:
            if old:
                prompt = translate('Replace every "{}" with what?', old)
                self._dialogue.ask(Question(prompt, partial(self._replace, old)))

        self._dialogue.ask(Question(translate("Replace what?"), ask_for_new), self._offer)

    def outline(self) -> list[Item]:
        rows = self._source.rows
        lines = [line for line in self._study.outline[:_MOST_ITEMS] if line in rows]
        items = [Item(rows[line], partial(self.visit, Place(line))) for line in lines]
        return items or self._nothing(translate("The program has no labels and no subroutines."))

    def problems(self) -> list[Item]:
        items = []
        for finding in self._study.findings[:_MOST_ITEMS]:
            text, ink = _remark(finding)
            visit = partial(self.visit, Place(finding.line, finding.column - 1))
            items.append(Item(f"{finding.line}: {text}", visit, ink))
        return items or self._nothing(translate("No problems were found."))

    @property
    def finding_here(self) -> Remark | None:
        here = self._study.findings_in(self._editor.document.current_line)
        column = self._editor.place[1] + 1
        return _remark(min(here, key=lambda found: abs(found.column - column))) if here else None

    @property
    def topic_here(self) -> Topic:
        return self._source.row.topic_at(self._editor.place[1])

    @property
    def _offer(self) -> str:
        return self._editor.selected.partition("\n")[0] or self._sought

    def _nothing(self, sentence: str) -> list[Item]:
        shown = sentence if self._study.is_done else translate("The program is being read.")
        return [Item(shown, ink=Colour.DIM)]

    def _find(self, text: str, backwards: bool = False, again: bool = False) -> None:
        self._sought = text
        if text and not self._editor.find(text, backwards, again):
            self._dialogue.say(translate('The program has no "{}".', text))

    def _replace(self, old: str, new: str) -> None:
        self._source.settle()
        new, pattern = self._source.admitted(new), re.compile(re.escape(old), re.IGNORECASE)
        rows, count = [], 0
        for row in self._editor.document.lines:
            number, space, body = row.partition(" ")
            pieces = pattern.split(body)
            rows.append(number + space + new.join(pieces))
            count += len(pieces) - 1
        self._editor.remember()
        self._editor.rewrite(rows, *self._editor.place)
        self._dialogue.say(translate("Places replaced: {}. Undo takes that back.", count))
        self._source.settle()

    def _visit_named(self, name: str) -> None:
        self._source.settle()
        name, bodies = name.strip().removeprefix("*").upper(), self._source.bodies
        if re.fullmatch(r"\d{1,9}", name):
            if int(name) not in bodies:
                self._dialogue.say(translate("There is no line {}.", name))
            return self.visit(Place(int(name)))
        for line, body in bodies.items():
            if lexer.leading_label(body) == name:
                return self.visit(Place(line))
        return self._dialogue.say(translate("There is no label *{}.", name))


def explanation(topic: str, columns: int) -> list[Item]:
    try:
        text = manual.explain(topic or "KEYWORDS", columns)
    except LookupError as error:
        text = str(error)
    rows = [row for line in text.splitlines() for row in wrap(line, columns, "  ")]
    return [Item(rows[0], ink=Colour.KEYWORD), *map(Item, rows[1:])]


def _remark(finding: Finding) -> Remark:
    return Remark(finding.message.for_user(), Colour.NOTE if finding.is_note else Colour.FAULT)
