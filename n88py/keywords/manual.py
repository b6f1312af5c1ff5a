"""The texts that HELP shows, made from the declarations of the keywords."""

import re

from n88py import keywords
from n88py.compiler.declarations import Keyword
from n88py.folders import in_page
from n88py.keywords.guides import GUIDES
from n88py.messages import Message, joined, paragraphs
from n88py.messages.wrapping import wrap
from n88py.syntax.faults import suggestion

OPERATORS = {
    "^": "Power",
    "- +": "Sign",
    "* /": "Multiplication and division",
    "\\": "Integer division, shown as a yen sign",
    "MOD": "Remainder, with the sign of the left side",
    "+ -": "Addition and subtraction; + also joins strings",
    "= <> < > <= >=": "Comparison: -1 if true, and 0 if false",
    "NOT": "Inverts all 16 bits",
    "AND": "Bits that are set on both sides",
    "OR": "Bits that are set on either side",
    "XOR": "Bits that differ",
    "IMP": "(NOT left) OR right",
    "EQV": "Bits that are the same",
}
# For these forms, the grammar's name is not what the user types.
_TITLES = {
    "DATE=": "DATE$",
    "EVENT SWITCH": "KEY ON",
    "LOAD PRINT": "LOAD?",
    "MID=": "MID$",
    "ON EVENT GOSUB": "ON KEY GOSUB",
    "ON TIME GOSUB": "ON TIME$ GOSUB",
    "TIME=": "TIME$",
}
OVERVIEW = """Type a statement to run it, or a line number and a statement to store it.
LIST shows the program, RUN runs it, SAVE "NAME" and LOAD "NAME" keep it.
HELP and a keyword explains that keyword. HELP KEYWORDS lists them all.
HELP GAME, HELP SPRITE, HELP MUSIC and the like say which keywords to use.
RUN "9:MENU" shows the menu of games and simulations.
Also try HELP OPERATORS, and HELP DEBUG for BREAK, FIND, CHECK and UNDO."""
_ON_A_DESK = (
    Message("Ctrl+C stops a program, and SYSTEM ends BASIC."),
    Message("In the window, F12 leads to saved states, rewinding and the code view."),
)
_ON_A_PAGE = (Message("The Menu button stops a program, saves its state and shows its code."),)
"""A phone has none of those keys."""


def explain(topic: str, width: int = 79, graphic: bool = False) -> str:
    """Returns a topic's help text. For an unknown topic, a LookupError has words for the user.

    The text is in the user's language, unless it is for a `graphic` screen, which has no kanji.
    """
    topic = " ".join(topic.upper().split())
    if not (found := _paragraphs_on(topic)):
        unknown = Message("{} is not a keyword", topic)
        guess = suggestion(topic, keywords.parser().reserved | GUIDES.keys())
        raise LookupError(joined(unknown, guess).for_user(graphic))
    texts = (each.for_user(graphic) if isinstance(each, Message) else each for each in found)
    return "\n".join(row for text in texts for row in wrap(text, width, "  " * (text[:1] == " ")))


def _paragraphs_on(topic: str) -> list[str]:
    """Only the paragraphs that are Messages are to be translated."""
    if not topic:
        return [*map(Message, OVERVIEW.splitlines()), *(_ON_A_PAGE if in_page() else _ON_A_DESK)]
    if topic == "KEYWORDS":
        return [" ".join(words())]
    commands = keywords.commands()
    if topic == "DEBUG" or topic in commands.keys() - keywords.parser().reserved:
        return [paragraph for command in commands.values() for paragraph in _entry(command)]
    if topic == "OPERATORS" or (topic in OPERATORS and not _named(topic)):
        rows = (Message("{:<16}{}", signs, Message(text)) for signs, text in OPERATORS.items())
        return [Message("From the tightest to the loosest:"), *rows]
    guide = GUIDES.get(topic) or GUIDES.get(topic.removesuffix("S"))
    if guide and not _named(topic):
        more = Message("HELP and one of these keywords tells you more.")
        return [*map(Message, guide.splitlines()), more]
    return [paragraph for keyword in find(topic) for paragraph in ("", *_entry(keyword))][1:]


def find(topic: str) -> list[Keyword]:
    """Returns the forms of a keyword, or else the keywords whose syntax has that word."""
    word = re.compile(rf"(?<![A-Z]){re.escape(topic)}(?![A-Z$])")
    named = _named(topic) or _named(topic + "$")
    forms = [k for k in language() if re.match(rf"{re.escape(topic)}[ @=#]", title(k))]
    return named + forms or [k for k in language() if word.search(_searched_text(k))]


def title(keyword: Keyword) -> str:
    """Returns the name under which a reader would look the keyword up."""
    return _TITLES.get(keyword.name, keyword.name)


def language() -> list[Keyword]:
    """Returns the statements and functions, sorted by name."""
    found = (k for k in keywords.all_keywords().values() if k.kind != "command")
    return sorted(found, key=lambda k: (k.name, k.kind == "function"))


def words() -> list[str]:
    return sorted(keywords.parser().reserved | {"PLAY", "VOICE"})


def _named(name: str) -> list[Keyword]:
    return [keyword for keyword in language() if name in (keyword.name, title(keyword))]


def _searched_text(keyword: Keyword) -> str:
    """Gives the text in which `find` looks. Only PRINT's meaning names words, such as TAB."""
    return keyword.syntax + (keyword.meaning if keyword.name == "PRINT" else "")


def _entry(keyword: Keyword) -> list[str]:
    meaning = list(map(Message, paragraphs(keyword.meaning)))
    if keyword.missing:
        meaning.append(Message("Not available: {} is not emulated.", Message(keyword.missing)))
    example = [f"  {line}" for line in keyword.example.splitlines()]
    return [
        *keyword.syntax.splitlines(),
        *(Message("  {}", paragraph) for paragraph in meaning),
        *([Message("Example:"), *example] if example else []),
    ]
