"""The Japanese catalogue keeps step with the source, and is used when the system asks for it."""

import ast
import locale
import pickle
from string import Formatter

import pytest

from n88py import BasicError, Machine, messages
from n88py.interpreter import reports
from n88py.messages import Message
from tests import write_catalogue

COVERED = ("syntax", "runtime", "compiler", "keywords", "hardware/graphics", "hardware/sound",
           "interpreter/co", "storage/files/open_files.py", "storage/files/mounts.py",
           "storage/files/saving.py")  # fmt: skip


@pytest.fixture(scope="module")
def catalogue():
    return write_catalogue.updated()


def test_the_catalogue_is_up_to_date(catalogue):
    """If this fails, run `python -m tests.write_catalogue`."""
    assert write_catalogue.files(catalogue) == (
        write_catalogue.CATALOGUE.read_text("utf-8").encode(),
        write_catalogue.COMPILED.read_bytes(),
    )


def test_every_hint_of_the_language_is_translated(catalogue):
    hints = [hint for hint in catalogue if any(at.startswith(COVERED) for at, _ in hint.locations)]
    assert len(hints) > 200
    assert [hint.id for hint in hints if not hint.string] == []


def test_no_template_is_put_together_from_pieces():
    pieced = ast.JoinedStr | ast.BinOp
    assert [name for name, node in write_catalogue.templates() if isinstance(node, pieced)] == []


def test_each_translation_uses_all_the_arguments(catalogue):
    def fields(template):
        return [name for _, name, _, _ in Formatter().parse(template) if name is not None]

    for hint in catalogue:
        if hint.id and hint.string and ("click", None) not in hint.locations:
            assert {*map(int, fields(hint.string))} == {*range(len(fields(hint.id)))}, hint.id
            hint.string.encode("cp932")


def test_a_user_s_text_is_never_taken_for_a_template():
    hint = Message("there is no label *{}", "{0} comma\x1b")
    assert hint == "there is no label *{0} comma?"
    assert "{0} comma?" in pickle.loads(pickle.dumps(hint)).in_japanese() != hint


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
    assert messages.wants_japanese() == wanted
