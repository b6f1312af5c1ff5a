"""What n88py itself says. Each message is an English template, so it can be translated.

The catalogue is compiled from `translations/ja.po` by `python -m tests.write_catalogue`.
"""

import locale
import os
import re
from collections.abc import Callable
from functools import cache, reduce
from pathlib import Path

from n88py.charset import printable
from n88py.folders import in_page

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
        return self.in_japanese() if wants_japanese() and not graphic else self


def translate(template: str, *arguments: object) -> str:
    """Returns words that are about to be shown, in the user's language."""
    return Message(template, *arguments).for_user()


def paragraphs(text: str) -> list[str]:
    """Cuts a docstring into its paragraphs. Each is one line, and is translated by itself."""
    return [" ".join(paragraph.split()) for paragraph in text.split("\n\n")]


def joined(*clauses: Message | None) -> Message:
    """Puts the clauses that are not empty one after another."""
    present = [clause for clause in clauses if clause] or [Message()]
    return reduce(lambda first, second: Message("{}; {}", first, second), present)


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


@cache
def _japanese() -> Callable[[str], str]:
    from gettext import translation

    return translation(DOMAIN, FOLDER, ["ja"]).gettext
