"""Fixtures that start n88py in a real window, a real terminal or a real browser."""

import os
import shutil
import subprocess

import pytest
from filelock import FileLock

from tests.frontends.browser import chromium
from tests.frontends.window import Window


@pytest.fixture(scope="session")
def display(tmp_path_factory):
    if missing := [tool for tool in ("Xvfb", "xdotool", "xclip") if not shutil.which(tool)]:
        pytest.skip(f"a real window needs {', '.join(missing)}")
    # -r: a loaded machine would otherwise turn a tap into a held key.
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-noreset", "-r"]
    # Two servers that start at the same moment may choose the same number.
    with FileLock(tmp_path_factory.getbasetemp().parent / "xvfb.lock"):
        server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        number = server.stdout.readline().decode().strip()
    with server:
        yield f":{number}"
        server.terminate()


@pytest.fixture
def window(display, tmp_path):
    """Starts n88py with these arguments and environment variables, and gives its window."""
    windows = []

    def start(*arguments, focus=True, **variables):
        windows.append(Window(display, tmp_path, arguments, variables))
        if focus:
            windows[-1].focus()
        return windows[-1]

    yield start
    for window in windows:
        with window.process:
            window.process.kill()


@pytest.fixture
def terminal(tmp_path):
    """Starts n88py with these arguments in the test's folder, and gives its terminal."""
    pytest.importorskip("termios", reason="needs a pseudo-terminal")
    from tests.frontends.terminal import Terminal

    terminals = []

    def start(*arguments):
        terminals.append(Terminal(tmp_path, arguments))
        return terminals[-1]

    yield start
    for terminal in terminals:
        terminal.process.kill()
        terminal.process.wait()
        os.close(terminal.master)
        os.close(terminal.slave)


@pytest.fixture(scope="module")
def browser():
    pytest.importorskip("playwright")
    if not all(map(shutil.which, ("chromium", "npm"))):
        pytest.skip("a real browser needs chromium and npm")
    with chromium() as browser:
        yield browser


@pytest.fixture
def context(browser):
    with browser.new_context(offline=True) as context:
        yield context
