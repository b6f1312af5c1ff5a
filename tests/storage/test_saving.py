import errno
import os
import subprocess
import sys
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from n88py import Machine, keywords
from n88py.runtime.errors import BasicError, Error
from n88py.storage.formats import programs
from n88py.storage.formats.listing import Listing, Report, TextForm, TokenForm
from n88py.storage.media.disks import formats
from tests.open_machine import OpenMachine
from tests.rounds import rounds

FORMS = [
    TextForm("sjis", b"\r\n", end_mark=True),
    TextForm("jis", b"\r"),
    TextForm("utf_8", b"\n", header=(b"#!/usr/bin/env n88py",)),
    TextForm("utf_8", b"\r\n", byte_order_mark=True),
    TextForm("utf_16_be", b"\r\n", byte_order_mark=True),
    *(TokenForm(dialect) for dialect in ("pc98", "pc98-disk", "pc88")),
    TokenForm("pc88", protected=True),
]
KANJI = Listing({10: 'PRINT "漢字"'.encode("cp932")})


@pytest.fixture
def files(tmp_path):
    (tmp_path / "D.D88").write_bytes(formats.blank("2d"))
    return OpenMachine(drives={1: tmp_path, 2: tmp_path / "D.D88"}).parts.files


def python(script, *arguments):
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.run(command, timeout=60).returncode


@pytest.mark.parametrize("form", FORMS)
def test_save_keeps_the_form(files, tmp_path, form):
    data = programs.serialise(KANJI, form, Report(""), keywords.parser())
    (tmp_path / "a.bas").write_bytes(data)
    files.save_program(b"B", files.load_program(b"A"), None)
    assert (tmp_path / "B.BAS").read_bytes() == data


def test_a_new_program_and_option_a_are_text(files, tmp_path):
    files.save_program(b"NEW", KANJI, None)
    files.save_program(b"A.N88", KANJI._replace(form=TokenForm("pc98")), "A")
    files.save_program(b"2:D", KANJI, "A")
    assert (tmp_path / "NEW.BAS").read_bytes() == '10 PRINT "漢字"\n'.encode()
    assert (tmp_path / "A.N88").read_bytes() == '10 PRINT "漢字"\r\n'.encode("cp932")
    assert files.read_file(b"2:D").startswith(b'10 PRINT "\x1bK4A;z\x1bH"\r\n\x1a')


def test_graphic_characters_that_are_kanji_too_survive_unicode(files):
    files.save_program(b"G", Listing({10: b'PRINT "\xec\x95"'}, graphic=True), None)
    listing = files.load_program(b"G")
    assert (listing.lines, listing.graphic) == ({10: b'PRINT "\xec\x95"'}, True)
    assert listing.form.encoding == "utf_8"


@settings(max_examples=rounds(150), suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.dictionaries(st.integers(0, 65529), st.binary(max_size=12), max_size=4),
    st.sampled_from([None, *FORMS]),
    st.sampled_from([None, "A", "P"]),
    st.sampled_from([b"1:P", b"2:P"]),
    st.booleans(),
)
@example({0: b"\0"}, None, "P", b"2:P", False)
@example({}, None, "P", b"2:P", False)
def test_save_then_load_whatever_the_strings_hold(files, strings, form, option, name, graphic):
    lines = {n: b'PRINT "%s";1' % text.replace(b'"', b"") for n, text in sorted(strings.items())}
    files.save_program(name, Listing(lines, form, graphic), option)
    assert files.load_program(name).lines == lines


@pytest.mark.parametrize("name", [b"1:P", b"2:P"])
def test_a_full_disk_leaves_the_old_file(files, tmp_path, monkeypatch, name):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    files.save_program(name, KANJI, None)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(BasicError) as caught:
        files.save_program(name, Listing({10: b"END"}), None)
    assert caught.value.number == Error.DISK_FULL
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    assert files.load_program(name).lines == KANJI.lines


@pytest.mark.parametrize("drive", ["", "D.D88"])
def test_a_crash_leaves_the_old_file(files, tmp_path, drive):
    name = b"2:P" if drive else b"P"
    files.save_program(name, KANJI, None)
    script = """if True:
        import os, pathlib, sys, n88py
        machine = n88py.Machine(drives={1: pathlib.Path(sys.argv[1])})
        machine.execute("10 END")
        os.fsync = lambda file: os._exit(9)
        machine.execute('SAVE "P"')
    """
    assert python(script, tmp_path / drive) == 9
    assert files.load_program(name).lines == KANJI.lines


@pytest.mark.parametrize(("ending", "old"), [("os._exit(0)", b"old"), ("pass", b"1\r\n")])
def test_data_files_at_a_crash_and_at_an_exit(tmp_path, ending, old):
    (tmp_path / "OLD").write_bytes(b"old")
    script = f"""if True:
        import os, pathlib, sys, n88py
        files = n88py.Machine(drives={{1: pathlib.Path(sys.argv[1])}})._parts.files
        for number, name in enumerate([b"OLD", b"NEW"], 1):
            files.open(number, name, "OUTPUT")
            files.output(number).write(b"1")
            files.output(number).newline()
            files.output(number).end_statement()
        keep = files
        {ending}
    """
    assert python(script, tmp_path) == 0
    assert [(tmp_path / name).read_bytes() for name in ("OLD", "NEW")] == [old, b"1\r\n"]


def test_a_failed_load_leaves_the_program(tmp_path):
    (tmp_path / "BAD.BAS").write_bytes(b"\xfe\x20\0\x0a\0\x01")
    machine = Machine(drives={1: tmp_path})
    machine.execute("10 A=7")
    with pytest.raises(BasicError):
        machine.execute('LOAD "BAD"')
    machine.execute("RUN")
    assert machine.evaluate("A") == 7


def test_renum_cannot_make_a_line_that_nothing_loads(boot):
    machine = boot("1 ON A GOTO " + ",".join(["1"] * 400))
    with pytest.raises(BasicError, match="Line buffer overflow"):
        machine.execute("RENUM 10000")
    machine.execute('SAVE "P":LOAD "P"')
    assert list(machine.parts.program.lines) == [1]


@pytest.mark.parametrize(
    ("line", "option"), [(b"'" + b"x" * 1000, None), (b"?1:" * 300, "P")], ids=["typed", "listed"]
)
def test_save_refuses_what_load_would(files, tmp_path, line, option):
    """Tokens list ? as PRINT, which makes the second line too long."""
    with suppress(BasicError):
        files.save_program(b"P", Listing({10: line}), option)
        assert files.load_program(b"P").lines == {10: line}
    assert (tmp_path / "P.BAS").exists() == (option == "P")


@pytest.mark.parametrize(
    "text", ["*TOP\n\n  PRINT 1\n\n\nGOTO *TOP\n\n", "A=1\n\n100 PRINT A\nGOTO 100\n"]
)
def test_a_file_without_line_numbers_keeps_its_form(boot, tmp_path, text):
    boot(text).execute('SAVE "P"')
    assert (tmp_path / "P.BAS").read_text() == text


@pytest.mark.parametrize(
    ("typed", "saved"),
    [
        ("15 A=1", "PRINT 1\nA=1\n\nPRINT 2\n"),
        ("15 GOTO 20", "10 PRINT 1\n15 GOTO 20\n\n20 PRINT 2\n"),
    ],
)
def test_it_gets_numbers_only_when_it_needs_them(boot, tmp_path, typed, saved):
    boot("PRINT 1\n\nPRINT 2\n").execute(f'{typed}\nSAVE "P"')
    assert (tmp_path / "P.BAS").read_text() == saved


def test_an_error_in_such_a_file_names_the_row(run):
    with pytest.raises(BasicError) as caught:
        run("PRINT 1\n\n\nPRINT SQR(-1)")
    assert (caught.value.line, caught.value.origin) == (20, "TEST.BAS:4")


def test_saving_over_an_edit_made_elsewhere_is_told(boot, tmp_path, capsys):
    machine = boot()
    machine.execute('10 ? 1\nSAVE "P"\n20 ? 2\nSAVE "P"\nSAVE "P",A\n30 ? 3\nSAVE "P"')
    assert "SAVE has replaced" not in capsys.readouterr().err
    (tmp_path / "P.BAS").write_text("10 PRINT 9")
    machine.execute('SAVE "P"')
    assert "SAVE has replaced" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_file_whose_name_is_in_shift_jis(boot, tmp_path):
    path = tmp_path / os.fsdecode("得点.BAS".encode("cp932"))
    path.write_text("10 PRINT 1\n")
    machine = boot()
    machine.execute('LOAD "得点"\n20 END\nSAVE "得点"\nFILES')
    assert "得点.BAS" in machine.text()
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "10 PRINT 1\n20 END\n")
