"""Rewrites what comes from the keyword declarations: their index, and parts of the docs."""

import textwrap
from itertools import groupby
from pathlib import Path

from n88py import keywords
from n88py.keywords.manual import OPERATORS, language, title

DOCS = Path(__file__).parents[1] / "docs"
GENERATED = "<!-- Generated from the keyword declarations by `python -m tests.write_docs`. -->"
HOW_TO_READ = """\
Each entry has a keyword's syntax, its meaning and an example. You may leave out what stands in
`[ ]`, and `|` separates choices. `n88py help LINE` shows one entry."""
MISSING = "## Missing keywords"


def topic_of(keyword):
    return keyword.body.__module__.rpartition(".")[2].replace("_", " ").capitalize()


def entry(keyword):
    """The syntax serves as the heading, unless it takes several lines."""
    if "\n" in keyword.syntax:
        start = f"### `{title(keyword)}`\n\n{code(keyword.syntax)}"
    else:
        start = f"### `{keyword.syntax}`"
    return f"{start}\n\n{keyword.meaning}\n\n{code(keyword.example)}"


def code(text):
    return textwrap.indent(text, "    ")


def reference_page():
    page = ["# Language reference", "", GENERATED, "", HOW_TO_READ, "", "## Operators", ""]
    page += ["An operator is worked out before those below it.", ""]
    page += ["| Operator | Meaning |", "|---|---|"]
    page += [f"| `{signs}` | {meaning} |" for signs, meaning in OPERATORS.items()]
    working = [keyword for keyword in language() if not keyword.missing]
    for topic, members in groupby(sorted(working, key=topic_of), topic_of):
        page += ["", f"## {topic}", "", "\n\n".join(map(entry, members))]
    return "\n".join(page) + "\n"


def missing_keywords():
    """Returns the end of docs/compatibility.md."""
    absent = sorted((k for k in language() if k.missing), key=lambda keyword: keyword.missing)
    page = [MISSING, "", GENERATED, "", "These stop with `Feature not available`.", ""]
    page += ["| Needs | Keywords |", "|---|---|"]
    for feature, members in groupby(absent, lambda keyword: keyword.missing):
        names = dict.fromkeys(f"`{title(keyword)}`" for keyword in members)
        page.append(f"| {feature} | {' '.join(names)} |")
    return "\n".join(page) + "\n"


def pages():
    compatibility = DOCS / "compatibility.md"
    written = compatibility.read_text("utf-8").partition(MISSING)[0]
    return {
        DOCS / "reference.md": reference_page(),
        compatibility: written + missing_keywords(),
    }


if __name__ == "__main__":
    keywords.INDEX.write_text(keywords.index(), "ascii", newline="\n")
    for path, text in pages().items():
        path.write_text(text, "utf-8", newline="\n")
