"""Brings the Japanese catalogue up to date with the source: `python -m tests.write_catalogue`."""

import ast
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog, mofile, pofile

SOURCE = Path(__file__).parents[1] / "n88py"
CATALOGUE = SOURCE.parent / "translations" / "ja.po"
COMPILED = SOURCE / "messages" / "ja.mo"
TEMPLATE_AT = {
    **dict.fromkeys(["Message", "illegal", "unavailable"], 0),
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


def updated():
    with CATALOGUE.open("rb") as file:
        old = pofile.read_po(file)
    new = Catalog("ja", fuzzy=False)
    for name, node in templates():
        if isinstance(node, ast.Constant):
            translation = old[node.value].string if node.value in old else ""
            new.add(node.value, translation, locations=[(name, None)]).flags.clear()
    return new


def files(catalogue):
    """Returns the text of the .po file and the bytes of the .mo file, with no dates in them."""
    text, compiled = BytesIO(), BytesIO()
    pofile.write_po(text, catalogue, width=None, omit_header=True)
    text = HEADER + text.getvalue()
    mofile.write_mo(compiled, pofile.read_po(BytesIO(text)))
    return text, compiled.getvalue()


HEADER = b"""\
# The Japanese hints of n88py. A language model wrote them. Those with an empty msgstr stay English.
msgid ""
msgstr ""
"POT-Creation-Date: 2000-01-01 00:00+0000\\n"
"PO-Revision-Date: 2000-01-01 00:00+0000\\n"
"Language: ja\\n"
"Content-Type: text/plain; charset=utf-8\\n"

"""

if __name__ == "__main__":
    text, compiled = files(updated())
    CATALOGUE.write_bytes(text)
    COMPILED.write_bytes(compiled)
