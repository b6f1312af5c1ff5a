"""Uses each tool as a user would, and times it. This runs in the window, and inside the page."""

import time

from n88py.frontends.graphical.shortcuts import Shortcut


def wait(seconds):
    until = time.perf_counter() + seconds
    while time.perf_counter() < until:
        yield


def use_tools(host, seconds):
    """Fills in the dictionary of seconds. Each tick of the host runs this to its next `yield`."""
    machine, said = host._machine, []
    host.scene.panels.announce = said.append

    def timed(title, action, is_done=lambda: True):
        yield from wait(0.5)
        said.clear()
        began = time.perf_counter()
        action()
        yield
        while not is_done():
            yield
        seconds[title] = time.perf_counter() - began

    def obeying(shortcut):
        return lambda: host.obey(shortcut)

    def has_checked():
        return machine.text().partition("CHECK")[2].endswith("Ok")

    yield from wait(4)
    yield from timed("Save a state", obeying(Shortcut.SAVE_STATE), lambda: said)
    yield from timed("Load a state", obeying(Shortcut.LOAD_STATE), lambda: said)
    yield from timed("Open the menu", obeying(Shortcut.MENU))
    host.menu.close()
    yield from timed("Rewind", obeying(Shortcut.REWIND), lambda: host.scene.activity)
    while host.is_rewinding:
        yield
    host.scene.paused = False
    yield from timed("Open the code view", host.code.toggle, lambda: host.code.view.text)
    host.code.toggle()
    host.pc.signal("STOP")
    yield from wait(0.5)
    yield from timed("Check", lambda: host.pasted("CHECK\n"), has_checked)


def follow(host, script):
    """Makes the page run a script, as `code_view.play` does for the window."""
    from n88py.frontends.web import host as page

    page._IDLE_NAP = 0.01  # A user's event would end the nap, but the script sends none.
    tick = host.tick
    host.tick = lambda: (next(script, None), tick())
