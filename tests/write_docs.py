"""Rewrites what comes from the keyword declarations: their index, and parts of the docs."""

import textwrap
from itertools import groupby
from pathlib import Path

from n88py import keywords
from n88py.keywords.manual import OPERATORS, language, title, words

DOCS = Path(__file__).parents[1] / "docs"
GENERATED = "<!-- Generated from the keyword declarations by `python -m tests.write_docs`. -->"


def topic_of(keyword):
    return keyword.body.__module__.rpartition(".")[2].replace("_", " ").capitalize()


def reference_page():
    page = ["# Language reference", "", GENERATED, "", "## Operators", ""]
    page += ["From the tightest to the loosest.", "", "| Operator | Meaning |", "|---|---|"]
    page += [f"| `{signs}` | {meaning} |" for signs, meaning in OPERATORS.items()]
    working = [keyword for keyword in language() if not keyword.missing]
    for topic, members in groupby(sorted(working, key=topic_of), topic_of):
        page += ["", f"## {topic}"]
        for keyword in members:
            kind = " (function)" if keyword.kind == "function" else ""
            page += ["", f"### {title(keyword)}{kind}", "", "```", keyword.syntax, "```", ""]
            page += [keyword.meaning, "", "```basic", keyword.example, "```"]
    return "\n".join(page) + "\n"


def support_tables():
    """Returns the end of docs/compatibility.md."""
    absent = sorted((k for k in language() if k.missing), key=lambda keyword: keyword.missing)
    lacking = {keyword.name for keyword in absent} - {k.name for k in language() if not k.missing}
    working = [word for word in words() if word not in lacking]
    page = ["## Reserved words", "", GENERATED, "", "These work:", ""]
    page += [textwrap.fill(" ".join(f"`{word}`" for word in working), 100), ""]
    page += ["These answer `Feature not available`:", "", "| Needs | Words |", "|---|---|"]
    for feature, members in groupby(absent, lambda keyword: keyword.missing):
        names = dict.fromkeys(f"`{title(keyword)}`" for keyword in members)
        page.append(f"| {feature} | {' '.join(names)} |")
    return "\n".join(page) + "\n"


def pages():
    compatibility = DOCS / "compatibility.md"
    written = compatibility.read_text("utf-8").partition("## Reserved words")[0]
    return {
        DOCS / "reference.md": reference_page(),
        compatibility: written + support_tables(),
    }


if __name__ == "__main__":
    keywords.INDEX.write_text(keywords.index(), "ascii", newline="\n")
    for path, text in pages().items():
        path.write_text(text, "utf-8", newline="\n")
