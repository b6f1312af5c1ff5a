"""What n88py itself says. Each message is an English template, so it can be translated.

The catalogue is compiled from `translations/ja.po` by `python -m tests.write_catalogue`.
"""

import locale
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path

from n88py.charset import encode_lossy, printable
from n88py.folders import in_page
from n88py.messages.wrapping import wrap

DOMAIN, FOLDER = "n88py", Path(__file__).parent
_CHOOSERS = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")


class Message(str):
    """A message is a string of English words, with no character that a terminal would obey.

    The template has a {} for each argument. An argument is translated only if it is a Message.
    """

    template: str
    arguments: tuple[object, ...]

    def __new__(cls, template: str = "", *arguments: object) -> "Message":
        if isinstance(template, Message):
            return template
        english = template.format(*arguments) if arguments else template
        message = super().__new__(cls, printable(english))
        message.template, message.arguments = template, arguments
        return message

    def in_japanese(self) -> str:
        parts = [
            part.in_japanese() if isinstance(part, Message) else part for part in self.arguments
        ]
        template = self.template and _japanese()(self.template)
        return printable(template.format(*parts) if parts else template)

    def for_user(self, graphic: bool = False) -> str:
        """Picks the user's language, or English for a `graphic` screen, which has no kanji."""
        return self.in_japanese() if wants_japanese() and not graphic else str(self)

    def for_screen(self, graphic: bool, width: int | None = None) -> bytes:
        """Returns the words as the machine's own screen can show them.

        With a width, rows are filled with spaces, so that no word is split. They stay one line,
        because RETURN on a row that started with a number would store it.
        """
        encode = partial(encode_lossy, graphic=graphic)
        if width is None:
            return encode(self.for_user(graphic))
        rows = wrap(self.for_user(graphic), width, measure=lambda row: len(encode(row)))
        return b"".join(encode(row).ljust(width) for row in rows).rstrip()


def translate(template: str, *arguments: object) -> str:
    """Returns words that are about to be shown, in the user's language."""
    return Message(template, *arguments).for_user()


def localised(words: str) -> str:
    """Translates a Message. Any other text is the user's own, or has been translated already."""
    return words.for_user() if isinstance(words, Message) else words


def counted(count: int, one: str, many: str) -> Message:
    """Chooses between the templates for the singular and the plural."""
    return Message(one if count == 1 else many, count)


def reason(error: Exception) -> Message:
    """Returns an exception's own words. The catalogue has the commoner ones of the system."""
    if isinstance(error, OSError) and error.strerror:
        return Message(error.strerror)
    return next((each for each in error.args if isinstance(each, Message)), Message("{}", error))


def paragraphs(text: str) -> list[str]:
    """Cuts a docstring into its paragraphs. Each is one line, and is translated by itself."""
    return [" ".join(paragraph.split()) for paragraph in text.split("\n\n")]


def joined(*clauses: Message | None) -> Message:
    """Puts the clauses that are not empty one after another."""
    return _chain(lambda *pair: Message("{}; {}", *pair), [each for each in clauses if each])


def listed(*items: Message) -> Message:
    """Puts commas between the items."""
    return _chain(lambda *pair: Message("{}, {}", *pair), items)


def either(*choices: str) -> Message:
    """Puts "or" between choices that are never translated."""
    return _chain(lambda *pair: Message("{} or {}", *pair), [Message("{}", c) for c in choices])


def _chain(link: Callable[..., Message], parts: Sequence[Message]) -> Message:
    """Links the two halves, so that even thousands of parts are nested only a few levels deep."""
    if not (half := len(parts) // 2):
        return parts[0] if parts else Message()
    return link(_chain(link, parts[:half]), _chain(link, parts[half:]))


def about(subject: object, message: Message) -> Message:
    """Puts something that is never translated, such as a file's name, in front of a message."""
    if subject and message:
        return Message("{}: {}", subject, message)
    return message or Message(str(subject))


def off_the_web(advice: Message) -> Message:
    """Returns advice about the command line, or nothing in a web page, which has none."""
    return Message() if in_page() else advice


def wants_japanese() -> bool:
    """A locale variable counts even if its locale is not installed. Windows sets none of them."""
    chosen = next(filter(None, map(os.getenv, _CHOOSERS)), "") or locale.setlocale(locale.LC_CTYPE)
    return bool(re.match(r"ja(panese)?(?![a-z])", chosen.lower()))


@contextmanager
def in_english() -> Iterator[None]:
    """Whatever is made inside this is the same for every user."""
    before = os.getenv("LANGUAGE", "")
    os.environ["LANGUAGE"] = "en"
    try:
        yield
    finally:
        os.environ["LANGUAGE"] = before


@cache
def _japanese() -> Callable[[str], str]:
    from gettext import translation

    return translation(DOMAIN, FOLDER, ["ja"]).gettext
