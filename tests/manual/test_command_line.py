"""The commands and options of command-line.md, in a real shell and a real terminal.

Signals are in tests/commands/test_command_line.py, and recovered edits, AUTO, pasting and the keys
of a game in tests/frontends/test_terminal.py.
"""

import re
import sys
import wave

import pytest
from PIL import Image

from n88py.frontends.key_script import KeyScript
from tests.manual.pages import Page

PAGE = Page.named("docs/command-line.md")
RED = (255, 0, 0)
F4, UP, DOWN = "\x1bOS", "\x1b[A", "\x1b[B"


def test_the_commands_and_options_are_the_real_ones(shell):
    named = re.findall(r"`n88py (\w+)", PAGE.text[: PAGE.text.index("## Options")])
    usage = shell("n88py --help").stdout
    assert set(named) == set(re.findall(r"(?m)^  (\w+)  ", usage.partition("Commands:")[2]))
    options = {re.search(r"--\w+", row[0])[0] for row in PAGE.section("Options").rows()}
    assert options <= set(re.findall(r"--\w+", shell("n88py demo --help").stdout))
    assert "PRINT LEN(" in shell("n88py help LEN").stdout


def test_the_options(shell, write, tmp_path):
    write("saves/NAME", "ﾆﾀﾅﾀ\r\n".encode("cp932"))
    write("keys.txt", "{1s}hello\n")
    write(
        "A.BAS",
        '10 PRINT DATE$;" ";TIME$:OPEN "2:NAME" FOR INPUT AS #1:INPUT #1,A$:PRINT A$\n'
        "20 INPUT B$:BEEP 1:LINE(0,0)-(639,399),2,BF\n30 SLEEP 100:GOTO 30\n",
    )
    old = {write(name, "old") for name in ("F.png", "F.gif", "F.wav")}
    options = ["--screenshot F", "--record F.gif", "--record F.wav", "--clock "]
    done = shell(
        f"n88py run A.BAS {' '.join(map(PAGE.code, options))} --seconds 3 --speed period"
        " --machine pc98 --drive 2=saves --keys @keys.txt --encoding euc-jp"
    )
    assert done.stdout == "87/06/05 04:03:02\n得点\n? hello\n"
    with Image.open(tmp_path / "F.png") as picture, Image.open(tmp_path / "F.gif") as film:
        assert (picture.size, picture.convert("RGB").getpixel((320, 200))) == ((640, 400), RED)
        assert film.n_frames > 1
    with wave.open(str(tmp_path / "F.wav")) as sound:
        assert sound.getnframes() / sound.getframerate() == pytest.approx(3, abs=0.05)
    shell("n88py restore F.png F.gif F.wav")
    assert {path.read_text() for path in old} == {"old"}
    assert not shell("n88py run A.BAS --screenshot missing/F.png", status=2).stdout


def test_seconds_close_the_window(window):
    assert window("--seconds", "0.1", focus=False).process.wait(60) == 0


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_it_carries_on_in_the_terminal(terminal, write, monkeypatch):
    for name in "DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER":
        monkeypatch.delenv(name, raising=False)
    write("A.BAS", "10 A=42")
    terminal = terminal("A.BAS")
    assert terminal.answer("PRINT A") == [" 42"]
    assert "No display" in terminal.received


def test_pipes_and_exit_statuses(shell, write, tmp_path):
    write("GAME.BAS", "10 INPUT A$:INPUT N:PRINT A$;N*N")
    shell(*PAGE.section("Pipes").commands("printf"))
    assert (tmp_path / "transcript.txt").read_text() == "? YES\n? 12\nYES 144 \n"
    shell("n88py run GAME.BAS", keys="YES\n", status=3)
    assert "10 INPUT A$" in shell("n88py repl GAME.BAS", keys="LIST\n").stdout
    write("script", PAGE.code("#!") + "\n10 PRINT 6*7\n20 ERROR 5\n").chmod(0o755)
    done = shell("./script", status=1)
    assert done.stdout == " 42 \n" and "Illegal function call in 20" in done.stderr


def test_key_scripts(shell, write, clone, tmp_path):
    section = PAGE.section("Key scripts")
    shell(*section.commands())
    with Image.open(tmp_path / "swarm.gif") as film:
        assert film.n_frames > 50

    write("A.BAS", "10 PRINT ASC(INPUT$(1));:GOTO 10")
    script = "".join(map(section.code, ["hello", "{RETURN}", "{1.5s}", "{#", "{{", "{LEFT"]))
    codes = shell(f"n88py run A.BAS --keys '{script}{{CTRL C}}'", status=130).stdout.split()
    assert bytes(map(int, filter(str.isdigit, codes))).startswith(b"hello\r{\x1d\x1d")
    sentence = re.search(r"(?s)The names of the keys are.*?\.\n", section.text)[0]
    for name in re.findall("`(.*?)`", sentence):
        assert KeyScript(f"{{{name}}}{{{name.lower()}}}").seconds > 0


def test_the_terminal(terminal, write, tmp_path, monkeypatch):
    monkeypatch.setenv(PAGE.code("N88PY_"), str(tmp_path / "data"))
    write("A.BAS", "10 PRINT 111\n20 FOR I=1 TO 3:PRINT ASC(INPUT$(1));:NEXT\n")
    terminal = terminal("repl", "A.BAS")
    terminal.enter(F4 + "10\r")
    terminal.shows("10 PRINT 111")
    terminal.enter("EDIT 10\r")
    terminal.enter("\x052\r")
    terminal.enter("RUN\r")
    terminal.shows(" 1112")
    terminal.type("\t" + UP + F4)
    terminal.shows(" 9  30  108")
    terminal.prompts()
    terminal.enter("\x03")  # The rest of F4's text is dropped.
    assert terminal.answer("N=N+1:PRINT N*1000") == [" 1000"]
    terminal.answer("REM")
    terminal.enter(UP * 3 + DOWN + "\r")
    terminal.shows(" 2000")
    terminal.answer("REM")
    terminal.enter("\x12N=N\r\r")
    terminal.shows(" 3000")
    terminal.enter("\x04")
    assert terminal.ends() == 0
    assert {"history", "unsaved"} <= {path.name for path in (tmp_path / "data").iterdir()}


@pytest.mark.parametrize(("language", "hint"), [("ja", "99 行はありません"), ("en", "no line 99")])
def test_the_language_of_hints(shell, write, language, hint):
    write("A.BAS", "10 GOTO 99")
    setting = PAGE.code(f"LANGUAGE={language}")
    assert hint in shell(f"{setting} LANG=ja_JP.UTF-8 n88py run A.BAS", status=1).stderr


def test_a_recording_in_a_terminal_is_unattended(terminal, write):
    write("A.BAS", '10 PRINT "TEXT":A$=INPUT$(1)')
    terminal = terminal("run", "A.BAS", "--seconds", "600", "--record", "A.gif")
    assert terminal.ends() == 3  # It does not wait for the keyboard.
    assert "TEXT" not in terminal.received
