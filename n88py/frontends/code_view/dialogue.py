"""The rows under the listing, where the view says something or asks a question."""

from collections.abc import Callable
from typing import NamedTuple

from n88py.frontends.code_view.editor import Editor
from n88py.frontends.code_view.grid import Box, Colour, Grid, width
from n88py.messages import translate
from n88py.messages.wrapping import wrap

_FEWEST_ROWS, _MOST_ROWS = 2, 5


class Remark(NamedTuple):
    text: str
    ink: Colour = Colour.NOTE


class Question(NamedTuple):
    prompt: str
    on_answer: Callable[[str], object]
    on_change: Callable[[str], object] | None = None
    """A question that has this is answered as it is typed, and stays open after Enter."""


class Dialogue:
    def __init__(self) -> None:
        self.box = Box(0, 0, 80, _FEWEST_ROWS)
        self.said: list[str] = []
        self.question: Question | None = None
        self.field = Editor()

    def say(self, sentence: str) -> None:
        """Shows a sentence until the user's next key or click."""
        if sentence and sentence not in self.said:
            self.said.append(sentence)

    def ask(self, question: Question, offer: str = "") -> None:
        self.question, self.field = question, Editor(offer)
        self.field.select(0, len(offer))

    def dismiss(self) -> None:
        self.question = None

    def answer(self) -> None:
        """Hands over the answer. If that raises an error, the question stays open."""
        if question := self.question:
            question.on_answer(self.field.text)
            if self.question is question and not question.on_change:
                self.dismiss()

    def insert(self, text: str) -> None:
        self.field.insert(" ".join(text.splitlines()))
        self._note_change()

    def press(self, key: str) -> None:
        before = self.field.text
        self.field.press(key)
        if key == "Enter":
            self.answer()
        elif self.field.text != before:
            self._note_change()

    def remark(self, otherwise: Remark) -> Remark:
        if self.said:
            return Remark(" ".join(self.said))
        return Remark(self.question.prompt, Colour.TEXT) if self.question else otherwise

    def height(self, remark: Remark, columns: int) -> int:
        rows = len(wrap(remark.text, columns - 2)) + bool(self.question)
        return min(max(rows, _FEWEST_ROWS), _MOST_ROWS)

    def draw(self, grid: Grid, remark: Remark, has_caret: bool) -> None:
        box = self.box
        grid.fill(box, Colour.BAR)
        rows = wrap(remark.text, box.width - 2)[: box.height - bool(self.question)]
        for y, text in enumerate(rows, box.y):
            grid.write(Box(box.x + 1, y, box.width - 2), text, remark.ink)
        if self.question:
            y, right = box.y + box.height - 1, box.x + box.width
            for label, action in (translate("Cancel"), self.dismiss), ("OK", self.answer):
                right -= width(label) + 3
                grid.put_button(Box(right, y, width(label) + 2), label, action)
            self._draw_field(grid, Box(box.x + 1, y, right - box.x - 2), has_caret)

    def _draw_field(self, grid: Grid, box: Box, has_caret: bool) -> None:
        text, cursor = self.field.text, self.field.cursor
        starts = range(max(cursor - box.width, 0), cursor + 1)
        first = next(start for start in starts if width(text[start:cursor]) < box.width)
        left, right = (
            min(width(text[first:end]), box.width) for end in self.field.document.selection_range()
        )
        grid.fill(box, Colour.PAPER)
        grid.fill(Box(box.x + left, box.y, right - left), Colour.SELECTED)
        grid.write(box, text[first:], Colour.TEXT)
        if has_caret:
            grid.put_caret(box.x + width(text[first:cursor]), box.y)

    def _note_change(self) -> None:
        if self.question and self.question.on_change:
            self.question.on_change(self.field.text)
