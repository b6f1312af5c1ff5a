"""Drives a real window on a private X server, as a person would."""

import ctypes.util
import struct
import subprocess
import time

import numpy as np
from PIL import ImageGrab

from tests.frontends.checkout import N88PY, environment

PATIENCE = 30
CLIENT_MESSAGE = 33
PANEL = (32, 44, 96)
NOT_COPIED = "Nothing has been copied yet."


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def cell(column, row):
    """Returns the place of a text cell, as xdotool takes it. The window doubles every dot."""
    return str(16 * column + 8), str(32 * row + 16)


class Window:
    def __init__(self, display, folder, arguments, variables):
        self.display, self.folder = display, folder
        homes = {"N88PY_DATA": str(folder / "home" / "n88py")}
        drivers = {"SDL_VIDEODRIVER": "x11", "SDL_AUDIODRIVER": "dummy"}
        self.env = environment() | homes | drivers | {"DISPLAY": display} | variables
        self.process = subprocess.Popen(
            [*N88PY, *arguments],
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
        until(lambda: " - " in self.title())  # Until it has drawn a frame, SDL may still move it.
        self.move_to_corner()
        self.do("windowfocus", "--sync", self.id)

    def move_to_corner(self):
        self.do("windowmove", self.id, "0", "0")

    def tool(self, *command):
        done = subprocess.run(command, env=self.env, capture_output=True, timeout=PATIENCE)
        return done.stdout.decode()

    def do(self, *arguments):
        return self.tool("xdotool", *arguments)

    def press(self, *keys):
        self.do("key", "--delay", "12", *keys)

    def type(self, *lines):
        for line in lines:
            # SDL takes a key that comes twice within 2 ms for the system's repeat.
            self.do("type", "--delay", "12", "--", line)
            self.press("Return")

    def set_clipboard(self, text):
        command = ["xclip", "-selection", "clipboard"]
        subprocess.run(command, input=text.encode(), env=self.env, stderr=subprocess.DEVNULL)
        until(lambda: self.clipboard() == text)

    def paste(self, text, key="ctrl+v"):
        self.set_clipboard(text)
        self.press(key)
        self._copy_over(text)  # The clipboard is not free for other uses until it has been read.

    def clipboard(self):
        return self.tool("xclip", "-selection", "clipboard", "-out")

    def text(self):
        """Returns the screen's text, by the shortcut that copies it."""
        self.set_clipboard(NOT_COPIED)
        return self._copy_over(NOT_COPIED)

    def _copy_over(self, old):
        self.press("ctrl+shift+c")
        until(lambda: self.clipboard() != old)
        return self.clipboard()

    def until_text(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition(text := self.text()):
            assert time.monotonic() < deadline, text
        return text

    def shows(self, *lines):
        """Waits until each of these is in the screen's text."""
        return self.until_text(lambda text: all(line in text for line in lines))

    def ends_with(self, *rows):
        """Waits until these are the last rows on the screen."""
        return self.until_text(lambda text: text.splitlines()[-len(rows) :] == list(rows))

    def click(self, column, row, times=1):
        self.do("mousemove", *cell(column, row), *["click", "--delay", "1", "1"] * times)

    def panel_rows(self):
        """Returns about how many rows of text our own panels cover."""
        return (np.asarray(self.picture()) == PANEL).all(axis=2).any(axis=1).sum() // 32

    def picture(self):
        return ImageGrab.grab((0, 0, 1280, 800), xdisplay=self.display)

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
