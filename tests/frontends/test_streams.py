import io
import os
import stat
import sys

import pytest

from n88py.frontends.headless import StreamHost
from n88py.frontends.key_script import KeyScript
from n88py.frontends.pipe import Pipe

CODES = "10 A$=INPUT$(1):PRINT ASC(A$);:GOTO 10"


def piped(boot, program, data):
    output = io.StringIO()
    boot(program, host=StreamHost(io.BytesIO(data), output)).run()
    return output.getvalue()


def scripted(boot, program, source):
    script, output = KeyScript(source), io.StringIO()
    machine = boot(program, host=StreamHost(io.BytesIO(), output, script.seconds))
    script.play(machine.pc)
    machine.run(seconds=30)
    return output.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "utf-16", "euc-jp"])
@pytest.mark.parametrize("answer", ["漢字です", "ﾈｺﾃﾞｽ", "ﾃｽ"])
def test_either_encoding_is_understood(boot, encoding, answer):
    if encoding == "euc-jp":
        answer = "ひらがな"  # The others read as well in Shift-JIS.
    output = piped(boot, "10 INPUT A$:PRINT A$", f"{answer}\r\n".encode(encoding))
    assert output == f"? {answer}\n{answer}\n"


def test_any_line_ending_is_one_return_and_the_last_needs_none(boot):
    program = "10 INPUT A:INPUT B:INPUT C:INPUT D:PRINT A+B+C+D"
    assert piped(boot, program, b"1\n2\r\n3\r4").endswith("? 4\n 10 \n")


def test_emptying_the_key_buffer_swallows_no_answer(boot):
    program = '10 WHILE INKEY$<>"":WEND:INPUT A:WHILE INKEY$<>"":WEND:INPUT B:PRINT A*B'
    assert piped(boot, program, b"6\n7\n").endswith(" 42 \n")


@pytest.mark.parametrize("as_console", [False, True])
def test_a_pipe_gives_what_has_come(monkeypatch, as_console):
    if as_console:
        monkeypatch.setattr(sys, "platform", "win32")
        monkeypatch.setattr("n88py.frontends.pipe._kind_of", lambda stream: stat.S_IFCHR)
    reader, writer = os.pipe()
    with os.fdopen(reader, "rb", buffering=0) as stream:
        pipe = Pipe(stream)
        assert (pipe.read_lines(0), pipe.ended) == (b"", False)
        os.write(writer, b"one\ntwo")
        os.close(writer)
        assert pipe.read_lines(30) == b"one\ntwo"
        assert (pipe.read_lines(30), pipe.ended) == (b"", True)


def test_located_text_reads_as_lines(boot):
    program = 'CLS:LOCATE 2,3:PRINT "A";:LOCATE 6,3:PRINT "B";:LOCATE 9,9:LOCATE 1,5:PRINT "C"'
    assert piped(boot, program, b"") == "  A   B\n C\n"


def test_a_script_types_text_and_named_keys(boot):
    output = scripted(boot, CODES, "aB{{{# remark}{LEFT}\n{ctrl e}{SHIFT X}{K4}{ESC} x\n")
    assert [int(code) for code in output.split()] == [97, 66, 123, 29, 5, 88, 52, 27, 32, 120, 13]


def test_a_script_keeps_time_and_holds_keys(boot):
    program = """10 WHILE INP(&HE0) AND 16:WEND:A$=TIME$
20 WHILE (INP(&HE0) AND 16)=0:WEND
30 PRINT A$;" ";TIME$"""
    output = scripted(boot, '5 TIME$="00:00:00"\n' + program, "{2s}{LEFT SPACE 3s}")
    assert output == "00:00:02 00:00:05\n"


def test_the_debugger(boot):
    program = "10 FOR I=1 TO 2:GOSUB *S:NEXT:END\n20 *S:A=A+5:B$=STR$(A)\n30 RETURN"
    lines = ["STEP 0", "BREAK *S", "CONT", "STACK", "STEP 2", "VARS", "UNBREAK", "CONT", "?A"]
    machine = boot(program, "\n".join(lines))
    machine.prompt().converse()
    shown = machine.output.getvalue().splitlines()[1:]
    assert [line for line in shown if line not in (*lines, "Ok")] == [
        *("Break in 10", "10 FOR I=1 TO 2:GOSUB *S:NEXT:END"),
        *("Break in 20", "20 *S:A=A+5:B$=STR$(A)"),
        *("GOSUB, returning to 10", "FOR I! = 1 TO 2 STEP 1 in 10"),
        *("Break in 30", "30 RETURN"),
        *("A! = 5", 'B$ = " 5"', "I! = 1"),
        " 10 ",
    ]


@pytest.mark.parametrize("source", ["{A}\r{B}\r", "{A} \n{B}\t\r\n", "{A}\n{B}"])
def test_line_ends_and_trailing_blanks_in_a_script_type_nothing(boot, source):
    assert scripted(boot, CODES, source).split() == ["97", "98"]


def test_a_piped_character_that_the_machine_lacks_is_noted(boot, capsys):
    assert piped(boot, "10 INPUT A$", "café\n".encode()) == "? cafe\n"
    assert "é (U+00E9) as e" in capsys.readouterr().err


def test_a_pipe_that_reads_two_ways_names_both(boot, capsys):
    assert piped(boot, "10 INPUT A$", "ﾃｽ\n".encode("cp932")) == "? ﾃｽ\n"
    assert "Shift-JIS (ﾃｽ), but it could be UTF-8 (ý)" in capsys.readouterr().err


def test_a_long_pipe_is_not_cut_inside_a_character(boot):
    program = '10 FOR I=1 TO 9000:LINE INPUT A$:N=N-(A$="漢字です"):NEXT:PRINT N'
    assert piped(boot, program, "漢字です\n".encode() * 9000).endswith(" 9000 \n")
