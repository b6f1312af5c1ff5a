"""Brings the Japanese catalogue up to date with the source: `python -m tests.write_catalogue`."""

import ast
from functools import cache
from io import BytesIO
from pathlib import Path

import click
from babel.messages import Catalog, mofile, pofile

from n88py import cli, keywords
from n88py.frontends.web import words
from n88py.keywords import guides, manual
from n88py.messages import in_english, paragraphs

SOURCE = Path(__file__).parents[1] / "n88py"
CATALOGUE = SOURCE.parent / "translations" / "ja.po"
COMPILED = SOURCE / "messages" / "ja" / "LC_MESSAGES" / "n88py.mo"
TEMPLATE_AT = {
    **dict.fromkeys(["Message", "translate", "illegal", "unavailable", "error.add"], (0,)),
    **dict.fromkeys(["BasicError", "unreadable", "report.error", "report.note"], (1,)),
    **dict.fromkeys(["self._report.error", "self.error"], (1,)),
    **dict.fromkeys(["fault", "refusal"], (2,)),
    "counted": (1, 2),
}
"""These calls take templates, at these places among their arguments."""
FOREIGN = ("click", "system")
"""The words of click and of the operating system are added by hand, under these places."""


@cache
def nodes():
    """Returns all the nodes of each module of the source, under the module's path."""
    texts = {path.relative_to(SOURCE): path.read_text("utf-8") for path in SOURCE.rglob("*.py")}
    return {path.as_posix(): list(ast.walk(ast.parse(texts[path]))) for path in sorted(texts)}


def templates():
    """Yields the path and the node of whatever the source gives as a template."""
    for name, own in nodes().items():
        for call in (node for node in own if isinstance(node, ast.Call)):
            for at in TEMPLATE_AT.get(ast.unparse(call.func), ()):
                yield from ((name, argument) for argument in call.args[at : at + 1])
            yield from ((name, word.value) for word in call.keywords if word.arg == "missing")


def help_texts():
    """Yields the place and the text of each paragraph of HELP and of --help."""
    for keyword in keywords.all_keywords().values():
        yield from (("HELP", paragraph) for paragraph in paragraphs(keyword.meaning))
    for text in manual.OVERVIEW, *manual.OPERATORS.values(), *guides.GUIDES.values():
        yield from (("HELP", line) for line in text.splitlines())
    commands = [cli.n88py]
    for command in commands:
        for each in command, *command.params:
            yield from (("--help", text) for text in paragraphs(getattr(each, "help", "") or ""))
        if isinstance(command, click.Group):
            context = click.Context(command)
            commands += [command.get_command(context, n) for n in command.list_commands(context)]


@in_english()
def updated():
    with CATALOGUE.open("rb") as file:
        old = pofile.read_po(file)
    constants = [(at, node.value) for at, node in templates() if isinstance(node, ast.Constant)]
    foreign = [(at, each.id) for each in old for at, _ in each.locations if at in FOREIGN]
    of_page = [(f"frontends/web/{name}", text) for name, text in words.in_files()]
    new = Catalog("ja", fuzzy=False)
    for place, text in [*constants, *of_page, *help_texts(), *foreign]:
        if text:
            translation = old[text].string if text in old else ""
            new.add(text, translation, locations=[(place, None)]).flags.clear()
    return new


def files(catalogue):
    """Returns the text of the .po file and the bytes of the .mo file, with no dates in them."""
    text, compiled = BytesIO(), BytesIO()
    pofile.write_po(text, catalogue, width=None, omit_header=True)
    text = HEADER + text.getvalue()
    mofile.write_mo(compiled, pofile.read_po(BytesIO(text)))
    return text, compiled.getvalue()


HEADER = b"""\
# All that n88py itself says, in Japanese. A language model wrote the translations.
msgid ""
msgstr ""
"POT-Creation-Date: 2000-01-01 00:00+0000\\n"
"PO-Revision-Date: 2000-01-01 00:00+0000\\n"
"Language: ja\\n"
"Plural-Forms: nplurals=1; plural=0;\\n"
"Content-Type: text/plain; charset=utf-8\\n"

"""

if __name__ == "__main__":
    text, compiled = files(updated())
    CATALOGUE.write_bytes(text)
    COMPILED.write_bytes(compiled)
