"""The commands of debugging.md, in a real terminal and a real window."""

import pytest

from tests.manual.pages import Page

PAGE = Page.named("docs/debugging.md")
TRANSCRIPT = PAGE.section("At the prompt").blocks()[0].splitlines()
TYPED = [*TRANSCRIPT[:4], "RUN", "STACK"]
END, LEFT = "\x05", "\x1b[D"


def test_the_conversation_in_a_window(window):
    window = window()
    window.type(*TYPED)
    window.ends_with(*TRANSCRIPT)


def test_every_command_in_a_terminal(terminal):
    terminal = terminal("repl")
    answer = terminal.answer
    for line in TYPED:
        terminal.enter(line + "\r")
    terminal.until(lambda: "\n".join(TRANSCRIPT) in "\n".join(terminal.lines()))
    first, add, back = TRANSCRIPT[:3]

    assert answer("VARS") == ["I! = 1", "SUM! = 1"]
    assert answer("DIM A(9):A(9)=5:SUM=40") == []
    assert answer("VARS A")[-1] == "A!(8...) = 0, 5"
    assert answer("CONT") == ["Break in 30", back]
    assert answer("PRINT SUM") == [" 42"]
    assert answer("STEP")[0] == "Break in 10"
    assert answer("STEP 2") == ["Break in 20", add]
    assert answer("UNBREAK 30") + answer("BREAK *ADD IF I>2") == []
    assert answer("BREAK") == [add, "  (if I>2)"]
    assert answer("RUN") + answer("PRINT I") == ["Break in 20", add, " 3"]
    assert answer("RENUM 100") + answer("RUN")[:1] == ["Break in 110"]
    assert answer("BREAK 110 IF RND<0") + answer("RUN")[:1] == ["Break in 110"]
    assert answer("UNBREAK") + answer("BREAK") == ["No breakpoints"]
    answer("UNDO")
    assert answer('FIND "sum"') == [add]
    assert answer("STEP") == ["Break in 10", first]
    terminal.enter("40 REM\r")
    assert answer("CONT")[0] == "Can't continue"
    assert answer("TRON") + answer("GOTO 40") + answer("TROFF") + answer("GOTO 40") == ["[40]"]
    assert answer("BREAK=7:PRINT BREAK") == [" 7"]

    terminal.enter("40 PRINT 6*/7\r")
    terminal.until(lambda: any(row.startswith("(Syntax error in 40") for row in terminal.lines()))
    assert answer("CHECK")[0].startswith("Line 40: Syntax error")
    assert answer("GOTO 40")[0] == "Syntax error in 40"
    terminal.enter("HELP\r")
    terminal.enter("\x1b[3~\r")  # Delete takes away the character under the cursor.
    assert answer("GOTO 40") == [" 42"]


@pytest.mark.parametrize(
    ("stage", "sign"),
    [("steps", "assign"), ("python", "def "), ("ir", "function @"), ("llvm", "i64")],
)
def test_what_a_program_becomes(shell, write, stage, sign):
    if stage == "llvm":
        pytest.importorskip("llvmlite")
    write("FILE", '10 A%=A%+1:PRINT "R";"AN"')
    dump = shell(f"n88py run FILE --dump {stage}").stdout
    assert sign in dump and "RAN" not in dump
