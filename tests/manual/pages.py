"""Reads a page of the manual, so that a test does what the page says and not a copy of it."""

import re
import shlex

from tests.frontends.checkout import ROOT


class Page:
    def __init__(self, text):
        self.text = text

    @classmethod
    def named(cls, name):
        return cls((ROOT / name).read_text("utf-8"))

    def section(self, heading):
        """Returns the text from this heading to the next one."""
        return Page(re.search(rf"(?ms)^#+ {re.escape(heading)}\n(.*?)(?=^#+ |\Z)", self.text)[1])

    def blocks(self, language=""):
        fenced = re.findall(r"(?ms)^```(\w*)\n(.*?)^```", self.text)
        return [block for its_language, block in fenced if its_language == language]

    def commands(self, start="n88py"):
        """Returns the shell commands that are set apart from the text and start like this."""
        indented = re.findall(r"(?m)^    (?:\$ )?(.*)", self.text)
        fenced = "".join(self.blocks("sh")).replace("\\\n", "").splitlines()
        commands = [line for line in indented + fenced if line.startswith(start)]
        assert commands, f"no command starts with {start}"
        return commands

    def code(self, start):
        """Returns the shortest piece of code within a sentence or a table that starts like this."""
        pieces = re.findall(r"(?<!`)`([^`\n]+)`", self.text)
        return min((piece for piece in pieces if piece.startswith(start)), key=len)

    def rows(self):
        """Returns the cells of every table's rows, without the headings."""
        bodies = re.findall(r"(?m)^\|[-:|]+\n((?:\|.*\n)+)", self.text)
        rows = (re.split(r"(?<!\\)\|", row)[1:-1] for row in "".join(bodies).splitlines())
        return [[cell.strip() for cell in row] for row in rows]


def arguments(command):
    """Returns the words that follow n88py."""
    return shlex.split(command, comments=True)[1:]
