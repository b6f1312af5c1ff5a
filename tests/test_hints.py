"""The Japanese catalogue keeps step with the source, and is used when the system asks for it."""

import ast
import locale
import re
from pathlib import Path

import pytest

from n88py import BasicError, Machine, hints
from n88py.interpreter import reports

SOURCE = Path(hints.__file__).parents[1]
COVERED = ["syntax", "runtime", "compiler", "keywords", "hardware/graphics", "hardware/sound",
           "interpreter/core.py", "interpreter/commands.py", "interpreter/conditions.py",
           "storage/files.py"]  # fmt: skip
JAPANESE = re.compile("[ぁ-ん]")


def modules(name=""):
    paths = [SOURCE / name] if name.endswith(".py") else (SOURCE / name).rglob("*.py")
    return [ast.parse(path.read_text("utf-8")) for path in paths]


def text_of(node):
    """That of a string, with X for whatever varies."""
    if isinstance(node, ast.JoinedStr):
        return "".join(text_of(part) or "X" for part in node.values)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def hints_in(module):
    for node in ast.walk(module):
        match node:
            case ast.Call(ast.Name("BasicError" | "illegal" | "Fault"), arguments):
                yield from map(text_of, arguments)
            case ast.Assign([ast.Name("cause")], value):
                yield text_of(value)


def test_every_hint_of_the_language_is_in_the_catalogue():
    found = {hint for name in COVERED for module in modules(name) for hint in hints_in(module)}
    # What varies at the very end of a word is a further clause.
    clauses = {re.sub(r"(?<=[a-zN])X$", "", c) for hint in found for c in hint.split("; ")}
    assert len(clauses) > 150
    lacking = {c for c in clauses - {"", "X"} if not JAPANESE.search(hints.in_japanese(c))}
    assert lacking == {"its X show as X here, in line X"}  # A notice, not a hint.


def test_the_catalogue_has_nothing_that_the_source_lacks():
    strings = "\n".join(text_of(node) for module in modules() for node in ast.walk(module))
    # An article or a mark beside a gap may be put together in the code.
    pieces = {
        re.sub(r"^\W+|( a)?\W+$", "", piece)
        for english in hints.catalogue()
        for piece in re.split(r"\{\}|, ", english)
    }
    assert [piece for piece in pieces if piece not in strings] == []


def test_each_translation_uses_all_that_varies():
    for english, japanese in hints.catalogue().items():
        parts = [f"<{n}>" for n in range(english.count("{}"))]
        assert all(part in japanese.format(*parts) for part in parts), english
        japanese.encode("cp932")


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("PRNT 1", "PRNT という命令はありません。PRINT の間違いではありませんか"),
        ("GOTO 99", "99 行はありません"),
        ("A(11)=1", "A!(11) は DIM A!(10) の範囲外です"),
        ("FOR I=1,5", "TO が必要なところに コンマ があります"),
        ('LOAD "comma"', "comma.BAS: そのファイルはありません"),
    ],
)
def test_a_report_in_japanese(line, hint, monkeypatch, tmp_path):
    monkeypatch.setenv("LANGUAGE", "ja")
    with pytest.raises(BasicError) as caught:
        Machine(drives={1: tmp_path}).execute(line)
    assert hint in reports.basic_error(caught.value)
    assert caught.value.detail.isascii()


@pytest.mark.parametrize(
    ("variables", "system", "wanted"),
    [
        ({"LANG": "ja_JP.UTF-8"}, "C", True),
        ({"LANG": "ja_JP.UTF-8", "LANGUAGE": "en"}, "C", False),
        ({"LANG": "en_GB.UTF-8", "LANGUAGE": "ja:en"}, "C", True),
        ({"LANG": "ja_JP.UTF-8", "LC_ALL": "C"}, "C", False),
        ({}, "Japanese_Japan.932", True),
        ({}, "Javanese_Indonesia.1252", False),
    ],
)
def test_the_language_is_the_environments_or_else_the_systems(
    variables, system, wanted, monkeypatch
):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(name, variables.get(name, ""))
    monkeypatch.setattr(locale, "setlocale", lambda category: system)
    assert hints.wants_japanese() == wanted
