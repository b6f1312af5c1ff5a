"""Finds which characters a program tests for, so that a pad can type the ones that it expects."""

from collections.abc import Iterator

from n88py import keywords
from n88py.storage.formats.listing import Listing
from n88py.syntax import tree

_COMPARISONS = ("=", "<>", "><")


def tests_for(listing: Listing, code: int) -> bool:
    """Says whether the program compares something with a character or its code, or uses INSTR."""
    spellings = b"%d" % code, b"H%X" % code, bytes([code]).upper()
    for text in listing.lines.values():
        # Parsing is slow, so a line that cannot hold the constant is passed over.
        if any(spelling in text.upper() for spelling in spellings):
            for operand in _tested(text):
                if _stands_for(operand, code):
                    return True
    return False


def _tested(text: bytes) -> Iterator[tree.Node]:
    statements = keywords.parser().parse(text).statements
    for node in tree.walk(part for statement in statements for part in statement.arguments):
        if isinstance(node, tree.Binary) and node.operator in _COMPARISONS:
            yield from (node.left, node.right)
        elif isinstance(node, tree.Call) and node.name == "INSTR":
            yield from tree.walk(node.arguments)


def _stands_for(node: tree.Node, code: int) -> bool:
    match node:
        case tree.Call(name="CHR$", arguments=(argument,)):
            return _stands_for(argument, code)
        case tree.Number():
            return node.text in (str(code), f"&H{code:X}")
        case tree.String():
            return code in node.value
    return False
