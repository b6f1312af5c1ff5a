"""Drives a real window on a private X server, and sees what happened in files that BASIC writes."""

import ctypes.util
import os
import shutil
import struct
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PIL import ImageGrab

ROOT = Path(__file__).parents[2]
PATIENCE = 30
CLIENT_MESSAGE = 33
RED = (255, 0, 0)


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


@pytest.fixture(scope="module")
def display():
    if missing := [tool for tool in ("Xvfb", "xdotool", "xclip") if not shutil.which(tool)]:
        pytest.skip(f"a real window needs {', '.join(missing)}")
    # -r: a loaded machine would otherwise turn a tap into a held key.
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-noreset", "-r"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        yield ":" + server.stdout.readline().decode().strip()
        server.terminate()


class Window:
    def __init__(self, display, folder, arguments):
        self.display, self.folder = display, folder
        homes = {"N88PY_DATA": str(folder / "home" / "n88py")}
        drivers = {"SDL_VIDEODRIVER": "x11", "SDL_AUDIODRIVER": "dummy"}
        self.env = os.environ | homes | drivers | {"DISPLAY": display, "PYTHONPATH": str(ROOT)}
        self.process = subprocess.Popen(
            [sys.executable, "-m", "n88py", *arguments],
            cwd=folder,
            env=self.env,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )

    def focus(self):
        def found():
            assert self.process.poll() is None, self.process.stderr.read().decode()
            return self.do("search", "--onlyvisible", "--class", "n88py").split()

        self.id = until(found)[0]
        self.do("windowmove", self.id, "0", "0", "windowfocus", "--sync", self.id)

    def tool(self, *command):
        done = subprocess.run(command, env=self.env, capture_output=True, timeout=PATIENCE)
        return done.stdout.decode()

    def do(self, *arguments):
        return self.tool("xdotool", *arguments)

    def press(self, *keys):
        self.do("key", "--delay", "2", *keys)

    def type(self, *lines):
        for line in lines:
            self.do("type", "--delay", "2", line)
            self.press("Return")

    def paste(self, text):
        command = ["xclip", "-selection", "clipboard"]
        subprocess.run(command, input=text.encode(), env=self.env, stderr=subprocess.DEVNULL)
        until(lambda: self.clipboard() == text)
        self.press("ctrl+v")

    def clipboard(self):
        return self.tool("xclip", "-selection", "clipboard", "-out")

    def title(self):
        return self.do("getwindowname", self.id).strip()

    def dot(self, x, y):
        return ImageGrab.grab(xdisplay=self.display).getpixel((x, y))

    def written(self, name):
        path = self.folder / name
        until(lambda: path.exists() and b"\n" in path.read_bytes())
        return path.read_bytes().decode("cp932").splitlines()[0].split()

    def close(self):
        """Sends what a window manager sends for the close button."""
        xlib = ctypes.CDLL(ctypes.util.find_library("X11"))
        xlib.XOpenDisplay.restype = ctypes.c_void_p
        server = ctypes.c_void_p(xlib.XOpenDisplay(self.display.encode()))
        atoms = [
            xlib.XInternAtom(server, name, 0) for name in (b"WM_PROTOCOLS", b"WM_DELETE_WINDOW")
        ]
        event = struct.pack(
            "iLiPLLil", CLIENT_MESSAGE, 0, 0, 0, int(self.id), atoms[0], 32, atoms[1]
        )
        xlib.XSendEvent(server, ctypes.c_ulong(int(self.id)), 0, ctypes.c_long(), event.ljust(192))
        xlib.XCloseDisplay(server)
        output, errors = self.process.communicate(timeout=PATIENCE)
        assert (self.process.returncode, output) == (0, b"")
        return errors.decode()


@pytest.fixture
def start(display, tmp_path):
    windows = []

    def start(program=None, *options):
        if program:
            (tmp_path / "TEST.BAS").write_text(program, "utf-8")
        windows.append(Window(display, tmp_path, ["TEST.BAS", *options] if program else []))
        windows[-1].focus()
        return windows[-1]

    yield start
    for window in windows:
        with window.process:
            window.process.kill()


def write(name, items):
    return f'OPEN "{name}" FOR OUTPUT AS #1:PRINT #1,{items}:CLOSE'


def test_a_program_is_typed_corrected_run_broken_and_continued(start):
    window = start()
    # No key comes twice running: at this speed, SDL may take that for the system's repeat.
    window.type("10 A=1", "20 LINE(0,301)-(98,350),2,BF", "30 IF B=0 THEN 30")
    window.type("40 " + write("RESULT", "A;B"), "CLS", "LIST")
    window.press("shift+Home", "Down", "Right", "Down", "ctrl+x", "Insert")
    window.type(":A=A+41")
    window.press("Home")
    window.type("RUN")
    until(lambda: window.dot(100, 650) == RED and "auto: " in window.title())
    window.press("ctrl+c")
    until(lambda: window.title().endswith("auto"))
    window.type("B=7", "CONT")
    assert window.written("RESULT") == ["42", "7"]
    assert "Unsaved edits are kept" in window.close()


def test_a_long_paste_loses_nothing(start):
    window = start()
    listing = "".join(f"{number} S=S+{number}\r\n" for number in range(1, 1001))
    window.paste(listing + "1001 REM ☃\n1002 " + write("SUM", 'S;"猫"') + "\nRUN\n")
    assert window.written("SUM") == ["500500", "猫"]
    assert "☃ (U+2603) as ?: the PC-98 has no such character (first on line 1001)" in window.close()


def test_selecting_copying_and_saving_a_picture(start):
    window = start('CLS:PRINT "AB猫CD":PSET(50,300),2')
    until(lambda: window.dot(100, 600) == RED)
    window.do("mousemove", "20", "8", "mousedown", "1", "mousemove", "70", "8", "mouseup", "1")
    window.press("ctrl+shift+c", "ctrl+shift+s")
    until(lambda: window.clipboard() == "B猫C")
    until((window.folder / "n88py-001.png").exists)


def test_a_slow_game_sees_the_shortest_tap_and_the_mouse(start):
    window = start(
        "10 MOUSE 0:PSET(50,300),2:BEEP 1\n"
        "20 FOR I=1 TO 300:NEXT:IF INP(&HE0)<>239 THEN 20\n"
        "30 " + write("SEEN", "MOUSE(0);MOUSE(1)")
    )
    until(lambda: window.dot(100, 600) == RED)
    window.do("mousemove", "200", "120")
    until(lambda: window.press("Left") or (window.folder / "SEEN").exists())
    assert window.written("SEEN") == ["100", "60"]


def test_speed_resizing_and_watching(start):
    window = start("10 LINE(0,0)-(639,399),2,BF\n20 A$=INKEY$:GOTO 20", "--watch")
    until(lambda: window.title() == "TEST.BAS - n88py - auto: paced")
    window.press("ctrl+shift+t")
    until(lambda: "full speed" in window.title())
    window.do("windowsize", window.id, "1000", "400")
    until(lambda: [window.dot(x, 200) == RED for x in (179, 180, 819, 820)] == [0, 1, 1, 0])
    (window.folder / "TEST.BAS").write_text(write("AGAIN", "2"))
    assert window.written("AGAIN") == ["2"]
