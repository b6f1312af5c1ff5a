"""Keeps the view's text and the program in memory the same.

What is typed is a draft until it is settled. Then each row gets a number of its own and goes to
its place, and the changes go to the program.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable

from n88py import keywords
from n88py.frontends.code_view import alphabet
from n88py.frontends.code_view.editor import Editor
from n88py.frontends.code_view.numbering import Plan, free_number, plan_for
from n88py.frontends.code_view.reading import Place, Row, read
from n88py.interpreter.debugger.status import Phase
from n88py.machine import Machine
from n88py.messages import translate
from n88py.runtime.code_address import LAST_LINE
from n88py.runtime.program import Program
from n88py.runtime.renumbering import renumber
from n88py.storage.formats.listing import MAX_LINE_BYTES
from n88py.syntax.lexer import may_have

_MOST_NAMED, _FEW_MOVED = 8, 100
_LONGEST_BODY = MAX_LINE_BYTES - len(f"{LAST_LINE} ")


class Source:
    def __init__(self, machine: Machine, say: Callable[[str], None]) -> None:
        self._machine, self._debugger, self._say = machine, machine.debugger, say
        self.editor = Editor()
        self.graphic = False
        self.bodies: dict[int, bytes] = {}
        """These are the settled lines, without their numbers."""
        self.rows: dict[int, str] = {}
        self.unsent: dict[int, bytes | None] = {}
        """A running program does not get these changes until none of them has a syntax error."""
        self.settled_text = ""
        self._version, self._name = -1, machine.name

    @property
    def has_draft(self) -> bool:
        return self.editor.text != self.settled_text

    @property
    def is_typing(self) -> bool:
        """A number that was only offered for a new line does not count."""
        return self.has_draft and not self.row.is_blank

    @property
    def is_unsaved(self) -> bool:
        return self.is_typing or bool(self.unsent) or self._debugger.unsaved

    @property
    def row(self) -> Row:
        """This is the row that the cursor is in."""
        return read(self.editor.document.lines[self.editor.place[0]], self.graphic)

    @property
    def place(self) -> Place:
        return Place(self.row.number or 0, self.editor.place[1])

    def follow(self, graphic: bool) -> None:
        """Shows any change that was made to the program elsewhere, as by LOAD or RENUM."""
        if self.unsent and self._version == self._debugger.version:
            self._send({})
        if (self._version, self.graphic) == (self._debugger.version, graphic):
            return
        self._version, self.graphic, self.unsent = self._debugger.version, graphic, {}
        self._machine.edits.draft = {}
        lines, (row, column) = self._debugger.lines(), self.editor.place
        self.rows = {number: alphabet.decode(text, graphic) for number, text in lines.items()}
        self.bodies = {number: text.partition(b" ")[2] for number, text in lines.items()}
        is_another = self._name != self._machine.name or not self.settled_text
        self._name, self.settled_text = self._machine.name, "\n".join(self.rows.values())
        self.editor.remember()
        if is_another:
            row, column = 0, 0
        self.editor.rewrite(list(self.rows.values()) or [""], row, column)
        if not self.rows:
            self.settle()
        if is_another:
            self.editor.forget()

    def save(self, name: str) -> None:
        self.settle()
        self._send({}, at_once=True)
        self._debugger.save(name)
        self._name = self._machine.name

    def insert(self, text: str) -> None:
        """Types or pastes text."""
        editor, row = self.editor, self.row
        text = self.admitted(text)
        after_offer = row.is_blank and row.start and editor.document.char_before_cursor == " "
        if after_offer and read(text.partition("\n")[0], self.graphic).number is not None:
            editor.select(editor.cursor - editor.place[1], editor.cursor)  # The user's number wins.
        if "\n" in text:
            self._insert_rows(text)
        else:
            editor.insert(text)

    def admitted(self, text: str) -> str:
        """Returns text as the program can hold it, and tells the user of any change."""
        if lacking := " ".join(alphabet.lacking(text, self.graphic)[:_MOST_NAMED]):
            codes = " ".join(f"U+{ord(character):04X}" for character in lacking[::2])
            taken = alphabet.admitted(lacking, self.graphic)
            self._say(translate("This screen has no character for {}. It became: {}", codes, taken))
        return alphabet.admitted(text, self.graphic)

    def break_line(self) -> None:
        """Starts a new line. In a line's number, that is a line above it."""
        editor, row, column = self.editor, self.row, self.editor.place[1]
        if column <= row.start and not (row.is_blank or editor.selected):
            editor.move_to(editor.cursor - column)
            editor.insert(" " * row.indent + "\n")
            editor.move_to(editor.cursor - 1)
            self.settle()
        else:
            self._insert_rows("\n" + " " * row.indent)

    def _insert_rows(self, text: str) -> None:
        """If the rest of the split line starts with digits, a line number goes before them."""
        document, (above, _, last) = self.editor.document, text.rpartition("\n")
        index, column = document.translate_index_to_position(document.selection_range()[1])
        line = document.lines[index]
        row, rest = read(line, self.graphic), read(line[column:], self.graphic)
        is_in_body = column > 0 and column >= row.start
        if is_in_body and rest.number is not None and not last.strip():
            numbers, own = sorted(self.rows), row.number or self.place.line
            free = free_number(numbers, bisect_right(numbers, own))
            # A row that repeats the line's own number is given a new one when it is settled.
            number = own if above or free is None else free
            text = f"{above}\n{number} {last}"
        self.editor.insert(text)
        self.settle()

    def excess(self) -> str:
        """Says why no program could hold the draft, if that is so."""
        rows = self.editor.document.lines
        if len(rows) > LAST_LINE:
            return translate("A program can have {:,} lines at most.", LAST_LINE)
        long_rows = [read(row, self.graphic) for row in rows if len(row) > _LONGEST_BODY // 2]
        changed = (row for row in long_rows if row.body != self.bodies.get(row.number or 0))
        if any(len(row.body) > _LONGEST_BODY for row in changed):
            return translate("A line can have {:,} bytes at most.", _LONGEST_BODY)
        return ""

    def keep(self) -> None:
        """Brings RECOVER's copy up to date, with all that the program has not been given yet."""
        drafted = self._changes(self._plan) if self.has_draft else {}
        changes = self.unsent | drafted
        self._machine.edits.draft = {number: body for number, body in changes.items() if body}
        self._machine.edits.keep()

    def settle(self) -> None:
        if (self.has_draft or not self.rows) and not self.excess():
            plan = self._plan
            self._say(plan.remark)
            self._carry_out(plan)

    def renumber(self) -> None:
        """Numbers all lines in tens, or in smaller steps if there are too many."""
        self.editor.remember()
        plan = self._plan
        self._carry_out(plan.renumbered([None] * len(plan.keys)))

    def go_to(self, place: Place) -> None:
        """Moves the cursor to a line, or to the first line after that number."""
        rows = self.editor.document.lines
        row = bisect_left(rows, place.line, key=lambda row: read(row, self.graphic).number or 0)
        self.editor.move_to(self.editor.document.translate_row_col_to_index(row, place.column))

    @property
    def _plan(self) -> Plan:
        rows = self.editor.document.lines
        return plan_for(self.rows, rows, self.editor.place[0], self.graphic)

    def _changes(self, plan: Plan) -> dict[int, bytes | None]:
        typed, renamed = {key: row.folded for key, row in plan.typed.items()}, plan.renamed
        lines = {renamed.get(key, key): body for key, body in typed.items()}
        if moved := plan.moved:
            bodies, keys = self.bodies | typed, plan.keys
            if len(moved) < _FEW_MOVED:  # Most lines cannot refer to these, and need no parsing.
                names = frozenset(map(str, moved))
                keys = [key for key in keys if key in moved or may_have(bodies[key], names)]
            numbers = {key: renamed.get(key, key) for key in keys}
            lines |= renumber(Program(keywords.parser(), bodies), numbers)[0]
        changes = dict.fromkeys([*plan.replaced, *moved]) | lines
        return {number: body for number, body in changes.items() if body != self.bodies.get(number)}

    def _carry_out(self, plan: Plan) -> None:
        changes, indent = self._changes(plan), self.row.indent
        from_end = len(self.editor.document.current_line_after_cursor)
        for number, body in changes.items():
            if body is None:
                del self.bodies[number], self.rows[number]
            else:
                self.bodies[number] = body
                self.rows[number] = alphabet.decode(b"%d %s" % (number, body), self.graphic)
        numbers = sorted(self.rows)
        rows = list(map(self.rows.__getitem__, numbers))
        self.settled_text = "\n".join(rows)
        row = -1 if plan.cursor_key is None else plan.keys.index(plan.cursor_key)
        if plan.is_cursor_in_blank:
            row += 1
            offer = free_number(numbers, row)
            rows.insert(row, ("" if offer is None else f"{offer} ") + " " * indent)
        self.editor.rewrite(rows, row, len(rows[row]) - from_end)
        self.unsent |= changes
        self._send(plan.moved)

    def _send(self, moved: dict[int, int], at_once: bool = False) -> None:
        may_wait = self._debugger.status.phase is Phase.RUNNING and not (moved or at_once)
        if self.unsent and not (may_wait and self.faulty_line):
            changes, self.unsent, self._version = self.unsent, {}, -1
            self._machine.edits.draft = {}
            self._say(" ".join(self._debugger.edit(changes, moved)))
            self._version = self._debugger.version

    @property
    def faulty_line(self) -> Place | None:
        """This is the first line whose syntax error keeps the changes from a running program."""
        lines = sorted(self.unsent.keys() & self.rows.keys())
        return next((Place(n) for n in lines if read(self.rows[n], self.graphic).faults), None)
