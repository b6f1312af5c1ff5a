"""A real terminal."""

import re
import signal

import pytest

ROWS = 24
UP, LEFT, F5 = "\x1b[A", "\x1b[D", "\x1b[15~"


@pytest.fixture
def start(terminal, tmp_path):
    def start(*arguments, program=""):
        (tmp_path / "A.BAS").write_text(program)
        return terminal(*arguments)

    return start


def test_a_program_is_typed_corrected_stopped_and_continued(start):
    terminal = start("repl")
    terminal.enter("AUTO\r")
    terminal.enter("PRNT 6*7\r")
    terminal.enter("\r")
    terminal.enter("\x1b[200~20 PRINT A$+INPUT$(1)\n30 PRINT 30\n\x1b[201~")
    terminal.enter(F5)
    terminal.shows("Syntax error in 10")
    terminal.enter("HELP\r")
    terminal.shows("10 PRNT 6*7")
    terminal.enter("\x05" + LEFT * 6 + "I\r")
    terminal.enter("half a line\x03")
    terminal.enter("RUN\r")
    terminal.shows(" 42")
    terminal.type("\x03")
    terminal.shows("Break in 20")
    terminal.enter('A$="GOT "\r')
    terminal.enter("CONT\rX")
    terminal.shows("GOT X")
    terminal.shows(" 30")
    terminal.enter(UP * 2 + "+A$:PRINT A$\r")
    terminal.shows("GOT GOT")
    terminal.prompts()
    terminal.type("RANDOMI\t")
    terminal.shows("RANDOMIZE")
    terminal.enter("\x03")
    terminal.enter("\x04")
    assert terminal.ends() == 0
    assert "Unsaved edits are kept in" in terminal.received


def test_a_game_has_the_screen_and_the_keys(start):
    program = """10 FOR I=1 TO 100:PRINT I:NEXT:INPUT "NAME";N$
20 CLS:LOCATE 10,5:COLOR 2:PRINT N$;CHR$(27);"]0;":COLOR 7:LOCATE 3,1:PRINT "READY"
30 WHILE INP(&HE0) AND 16:WEND:LOCATE 0,8
40 K$=INKEY$:IF K$<>"" THEN PRINT ASC(K$);
50 GOTO 40"""
    terminal = start("run", "A.BAS", program=program)
    terminal.shows("NAME?")
    terminal.type("BOX\x7fB" + LEFT * 3 + "R\r")
    terminal.shows("   READY")
    lines = terminal.lines()
    assert lines[:100] == [f" {number}" for number in range(1, 101)]
    assert (lines[-ROWS + 1], lines[-ROWS + 5]) == ("   READY", " " * 10 + "ROB␛]0;")
    assert re.search(r"\x1b\[[\d;]*91m *ROB", terminal.received)
    terminal.type(LEFT)
    terminal.shows(" 29")
    terminal.type("\x1b")
    terminal.shows(" 29  27")
    terminal.type("\x03")
    assert terminal.ends() == 130


def test_edits_outlive_two_processes_that_are_killed(start):
    first, second = start("repl"), start("repl")
    for terminal, line in ((first, "10 PRINT 111\r"), (second, "10 PRINT 222\r")):
        terminal.enter(line)
        terminal.prompts()
    first.process.kill()
    first.process.wait()
    second.process.send_signal(signal.SIGTERM)
    assert second.ends() == 128 + signal.SIGTERM
    third = start("repl")
    third.enter("RECOVER\rRUN\r")
    third.enter("RECOVER 2\rRUN\r")
    third.shows(" 111")
    third.shows(" 222")
    third.shows("That replaced unsaved edits: RECOVER brings them back.")


def test_loading_over_edits_keeps_them_but_saving_and_new_do_not(start, tmp_path):
    (tmp_path / "OTHER.BAS").write_text("10 PRINT 111")
    terminal = start("repl")
    terminal.enter('10 PRINT 1\rSAVE "A"\r10 PRINT 2\rNEW\r10 PRINT 222\rRUN "OTHER"\r')
    terminal.shows("That replaced unsaved edits: RECOVER brings them back.")
    terminal.enter("RECOVER\rRUN\r")
    terminal.shows(" 222")
    assert terminal.received.count("That replaced") == 1


def test_a_paste_names_the_character_that_it_could_not_type(start):
    terminal = start("repl")
    terminal.enter('\x1b[200~10 PRINT "A"\n20 PRINT "☃"\nRUN\n\x1b[201~')
    terminal.shows("?")
    assert "☃ (U+2603) as ?" in "".join(terminal.lines())
