"""Finds what n88py accepts, but a real machine would refuse or treat otherwise.

docs/compatibility.md lists the differences. Each that a listing's text can show has a rule here.
"""

import re
from collections.abc import Callable, Iterator
from string import ascii_uppercase

from n88py import charset, keywords
from n88py.compiler.declarations import Effect
from n88py.interpreter.checking.needs import file_names, unsigned
from n88py.messages import Message, about
from n88py.runtime.errors import BasicError
from n88py.runtime.program import Program
from n88py.storage.formats import characters
from n88py.storage.formats.listing import Listing, TextForm, TokenForm
from n88py.storage.formats.tokens.dialects import DIALECTS, PC88, PC98, PC98_DISK, RESERVED, Dialect
from n88py.storage.media import names
from n88py.storage.media.disks import disk_basic, short_names
from n88py.syntax import tree
from n88py.syntax.lexer import Token, TokenKind, plain_spelling, scan
from n88py.syntax.proofreading import Remark

_BUS_STATEMENTS = ("CMD DELIM", "CMD PPR", "CMD TIMEOUT")
"""Both machines have these, for the GP-IB bus."""
_LINE_BYTES, _NAME_LENGTH = 255, 40
_FOLDER_WORDS = {"CHDIR", "MKDIR", "RMDIR"}

_Test = Callable[[tree.Statement], object]
_Difference = tuple[int, Message]
"""A difference is an offset in a line, and what a real machine does otherwise there."""


def edition_of(listing: Listing) -> Dialect:
    """Returns the edition of N88-BASIC that the program seems to be for."""
    match listing.form:
        case TokenForm(dialect):
            return DIALECTS[dialect]
        case _ if listing.model == "pc88":
            return PC88
        case TextForm("jis"):
            return PC98_DISK
    return PC98


class Strictness:
    def __init__(self, listing: Listing, program: Program, edition: Dialect) -> None:
        self._listing, self._program, self._edition = listing, program, edition
        self._words = {word.removesuffix("(") for word in edition.words.values()}
        self._words |= _FOLDER_WORDS if edition is PC98 else set()
        self._statements = [
            (number, statement)
            for number in program.numbers
            for statement in program.line(number).statements
            if not statement.fault
        ]
        self._double_letters: set[str] = set()
        """The DEF statements so far have made the names that start with these letters doubles."""

    def remarks(self) -> Iterator[tuple[int, Remark]]:
        """Yields each difference, after the number of its line."""
        title, lines = Message("Real {}", self._edition.title), self._program.numbers
        found = [(number, each) for number in lines for each in self._in_line(number)]
        for number, statement in self._statements:
            found += [(number, each) for each in self._in_statement(statement)]
        for number, (offset, cause) in [*found, *self._in_program()]:
            yield number, Remark(offset, about(title, cause))
        if lines and (form := self._wrong_form()):
            cause = Message("it cannot load {}; convert it with --to {}", form, self._edition.name)
            yield lines[0], Remark(0, about(title, cause), is_note=True)

    def _wrong_form(self) -> Message | None:
        listing, edition = self._listing, self._edition
        match listing.form:
            case TokenForm(dialect) if DIALECTS[dialect] is not edition:
                return Message("the tokens of the {}", DIALECTS[dialect].title)
            case TextForm(encoding) if encoding not in ("sjis", "jis"):
                return Message("{} text", encoding.upper().replace("_", "-"))
            case TextForm(newline=b"\n"):
                return Message("lines that end in LF alone")
            case TextForm(encoding) if (encoding == "jis") != (edition is PC98_DISK):
                text = b"\n".join(listing.lines.values())
                if encoding == "jis" or characters.to_jis(text, listing.graphic) != text:
                    return Message("{} kanji", "JIS" if encoding == "jis" else "Shift-JIS")
        return None

    def _in_line(self, number: int) -> Iterator[_Difference]:
        text, line = self._program.text(number), self._program.line(number)
        stored = text
        if self._edition is PC98_DISK:
            stored = characters.to_jis(text, self._listing.graphic)
        if (size := len(b"%d %s" % (number, stored))) > _LINE_BYTES:
            yield 0, Message("a line holds {} bytes, and this has {}", _LINE_BYTES, size)
        if not number and self._edition is not PC88:
            yield 0, Message("line numbers start at 1")
        if (plain := plain_spelling(text, RESERVED)) != text:
            same = next((i for i, (a, b) in enumerate(zip(plain, text, strict=False)) if a != b), 0)
            yield same, Message("this mark must be plain ASCII")
        if line.is_split:
            wholes = (token for token in scan(text, RESERVED) if token not in line.tokens)
            if whole := next(wholes, None):
                cause = Message("{} is one name; a keyword needs a space around it", whole.text)
                yield whole.start, cause
        nodes = tree.walk(node for statement in line.statements for node in statement.arguments)
        variables = {n.offset for n in nodes if isinstance(n, tree.Variable)}
        for token in line.tokens:
            if found := self._in_token(token, token.start in variables, text):
                yield token.start, found

    def _in_token(self, token: Token, is_variable: bool, text: bytes) -> Message | None:
        word, is_label = token.text, token.kind is TokenKind.LABEL
        if not (is_variable or is_label):
            if token.spelling == "GOSUB" and b" " in text[token.start : token.end]:
                return Message("GOSUB is one word")
            is_foreign = token.spelling in RESERVED and word not in self._words
            return Message("there is no {}", word) if is_foreign else None
        if word in self._words and not (is_label and self._edition is PC88):
            return Message("{} is a reserved word", word)
        if "_" in word:
            return Message("a name cannot have a _")
        if is_variable and len(word.rstrip("%!#$")) > _NAME_LENGTH:
            return Message("a name has {} characters at most", _NAME_LENGTH)
        return None

    def _in_statement(self, statement: tree.Statement) -> Iterator[_Difference]:
        """Finds the extensions that are statements, or forms of statements."""
        at, is_pc88 = statement.offset, self._edition is PC88
        for name in file_names(statement):
            if cause := self._in_file_name(name.value):
                yield name.offset, cause
        modifiers = [node for node in statement.arguments if isinstance(node, tree.Modifier)]
        usings = [index for index, node in enumerate(modifiers) if node.name == "USING"]
        for late in modifiers[usings[0] + 1 :][:1] if usings else ():
            yield late.offset, Message("{} cannot follow USING in one statement", late.name)
        for node in tree.walk(statement.arguments):
            match node:
                case tree.Letters(first, last):
                    letters = {letter for letter in ascii_uppercase if first <= letter <= last}
                    self._double_letters -= letters
                    self._double_letters |= letters if statement.name == "DEFDBL" else set()
                case tree.Call("CHR$", (code,)) if (unsigned(code) or 0) > 255 and not is_pc88:
                    yield node.offset, Message("CHR$ takes 0 to 255")
        match statement:
            case tree.Statement("FOR", (tree.Variable(counter), *_)) if self._is_double(counter):
                yield at, Message("FOR cannot count with a double")
            case tree.Statement("END IF"):
                yield at, Message("there is no block IF: what follows THEN must be on its line")
            case tree.Statement("SLEEP"):
                yield at, Message("there is no SLEEP")
            case tree.Statement("COLOR", (text, *_)) if (unsigned(text) or 0) > 7:
                yield at, Message("text colours go from 0 to 7")
            case tree.Statement("HELP", (tree.Node(), *_)):
                yield at, Message("HELP takes no keyword")
        is_extension = statement.name.startswith(("CMD ", "NEW CMD"))
        if not is_pc88 and is_extension and statement.name not in _BUS_STATEMENTS:
            yield at, Message("{} is the PC-8801's", statement.name)
        if is_pc88 and (cause := _only_on_pc98(statement)):
            yield at, Message("{} is the PC-98's", cause)

    def _is_double(self, name: str) -> bool:
        return name[-1] == "#" or (name[-1] not in "%!$" and name[0] in self._double_letters)

    def _in_file_name(self, name: bytes) -> Message | None:
        prefix = re.match(rb" *(\w+):", name)
        if prefix and len(prefix[1]) > 2:  # The name is that of a device.
            return None
        name = name[prefix.end() if prefix else 0 :].strip(b" ")
        try:
            if self._edition is PC98:
                way = [part for part in names.parts(name) if part.strip(b".")]
                short = [names.fold(part).rstrip(b".") for part in way]
                if (cut := list(map(short_names.shorten, way))) != short:
                    path = charset.decode(names.TOP.join(cut))
                    return Message("MS-DOS cuts this name to {}", path)
                for part in cut:
                    short_names.pad(part)
            elif prefix and prefix[1].isalpha():
                return Message("drives have numbers, not letters")
            elif name:
                disk_basic.pad(name)
        except BasicError as error:
            return error.detail
        return None

    def _in_program(self) -> Iterator[tuple[int, _Difference]]:
        form = self._listing.form
        if isinstance(form, TextForm) and form.unnumbered:
            yield min(form.unnumbered), (0, Message("every line needs its number"))
        for uses, prepares, cause in self._preparations():
            if not self._where(prepares):
                yield from ((n, (at, cause)) for n, at in self._where(uses)[:1])
        for number, at in self._where(_named("OPTION BASE"))[1:]:
            yield number, (at, Message("OPTION BASE may come only once"))
        open_loops = 0
        for number, statement in self._statements:
            open_loops += {"FOR": 1, "NEXT": -1}.get(statement.name, 0)
            if open_loops < 0:
                open_loops = 0
                yield number, (statement.offset, Message("a FOR has only one NEXT"))

    def _preparations(self) -> Iterator[tuple[_Test, _Test, Message]]:
        """Yields a test for a statement, a test for what the original needed before it, and why."""
        cause = Message(
            "text starts in monochrome, where COLOR blinks or hides it; add CONSOLE ,,,1"
        )
        yield _with("COLOR", 0), _with("CONSOLE", 3), cause
        if self._edition is PC88:
            sound = _named("CMD PLAY", "CMD VOICE", "CMD BGM", "CMD STOPM", "CMD SOUND", "CMD PAL")
            yield sound, _named("NEW CMD"), Message("this needs a NEW CMD before it")
            return
        cause = Message("with no SCREEN this draws on 640x200, not 640x400; add SCREEN 3")
        yield _draws, _with("SCREEN", 0), cause
        yield _has_bright_colour, _may_give_16_colours, Message("colours 8 to 15 need COLOR ,,,,2")
        yield _named("PLAY"), _named("PLAY ALLOC"), Message("PLAY needs a PLAY ALLOC before it")

    def _where(self, test: _Test) -> list[tuple[int, int]]:
        return [(number, each.offset) for number, each in self._statements if test(each)]


def _argument(statement: tree.Statement, index: int) -> tree.Node | None:
    return statement.arguments[index] if index < len(statement.arguments) else None


def _named(*wanted: str) -> _Test:
    return lambda statement: statement.name in wanted


def _with(name: str, index: int) -> _Test:
    """Returns a test for a statement of that name in which that argument is given."""
    return lambda statement: statement.name == name and _argument(statement, index)


def _draws(statement: tree.Statement) -> bool:
    return Effect.DRAWS in keywords.find(statement.name).effects


def _has_bright_colour(statement: tree.Statement) -> bool:
    keyword = keywords.find(statement.name)
    places = (keyword.ink, *keyword.colours)
    colours = (node for at, node in enumerate(statement.arguments) if at in places)
    return any(8 <= (unsigned(colour) or 0) <= 15 for colour in colours)


def _may_give_16_colours(statement: tree.Statement) -> bool:
    return bool(_with("COLOR", 4)(statement)) and unsigned(_argument(statement, 4)) in (2, None)


def _only_on_pc98(statement: tree.Statement) -> Message | None:
    if statement.name.startswith(("PLAY", "VOICE")):
        return Message("{}", statement.name)
    if statement.name == "COLOR" and not any(statement.arguments):
        return Message("COLOR by itself")
    options = {
        ("COLOR", 4): Message("a palette mode"),
        ("CIRCLE", 6): Message("{}", "F"),
        ("ROLL", 1): Message("ROLL sideways"),
    }
    return next((what for place, what in options.items() if _with(*place)(statement)), None)
