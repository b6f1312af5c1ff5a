"""Gives a command its help in Japanese."""

import gettext
import os
from copy import copy
from typing import TypeVar

import click

from n88py import messages
from n88py.messages import paragraphs, translate
from n88py.messages.wrapping import wrap

_TEXT_COLUMNS, _TABLE_COLUMNS = 76, 46
_Command = TypeVar("_Command", bound=click.Command)


def translate_click() -> None:
    """Has click look up its own words, such as "Usage:", in our catalogue."""
    gettext.bindtextdomain(messages.DOMAIN, messages.FOLDER)
    gettext.textdomain(messages.DOMAIN)
    os.environ["LANGUAGE"] = "ja"  # On Windows, gettext would not learn the language otherwise.


def translated(command: _Command) -> _Command:
    command = copy(command)
    text = command.help or ""
    command.help = _laid_out(paragraphs(text), _TEXT_COLUMNS)
    command.short_help = translate(paragraphs(text)[0]).partition("。")[0] + "。"
    command.params = [copy(parameter) for parameter in command.params]
    for option in command.params:
        if isinstance(option, click.Option) and option.help:
            option.help = _laid_out(paragraphs(option.help), _TABLE_COLUMNS)
            if option.get_help_extra(click.Context(command)):
                option.help += "\n"  # Click adds the default, for which the last row has no room.
    if isinstance(command, click.Group):
        command.commands = {name: translated(each) for name, each in command.commands.items()}
    return command


def _laid_out(english: list[str], width: int) -> str:
    """Click cannot wrap Japanese. It leaves a paragraph alone if that starts with a backspace."""
    return "\n\n".join("\n".join(["\b", *wrap(translate(each), width)]) for each in english)
