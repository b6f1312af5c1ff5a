"""The commands as a shell runs them."""

import errno
import os
import signal
import subprocess
import sys
import wave
from contextlib import chdir
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image, ImageSequence

from n88py import __version__
from n88py.cli import n88py

ROOT = Path(__file__).parents[2]
PATIENCE = 60
posix_only = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")


@pytest.fixture(autouse=True)
def folder(tmp_path):
    with chdir(tmp_path):
        yield


def call(*arguments, program=None, keys=""):
    if program is not None:
        Path("A.BAS").write_text(program, "utf-8")
    return CliRunner().invoke(n88py, arguments, input=keys, catch_exceptions=False)


def run(program, *options, keys=""):
    return call("run", "A.BAS", *options, program=program, keys=keys)


def spawn(program, *arguments, **environment):
    Path("A.BAS").write_text(program, "utf-8")
    return subprocess.Popen(
        [sys.executable, "-m", "n88py", *(arguments or ("run", "A.BAS"))],
        env=os.environ | {"PYTHONPATH": str(ROOT)} | environment,
        **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE),
    )


def finish(process):
    """Without closing its input first."""
    with process:
        try:
            process.wait(PATIENCE)
            return process.returncode, process.stdout.read(), process.stderr.read()
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("program", "options", "status"),
    [
        ("10 END", (), 0),
        ("10 STOP", (), 0),
        ("10 SYSTEM", (), 0),
        ("10 GOTO 10", ("--seconds", "0.1"), 0),
        ("10 NEXT", (), 1),
        ("10 INPUT A", (), 3),
        ("10 INPUT A", ("--seconds", "5"), 3),
        ('10 IF INKEY$="" THEN 10', (), 3),
        ('10 IF INKEY$="" THEN 10', ("--seconds", "1"), 0),
    ],
)
def test_exit_status(program, options, status):
    assert run(program, *options).exit_code == status


def test_an_error_shows_its_line():
    result = run("10 PRINT 1\n20 PRNT 2")
    assert result.stdout == " 1 \n"
    assert result.stderr.splitlines()[:2] == ["Syntax error in 20", "  20 PRNT 2"]


@pytest.mark.parametrize(
    "options",
    [
        ("--screenshot", "missing/a.png"),
        ("--screenshot", "A.BAS"),
        ("--record", "missing/a.gif"),
        ("--seconds", "nan"),
        ("--seconds", "-1"),
        ("--drive", "B=."),
        ("--drive", "2=missing"),
        ("--keys", "{JUMP}"),
        ("--keys", "{"),
        ("--keys", "@missing"),
        ("--clock", "noon"),
    ],
    ids=" ".join,
)
def test_a_wrong_option_is_refused_before_the_run(options):
    result = run("10 PRINT 1", *options)
    assert (result.exit_code, result.stdout) == (2, "")
    assert [path.name for path in Path().iterdir()] == ["A.BAS"]


@pytest.mark.parametrize("command", ["run", "repl", "check"])
def test_a_missing_file_is_one_line(command):
    result = call(command, "nothing.bas")
    assert result.exit_code == 2
    assert result.stderr.startswith("nothing.bas: ")
    assert result.stderr.count("\n") == 1


def test_the_clock_and_the_drives():
    Path("other").mkdir()
    program = '10 PRINT DATE$;" ";TIME$:OPEN "2:X" FOR OUTPUT AS #1:PRINT #1,"OK"'
    result = run(program, "--clock", "1987-06-05 04:03:02", "--drive", "2=other")
    assert result.stdout == "87/06/05 04:03:02\n"
    assert Path("other/X").read_bytes().startswith(b"OK\r\n")


def test_unseen_graphics_are_mentioned():
    assert run("10 PSET(1,1)").stderr.count("--screenshot") == 1
    assert run("10 PSET(1,1),2", "--screenshot", "a.png").stderr == ""
    with Image.open("a.png") as picture:
        assert (picture.size, picture.getpixel((1, 1))) == ((640, 400), (255, 0, 0))


def test_a_recording_has_one_frame_for_each_picture():
    program = "10 FOR C=1 TO 3:LINE(C*10,5)-STEP(5,5),C,BF:A$=INPUT$(1):NEXT"
    run(program, "--keys", "{0.9s}a{0.9s}a{1.9s}a", "--record", "a.gif")
    with Image.open("a.gif") as gif:
        frames = [(f.info["duration"], f.convert("RGB")) for f in ImageSequence.Iterator(gif)]
    assert [duration for duration, _ in frames] == pytest.approx([1000, 1000, 2000], abs=80)
    blue, red, magenta, black = (0, 0, 255), (255, 0, 0), (255, 0, 255), (0, 0, 0)
    assert [[frame.getpixel((x, 7)) for x in (12, 22, 32)] for _, frame in frames] == [
        [blue, black, black],
        [blue, red, black],
        [blue, red, magenta],
    ]


@pytest.mark.parametrize(("limit", "seconds"), [([], 3.3), (["--seconds", "0.5"], 0.5)])
def test_the_sound_is_recorded_in_machine_time(limit, seconds):
    """A second of waiting, and then a whole note of concert A that the program leaves playing."""
    run(
        '10 SLEEP 1000:PLAY #2,"","","","MBT120Q8O4L1A"',
        "--record",
        "a.wav",
        "--record",
        "a.gif",
        *limit,
    )
    with wave.open("a.wav") as file:
        rate, samples = file.getframerate(), np.frombuffer(file.readframes(10**6), np.int16)
    assert len(samples) / rate == pytest.approx(seconds, abs=0.02)
    assert not samples[: rate - 9].any() and Path("a.gif").exists()
    if not limit:
        assert np.abs(np.fft.rfft(samples[rate:][:rate])).argmax() == pytest.approx(440, abs=2)


def test_a_recording_follows_the_palette():
    run("10 PSET(0,0),1:A$=INPUT$(1):COLOR=(1,4)", "--keys", "{1s}a", "--record", "a.gif")
    with Image.open("a.gif") as gif:
        dots = [frame.convert("RGB").getpixel((0, 0)) for frame in ImageSequence.Iterator(gif)]
    assert dots == [(0, 0, 255), (0, 255, 0)]


def test_the_profile_counts_statements():
    report = run("10 FOR I=1 TO 500\n20 A=A+1:B=A\n30 NEXT", "--profile").stderr
    rows = report.partition("\n\n")[0].splitlines()[1:]
    assert {row.split()[3]: row.split()[2] for row in rows} == {
        "10": "1",
        "20": "1,000",
        "30": "500",
    }


def test_a_disk_image_is_mounted():
    call("disk", "new", "G.D88")
    call("disk", "put", "G.D88", "A.BAS", program='10 PRINT "FROM DISK"\n')
    assert call("run", "G.D88").stdout == "FROM DISK\n"
    assert "BAS" in call("repl", "G.D88").stdout


def test_repl_loads_without_running():
    result = call("repl", "A.BAS", program='10 PRINT "RAN"', keys="PRINT 2\nNEXT\nLIST\n")
    assert result.exit_code == 0
    assert result.stdout.splitlines()[1:] == [
        *("Ok", "PRINT 2", " 2 "),
        *("Ok", "NEXT", "NEXT without FOR"),
        *("Ok", "LIST", '10 PRINT "RAN"', "Ok"),
    ]


def test_check_names_the_row_and_the_line():
    result = call("check", "A.BAS", program="10 PRINT\n\n20 GOTO 99\n")
    assert result.exit_code == 1
    assert result.stdout.startswith("A.BAS:3:9: Undefined line number")
    assert result.stdout.endswith("(line 20)\n1 program: 1 fault, 0 notes\n")
    both = call("check", "nothing.bas", "A.BAS")
    assert (both.exit_code, both.stdout.split("\n")[0]) == (2, result.stdout.split("\n")[0])
    assert call("check", ".").stdout == result.stdout


def test_a_note_is_no_fault():
    result = call("check", "A.BAS", program="10 FORI=1TO9:NEXT")
    assert (result.exit_code, "note: " in result.stdout) == (0, True)


def test_help():
    assert "Example:" in call("help", "line", "input").stdout
    assert "CIRCLE" in call("help").stdout
    unknown = call("help", "circel")
    assert (unknown.exit_code, "CIRCLE" in unknown.stderr) == (2, True)
    assert call("--version").stdout == f"n88py {__version__}\n"
    assert all(word in call("--help").stdout for word in ("demo", "disk", "--watch", "--keys"))


def test_an_unknown_demo_lists_the_names():
    result = call("demo", "nothing")
    assert (result.exit_code, "pendulum" in result.stderr) == (2, True)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere there is always a display")
def test_without_a_display_the_demo_runs_in_the_terminal():
    script = '{1s}{ESC}{1s}SAVE "MINE"\nSAVE "9:MINE"\n'
    process = spawn("", "demo", "Menu", "--keys", script, DISPLAY="", WAYLAND_DISPLAY="")
    output, errors = process.communicate(timeout=PATIENCE)
    assert process.returncode == 0
    assert errors.startswith(b"No display")
    assert output.count(b"File write protected") == 1
    assert list(Path().glob("MINE*"))


def test_output_is_utf8_and_a_text_program_needs_no_heavy_library():
    locale = {"LC_ALL": "C", "PYTHONIOENCODING": "ascii", "PYTHONPROFILEIMPORTTIME": "1"}
    output, imports = spawn("10 PRINT CHR$(&HB1)", **locale).communicate(timeout=PATIENCE)
    assert output.strip() == "ｱ".encode()
    assert b"click" in imports
    assert not any(name in imports for name in (b"numpy", b"pygame", b"prompt_toolkit", b"PIL"))


def test_a_closed_pipe_ends_quietly():
    with spawn("10 PRINT 1:GOTO 10") as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(PATIENCE), process.stderr.read()) == (0, b"")


def test_the_null_device_is_no_terminal():
    Path("A.BAS").write_text("10 PRINT 1:INPUT A")
    streams = dict.fromkeys(("stdin", "stdout"), subprocess.DEVNULL)
    command = [sys.executable, "-m", "n88py", "run", "A.BAS"]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    assert subprocess.run(command, env=environment, timeout=PATIENCE, **streams).returncode == 3


def test_a_star_in_a_key_script_is_a_key():
    process = spawn("10 PRINT ASC(INPUT$(1))", "run", "A.BAS", "--keys", "*")
    status, output, _ = finish(process)
    assert (status, output.strip()) == (0, b"42")


def test_wildcards_in_paths_are_expanded_on_windows(monkeypatch):
    monkeypatch.setattr("n88py.commands.options.sys", SimpleNamespace(platform="win32"))
    for name in ("B.BAS", "[B].BAS"):
        Path(name).write_text("10 PRNT 1")
    assert call("check", "*.BAS").stdout.count("PRNT") == 2
    assert call("check", "[B].BAS").stdout.startswith("[B].BAS")
    assert call("run", "A.*", program="10 PRINT 7").stdout == " 7 \n"
    assert "one of several" in call("run", "*.BAS").stderr


def test_an_extra_argument_cannot_command_the_terminal():
    result = run("10 END", "B\x1b]0;title\x07.BAS")
    assert (result.exit_code, "B?]0;title?.BAS" in result.stderr) == (2, True)


def test_a_recording_outlives_a_failed_rename(monkeypatch):
    def refuse(path, target):
        if target.name == "a.gif":
            raise OSError(errno.EBUSY, "Busy")
        return replace(path, target)

    replace = Path.replace
    monkeypatch.setattr(Path, "replace", refuse)
    Path("a.gif").write_text("old")
    result = run("10 PRINT 1", "--record", "a.gif")
    [spare] = Path().glob("a-*.gif")
    assert (result.exit_code, Path("a.gif").read_text()) == (2, "old")
    assert f"Busy; the recording is in {spare}" in result.stderr
    with Image.open(spare) as image:
        assert image.convert("L").getbbox()


def test_numpy_loads_while_a_pipe_is_silent():
    status, output, _ = finish(
        spawn("10 A$=INKEY$:A$=INKEY$:PRINT 1", "run", "A.BAS", "--screenshot", "a.png")
    )
    assert (status, output.strip(), Path("a.png").exists()) == (0, b"1", True)


def test_a_poll_does_not_block_on_a_silent_pipe():
    program = (
        '10 FOR I=1 TO 9:A$=INKEY$:NEXT:PRINT "ON"\n20 A$=INKEY$:IF A$="" THEN 20\n30 PRINT A$'
    )
    process = spawn(program)
    assert process.stdout.readline().strip() == b"ON"
    os.write(process.stdin.fileno(), b"x")
    status, output, _ = finish(process)
    assert (status, output.strip()) == (0, b"x")


@posix_only
@pytest.mark.parametrize("wait", ["GOTO 20", "LINE INPUT A$"])
def test_an_interrupt_is_a_break(wait):
    process = spawn(f'10 PRINT "GO"\n20 {wait}')
    process.stdout.readline()
    process.send_signal(signal.SIGINT)
    assert finish(process) == (130, b"Break in 20\n", b"")


@posix_only
def test_a_trap_takes_an_interrupt_unless_the_user_insists():
    process = spawn('10 ON STOP GOSUB 30:STOP ON:PRINT "GO"\n20 GOTO 20\n30 PRINT "NO":RETURN')
    process.stdout.readline()
    refusals = 0
    process.send_signal(signal.SIGINT)
    while process.stdout.readline() == b"NO\n":
        refusals += 1
        process.send_signal(signal.SIGINT)
    assert refusals >= 2
    assert finish(process)[0] == 130


@posix_only
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_files_are_flushed_when_the_system_ends_it(name):
    process = spawn('10 OPEN "D" FOR OUTPUT AS #1:PRINT #1,"KEPT":PRINT "GO"\n20 GOTO 20')
    process.stdout.readline()
    process.send_signal(number := getattr(signal, name))
    assert finish(process) == (128 + number, b"", b"")
    assert Path("D").read_bytes().startswith(b"KEPT\r\n")


@pytest.mark.parametrize("call_for", [("run", "games"), ("share", "games", "page.html")])
def test_a_folder_is_no_program(call_for):
    Path("games").mkdir()
    result = call(*call_for)
    assert (result.exit_code, result.stderr) == (2, "games: it is a folder; name a program in it\n")


def test_a_missing_file_names_the_one_that_load_would_find():
    result = call("run", "a", program="10 END")
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)
    assert result.stderr.endswith("; did you mean A.BAS?\n")
