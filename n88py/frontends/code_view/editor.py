"""Text with a cursor, a selection and undo, on prompt_toolkit's buffer."""

from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document
from prompt_toolkit.search import SearchDirection, SearchState


class Editor:
    def __init__(self, text: str = "") -> None:
        self._buffer = Buffer(document=Document(text))
        self._typed_to: int | None = None
        """Typing that goes on from this place is undone together with what came before it."""

    @property
    def document(self) -> Document:
        return self._buffer.document

    @property
    def text(self) -> str:
        return self._buffer.text

    @property
    def cursor(self) -> int:
        return self._buffer.cursor_position

    @property
    def place(self) -> tuple[int, int]:
        """The place is the cursor's row and column."""
        return self.document.translate_index_to_position(self.cursor)

    @property
    def selected(self) -> str:
        start, end = self.document.selection_range()
        return self.text[start:end]

    def move_to(self, index: int, selecting: bool = False) -> None:
        if not selecting:
            self._buffer.exit_selection()
        elif not self._buffer.selection_state:
            self._buffer.start_selection()
        self._buffer.cursor_position, self._typed_to = index, None

    def select(self, start: int, end: int) -> None:
        self.move_to(start)
        self.move_to(end, selecting=True)

    def select_word(self) -> None:
        before, after = self.document.find_boundaries_of_current_word()
        self.select(self.cursor + before, self.cursor + after)

    def select_line(self) -> None:
        start = self.cursor + self.document.get_start_of_line_position()
        self.select(start, start + len(self.document.current_line) + 1)

    def insert(self, text: str) -> None:
        """Puts text in place of the selection, or at the cursor."""
        start, end = self.document.selection_range()
        is_typing = len(text) == 1 and text != "\n"
        if not (is_typing and self.cursor == self._typed_to):
            self._buffer.save_to_undo_stack()
        self._buffer.exit_selection()
        changed = self.text[:start] + text + self.text[end:]
        self._buffer.document = Document(changed, start + len(text))
        self._typed_to = self.cursor if is_typing else None

    def erase_to(self, index: int) -> None:
        """Erases the selection, or else what lies between the cursor and an index."""
        if not self.selected:
            self.select(self.cursor, index)
        if self.selected:
            self.insert("")

    def rewrite(self, rows: list[str], row: int, column: int) -> None:
        """Changes the whole text. This is no step of its own for undo."""
        text, row = "\n".join(rows), min(row, len(rows) - 1)
        cursor = sum(map(len, rows[:row])) + row + min(max(column, 0), len(rows[row]))
        if (text, cursor) != (self.text, self.cursor):
            self._buffer.document, self._typed_to = Document(text, cursor), None

    def remember(self) -> None:
        """Makes the text as it is now a step that undo comes back to."""
        self._buffer.save_to_undo_stack()

    def forget(self) -> None:
        self._buffer.reset(self.document)

    def undo(self) -> None:
        self._buffer.undo()
        self.move_to(self.cursor)

    def redo(self) -> None:
        self._buffer.redo()
        self.move_to(self.cursor)

    def find(self, text: str, backwards: bool = False, again: bool = False) -> bool:
        """Selects the nearest match in any letter case, going round the end if it must.

        A match that is selected already counts, unless the search is made `again`.
        """
        direction = SearchDirection.BACKWARD if backwards else SearchDirection.FORWARD
        start, end = self.document.selection_range()
        self.move_to(end if again and not backwards else start)
        self._buffer.apply_search(SearchState(text, direction, ignore_case=True))
        is_found = self.text[self.cursor : self.cursor + len(text)].lower() == text.lower()
        if is_found:
            self.select(self.cursor, self.cursor + len(text))
        return is_found

    def destination(self, key: str) -> int | None:
        """Returns the index to which a key moves the cursor, if it moves it along the text."""
        document, cursor = self.document, self.cursor
        match key:
            case "Left":
                return max(cursor - 1, 0)
            case "Right":
                return cursor + 1
            case "Ctrl+Left":
                return cursor + (document.find_previous_word_beginning() or -cursor)
            case "Ctrl+Right":
                return cursor + (document.find_next_word_beginning() or len(self.text))
            case "Home":
                return cursor + document.get_start_of_line_position()
            case "End":
                return cursor + document.get_end_of_line_position()
            case "Ctrl+Home":
                return 0
            case "Ctrl+End":
                return len(self.text)
        return None

    def press(self, key: str) -> None:
        """Does what a key does in any field of text."""
        unshifted = key.replace("Shift+", "")
        erasing = unshifted.replace("Backspace", "Left").replace("Delete", "Right")
        if key == "Ctrl+A":
            self.select(0, len(self.text))
        elif key in ("Left", "Right") and self.selected:
            self.move_to(self.document.selection_range()[key == "Right"])
        elif (index := self.destination(unshifted)) is not None:
            self.move_to(index, selecting=key != unshifted)
        elif (index := self.destination(erasing)) is not None:
            self.erase_to(index)
