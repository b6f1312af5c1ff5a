"""Brings the Japanese catalogue up to date with the source: `python -m tests.write_catalogue`."""

import ast
from io import BytesIO
from pathlib import Path

import click
from babel.messages import Catalog, mofile, pofile

from n88py import cli, keywords
from n88py.keywords import guides, manual
from n88py.messages import paragraphs

SOURCE = Path(__file__).parents[1] / "n88py"
CATALOGUE = SOURCE.parent / "translations" / "ja.po"
COMPILED = SOURCE / "messages" / "ja" / "LC_MESSAGES" / "n88py.mo"
TEMPLATE_AT = {
    **dict.fromkeys(["Message", "translate", "illegal", "unavailable"], 0),
    **dict.fromkeys(["BasicError", "unreadable", "report.error", "_report.error", "self.error"], 1),
    **dict.fromkeys(["fault", "refusal"], 2),
    "error.add": 0,
}
"""These calls take a template, at this place among their arguments."""


def templates():
    """Yields the path and the node of whatever the source gives as a template."""
    for path in sorted(SOURCE.rglob("*.py")):
        name = path.relative_to(SOURCE).as_posix()
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call):
                callee = ast.unparse(node.func).replace("self._report", "_report")
                if (at := TEMPLATE_AT.get(callee)) is not None:
                    yield from ((name, argument) for argument in node.args[at : at + 1])
                yield from ((name, word.value) for word in node.keywords if word.arg == "missing")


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


def updated():
    """The words of click itself are added by hand, with `#: click` above them."""
    with CATALOGUE.open("rb") as file:
        old = pofile.read_po(file)
    constants = [(at, node.value) for at, node in templates() if isinstance(node, ast.Constant)]
    of_click = [("click", each.id) for each in old if ("click", None) in each.locations]
    new = Catalog("ja", fuzzy=False)
    for place, text in [*constants, *help_texts(), *of_click]:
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
