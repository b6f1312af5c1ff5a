"""What Lark would settle silently."""

import logging
import re

import lark
import pytest

from n88py import keywords
from n88py.syntax import grammar
from n88py.syntax.builder import statement_name

# Each is settled by shifting, which takes the longer reading.
CONFLICTS = {
    # PRINT A(1) is one item, not A and then (1).
    ("LPAR", "atom"), ("LPAR", "variable"),
    # The comma after PRINT #1 starts no zone.
    ("COMMA", "channel"),
    # PRINT A-1 is one item, and so is all that a NOT or a sign in an operand can reach.
    ("PLUS", "relation"), ("MINUS", "relation"), ("MOD", "sum"), ("BACKSLASH", "remainder"),
    ("STAR", "quotient"), ("SLASH", "quotient"), ("CIRCUMFLEX", "signed"),
    ("EQUAL", "signed"), ("RELATION", "signed"), ("EQUAL", "exponent"), ("RELATION", "exponent"),
}  # fmt: skip


def conflicts(caplog):
    with caplog.at_level(logging.DEBUG, logger="lark"):
        lark.Lark(
            grammar.SOURCE.read_text("utf-8"), parser="lalr", lexer=grammar.PassThrough, debug=True
        )
    return set(re.findall(r"conflict for terminal (\w+): .*\n.* \* <(\w+) :", caplog.text))


def test_the_conflicts_are_the_known_ones(caplog):
    assert conflicts(caplog) == CONFLICTS


def test_every_rule_has_a_declared_statement():
    rules = [rule for rule in grammar.load().rules if rule.origin.name == "start"]
    names = {statement_name(rule.alias) for rule in rules if rule.alias}
    assert {name for name in names if ("statement", name) not in keywords.all_keywords()} == set()


PLAIN = [
    keyword
    for keyword in keywords.all_keywords().values()
    if keyword.kind == "statement" and keyword.example and keyword.name not in ("REM", "ELSE")
]


@pytest.mark.parametrize("keyword", PLAIN, ids=lambda keyword: keyword.name)
def test_no_rule_shadows_a_statement(keyword):
    """A rule that starts with a command's word takes that word away from COMMAND."""
    rows = [row.lstrip("0123456789 ").encode("cp932") for row in keyword.example.splitlines()]
    lines = [keywords.parser().parse(row) for row in rows]
    assert [fault for line in lines for fault in line.faults] == []
    assert keyword.name in {statement.name for line in lines for statement in line.statements}
