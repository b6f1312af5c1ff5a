"""Rewrites what comes from the keyword declarations: their index, and parts of the docs."""

from pathlib import Path

from n88py import keywords
from n88py.keywords import manual

DOCS = Path(__file__).parents[1] / "docs"


def pages():
    compatibility = DOCS / "compatibility.md"
    written = compatibility.read_text("utf-8").partition("## Reserved words")[0]
    return {
        DOCS / "reference.md": manual.reference_page(),
        compatibility: written + manual.support_tables(),
    }


if __name__ == "__main__":
    keywords.INDEX.write_text(keywords.index(), "ascii", newline="\n")
    for path, text in pages().items():
        path.write_text(text, "utf-8", newline="\n")
