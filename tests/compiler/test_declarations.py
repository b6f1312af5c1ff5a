"""What a keyword declares agrees with what it does."""

import typing

import pytest

from n88py import keywords
from n88py.compiler.control_flow import Block
from n88py.compiler.declarations import Effect, NextAddress
from n88py.compiler.steps import StepOp
from n88py.interpreter.parts import with_program
from n88py.runtime import code_address
from n88py.storage.formats.listing import Listing
from n88py.syntax import lexer, tree

DECLARED = list(keywords.all_keywords().values())
STATEMENTS = [k for k in DECLARED if k.kind == "statement" and not k.missing and k.name != "REM"]
each_statement = pytest.mark.parametrize("keyword", STATEMENTS, ids=lambda keyword: keyword.name)


def blocks(keyword):
    """Finds the keyword's uses in its own example, and puts a statement after each."""
    lines, number = {65000: b"REM"}, 0
    for row in keyword.example.encode("cp932").splitlines():
        digits, text = lexer.split_number(row)
        number = int(digits) if digits else number + 10
        lines[number] = (text if digits else row) + b":CLS" * (not row.endswith(b"THEN"))
    parts = with_program(Listing(lines))
    found = [Block(parts.context, at) for at, s in parts.program.walk() if s.name == keyword.name]
    assert found, "its example does not parse as this statement"
    return found


@pytest.mark.parametrize("keyword", DECLARED, ids=lambda keyword: keyword.name)
def test_no_argument_is_untyped(keyword):
    assert all(parameter.annotation is not typing.Any for parameter in keyword.signature.parameters)


@each_statement
def test_a_statement_that_goes_elsewhere_says_so(keyword):
    for block in blocks(keyword):
        elsewhere = {step.next for step in block.exits} - {block.address} != {block.after}
        counts = any(step.ends_run for step in block.steps.values())
        assert (elsewhere or counts) == bool(keyword.effects & (Effect.JUMPS | Effect.BRANCHES))
        assert any(s.enters_subroutine for s in block.exits) == (Effect.CALLS in keyword.effects)


@each_statement
def test_a_statement_that_assigns_says_so(keyword):
    for block in blocks(keyword):
        named = {n.name for n in block.statement.arguments if isinstance(n, tree.Variable)}
        if keyword.name != "NEXT" and {name.rstrip("!") for name in block.writes} & named:
            assert Effect.ASSIGNS in keyword.effects


@each_statement
def test_a_jump_back_is_a_safepoint(keyword):
    for block in blocks(keyword):
        for address, step in block.steps.items():
            for successor in step.successors:
                forwards = code_address.order(successor) > code_address.order(address)
                within = successor in block.steps and successor != block.address
                assert forwards or within or step.op is StepOp.SAFEPOINT


@each_statement
def test_a_label_is_read_as_one_wherever_a_line_number_is(keyword):
    """Without that, a label's star would be a multiplication, and RENUM would miss the line."""
    for block in blocks(keyword):
        if any(isinstance(node, tree.Target) for node in tree.walk(block.statement.arguments)):
            assert set(keyword.name.split()) & lexer.BEFORE_TARGET or keyword.name == "CHAIN"


def test_a_statement_that_picks_the_next_address_declares_whether_it_jumps():
    staying = {
        keyword.name
        for keyword in STATEMENTS
        if keyword.signature.returns == NextAddress and Effect.JUMPS not in keyword.effects
    }
    assert staying == {"CLEAR", "OPTION BASE", "TRON", "TROFF"}  # These only change the settings.


def test_the_index_is_current():
    assert keywords.INDEX.read_text() == keywords.index(), "run python -m tests.write_docs"
