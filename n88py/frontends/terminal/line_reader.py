"""Reads the lines of the Ok prompt with prompt_toolkit: history, completion and colours."""

import asyncio
import re
from collections.abc import Callable, Iterable
from contextlib import suppress

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, WordCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.input.typeahead import get_typeahead
from prompt_toolkit.key_binding import KeyBindings, KeyPress, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.lexers import Lexer
from prompt_toolkit.validation import ValidationError, Validator

from n88py import charset, folders, keywords
from n88py.charset import printable
from n88py.frontends.terminal.host import TerminalHost
from n88py.hardware.computer import Computer
from n88py.hardware.keyboard import CODES, Command
from n88py.messages import translate
from n88py.runtime.errors import Break, InputEnded, Interruption
from n88py.syntax.lexer import TokenKind, scan

_STYLES = {
    TokenKind.KEYWORD: "ansicyan",
    TokenKind.STRING: "ansigreen",
    TokenKind.NUMBER: "ansiyellow",
    TokenKind.LABEL: "ansimagenta",
    TokenKind.COMMENT: "ansibrightblack",
    TokenKind.ERROR: "ansired",
}
_SERVING_SECONDS = 0.1
_END_OF_INPUT = 4


class _KeysWaiting(Exception):
    """The machine's key buffer has something, from a paste or a key script."""


class _Names(Completer):
    """Completes a file's name where one is being typed, and otherwise a keyword."""

    def __init__(self, pc: Computer) -> None:
        self._pc = pc
        words = sorted(keywords.parser().reserved | keywords.commands().keys())
        self._words = WordCompleter(words, ignore_case=True, pattern=re.compile(r"[A-Za-z]+\$?"))

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterable[Completion]:
        graphic = self._pc.text.graphic
        typed = charset.encode_lossy(document.text_before_cursor, graphic)
        if (found := self._pc.editor.completions(typed)) is None:
            return self._words.get_completions(document, event)
        start = -len(charset.decode(found[0], graphic))
        return [Completion(printable(charset.decode(name, graphic)), start) for name in found[1]]


class LineReader:
    def __init__(self, host: TerminalHost) -> None:
        self._host, self._pc = host, host.pc
        self._for_machine: list[KeyPress] = []
        """Pastes and function keys wait here until the prompt has let go of the terminal."""
        self._session: PromptSession[str] = PromptSession(
            history=_history(),
            lexer=_Colours(),
            completer=_Names(host.pc),
            complete_while_typing=False,
            reserve_space_for_menu=4,
            validator=_Encodable(host.pc),
            validate_while_typing=False,
            key_bindings=self._bindings(),
            input=host.input,
            output=host.output,
        )

    def make_room(self) -> None:
        """Moves the cursor below everything on the screen, which the prompt would wipe out."""
        text = self._pc.text
        if (lowest := self._host.painter.lowest_row()) >= text.row:
            text.locate(0, lowest)
            text.newline()

    def read(self, before_waiting: Callable[[], None]) -> bytes:
        line, cursor = self._pc.editor.take_offer() or (b"", 0)
        self.make_room()
        while True:
            typed, entered = self._take_typed()
            line, cursor = line[:cursor] + typed + line[cursor:], cursor + len(typed)
            if entered:
                self._echo(line)
                return line
            before_waiting()
            try:
                return self._ask(line, cursor)
            except _KeysWaiting:
                document = self._session.default_buffer.document
                line = self._encode(document.text)
                cursor = len(self._encode(document.text_before_cursor))

    def _take_typed(self) -> tuple[bytes, bool]:
        """Returns what was typed ahead, up to any RETURN, and whether there was a RETURN."""
        buffer, typed = self._pc.keyboard.buffer, bytearray()
        while buffer:
            code = buffer.popleft()
            if code == CODES["RETURN"]:
                return bytes(typed), True
            if not isinstance(code, Command):
                typed.append(code)
            elif code == CODES["BS"]:
                typed[:] = b"".join(self._pc.text.split(bytes(typed))[:-1])
            elif code == _END_OF_INPUT and not typed:
                raise InputEnded
        return bytes(typed), False

    def _ask(self, line: bytes, cursor: int) -> bytes:
        host, session, graphic = self._host, self._session, self._pc.text.graphic
        host.painter.paint()
        host.output.show_cursor()
        host.prompting, session.app.erase_when_done = True, False
        start = Document(charset.decode(line, graphic), len(charset.decode(line[:cursor], graphic)))
        try:
            answer = session.prompt(
                default=start,
                pre_run=self._start_serving,
                handle_sigint=False,
                set_exception_handler=False,
            )
        except KeyboardInterrupt:
            host.painter.carry_on_here()
            raise Break from None
        except EOFError:
            raise InputEnded from None
        finally:
            host.prompting = False
            presses, self._for_machine = self._for_machine, []
            host.keys.feed([*presses, *get_typeahead(host.input)])
        entered = self._encode(answer)
        # The terminal already shows the line in colour, so the echo is not painted.
        self._echo(entered)
        host.painter.carry_on_here()
        # An unedited line keeps its own bytes, because going through Unicode can change some.
        return line if entered == self._encode(start.text) else entered

    def _start_serving(self) -> None:
        self._session.app.create_background_task(self._serve())

    async def _serve(self) -> None:
        """Serves the machine's timers and signals while the prompt waits."""
        try:
            while not self._pc.keyboard.buffer:
                await asyncio.sleep(_SERVING_SECONDS)
                self._pc.pump_events()
        except (Interruption, OSError) as reason:
            self._leave(reason)
        else:
            self._leave(_KeysWaiting())

    def _leave(self, reason: Exception) -> None:
        app = self._session.app
        if not app.is_done:
            app.erase_when_done = True
            app.exit(exception=reason)

    def _bindings(self) -> KeyBindings:
        bindings = KeyBindings()

        @bindings.add(Keys.BracketedPaste)
        def hand_over(event: KeyPressEvent) -> None:
            self._for_machine += event.key_sequence
            self._leave(_KeysWaiting())

        for number in range(1, len(self._pc.keyboard.function_keys) + 1):
            bindings.add(f"f{number}")(hand_over)
        return bindings

    def _echo(self, line: bytes) -> None:
        if line:
            self._pc.text.show(line)
        self._pc.text.newline()

    def _encode(self, text: str) -> bytes:
        return charset.encode_lossy(text, self._pc.text.graphic)


class _Colours(Lexer):
    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        return lambda row: self._colour(document.lines[row])

    def _colour(self, line: str) -> StyleAndTextTuples:
        parts: StyleAndTextTuples = []
        done = 0
        # Each character becomes one byte, so that the tokens' offsets fit the line.
        for token in scan(re.sub(r"[^ -~]", "~", line).encode(), keywords.parser().reserved):
            parts.append(("", line[done : token.start]))
            parts.append((_STYLES.get(token.kind, ""), line[token.start : token.end]))
            done = token.end
        return [*parts, ("", line[done:])]


class _Encodable(Validator):
    def __init__(self, pc: Computer) -> None:
        self._pc = pc

    def validate(self, document: Document) -> None:
        try:
            charset.encode(document.text, self._pc.text.graphic)
        except UnicodeEncodeError as error:
            lacking = translate("The machine has no character {!r}", document.text[error.start])
            raise ValidationError(error.start, lacking) from None


def _history() -> History:
    """Returns the history of typed lines. If its file cannot be written, it lasts for this run."""
    path = folders.data() / "history"
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        with path.open("ab"):
            return FileHistory(path)
    return InMemoryHistory()
