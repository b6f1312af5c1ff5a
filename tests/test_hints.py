"""The Japanese catalogue keeps step with the source, and is used when the system asks for it."""

import ast
import locale
import pickle
import re
from itertools import count
from string import Formatter

import pytest

from n88py import BasicError, Machine, messages
from n88py.interpreter import reports
from n88py.messages import Message, in_english
from tests import write_catalogue

PROSE = re.compile(r"[A-Za-z][a-z]+[,:]? [a-z{]|\} [a-z]{2}")
NOT_PROSE = re.compile(r"<style>.*|<[^>]*>|n88py [a-z]+( --[a-z]+)?", re.DOTALL)
"""These are markup and commands."""
CODE = {
    "statement",
    "function",
    "command",
    "re.compile",
    "NotInSubset",
    "TypeError",
    "AttributeError",
}
"""No user reads the arguments of these calls as English."""
EXEMPT_MODULES = (
    *("compiler/native/", "compiler/python", "artwork/listings.py", "interpreter/dump.py"),  # Code.
    *("runtime/errors.py", "hardware/models.py"),  # N88's own messages.
    "interpreter/access.py",  # The Python API.
    "keywords/guides.py",  # The catalogue takes these texts line by line.
)
EXEMPT_STARTS = (
    *("{} in {}", "Break in", "?Redo from", "Undefined line", "Random number seed"),  # N88's own.
    *("Syntax error", "Duplicate label", 'load "|auto'),
    *("the models are", "seconds must be"),  # The Python API.
    *("{} by {}", "given other permissions"),  # storage/backup/causes.py translates these.
    *("ON ERROR GOTO", "VOICE LFO", "#{}:target", "\n    [\\xa0"),  # Code.
    *("any type", "cut short", "the end of the DATA"),  # Names within the source.
)


@pytest.fixture(scope="module")
def catalogue():
    return write_catalogue.updated()


def test_the_catalogue_is_up_to_date(catalogue):
    """If this fails, run `python -m tests.write_catalogue`."""
    assert write_catalogue.files(catalogue) == (
        write_catalogue.CATALOGUE.read_text("utf-8").encode(),
        write_catalogue.COMPILED.read_bytes(),
    )


def test_every_message_is_translated(catalogue):
    assert len(catalogue) > 1000
    assert [message.id for message in catalogue if not message.string] == []


def shown_strings(nodes):
    """Yields the node and the text of each string that a user might come to see."""
    unseen = set()
    for node in nodes:  # A node comes before its parts.
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        is_code = isinstance(node, ast.Call) and ast.unparse(node.func) in CODE
        is_fields = isinstance(node, ast.keyword) and node.arg == "derived"
        if is_docstring or is_code or is_fields or isinstance(node, ast.Assert):
            unseen.update(ast.walk(node))
        elif isinstance(node, ast.JoinedStr) and node not in unseen:
            unseen.update(node.values)
            yield (
                node,
                "".join(
                    part.value if isinstance(part, ast.Constant) else "{}" for part in node.values
                ),
            )
        elif isinstance(node, ast.Constant) and node not in unseen:
            yield (
                node,
                node.value.decode("latin-1") if isinstance(node.value, bytes) else str(node.value),
            )


def test_no_sentence_bypasses_the_catalogue():
    """If this fails, make the sentence a Message, or give it to `translate`."""
    templates = {node for _, node in write_catalogue.templates()}
    with in_english():
        helps = {text for _, text in write_catalogue.help_texts()}
    found = [
        f"{name}:{node.lineno}: {text}"
        for name, nodes in write_catalogue.nodes().items()
        if not name.startswith(EXEMPT_MODULES)
        for node, text in shown_strings(nodes)
        if PROSE.search(NOT_PROSE.sub("", text)) and node not in templates
        if not text.startswith(EXEMPT_STARTS) and not helps.issuperset(text.splitlines())
    ]
    assert found == []


def test_no_sentence_in_a_script_of_the_page_bypasses_the_catalogue():
    scripts = [path.read_text("utf-8") for path in write_catalogue.SOURCE.rglob("*.js")]
    sentences = re.findall(r"(?:(\w*)\(\s*)?[\"`]([A-Z][a-z]+ [a-z][^\"`]*)", "".join(scripts))
    assert len(sentences) > 5
    assert [
        text for call, text in sentences if call not in ("translate", "Error", "DOMException")
    ] == []


def test_no_template_is_put_together_from_pieces():
    pieced = ast.JoinedStr | ast.BinOp
    assert [name for name, node in write_catalogue.templates() if isinstance(node, pieced)] == []


def test_each_translation_uses_all_the_arguments(catalogue):
    def fields(template):
        numbers = map(str, count())
        names = (name for _, name, _, _ in Formatter().parse(template) if name is not None)
        return {name or next(numbers) for name in names}

    for hint in catalogue:
        if hint.id and hint.string and ("click", None) not in hint.locations:
            assert fields(hint.string) == fields(hint.id), hint.id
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
