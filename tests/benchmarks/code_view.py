"""What the code view costs in a real window. The display must be 1,280 pixels wide or more."""

import os
import statistics
import tempfile
import time
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

from n88py import Machine, demos
from n88py.frontends.window import open_window
from n88py.runtime.errors import Quit
from tests.benchmarks import processes as p

LINES = 20_000
WATCHED_SECONDS = 4


@contextmanager
def window():
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(SDL_AUDIODRIVER="dummy", N88PY_DATA=folder)
        with open_window() as host:
            yield host, Path(folder)


def play(host, path, script, run_first):
    """Runs the prompt, and lets the script go on to its next `yield` at each tick."""
    machine, tick = Machine(host=host), host.tick

    def scripted_tick():
        if next(script, Quit) is Quit:
            host.pc.interrupt(Quit())
        tick()

    machine.load(path)
    host.attach(machine, prompt := machine.prompt(run_first))
    host._display.grow(1920, 800)
    host.tick = scripted_tick
    prompt.converse()


def wait(seconds):
    until = time.perf_counter() + seconds
    while time.perf_counter() < until:
        yield


def collide(host):
    shown, show = [], host.show
    host.show = lambda *frame: (shown.append(time.perf_counter()), show(*frame))

    def watch(title):
        shown.clear()
        began = time.process_time()
        yield from wait(WATCHED_SECONDS)
        longest = max(b - a for a, b in pairwise(shown))
        share = (time.process_time() - began) / WATCHED_SECONDS
        p.row(title, len(shown) / WATCHED_SECONDS, 1000 * longest, share)

    p.header("COLLIDE, with the view", "Frames a second", "Longest frame, ms", "Share of a core")
    yield from wait(2)
    yield from watch("closed")
    host.code.toggle()
    yield from watch("just opened, and checking the program")
    while host.code.has_work:
        yield
    yield from watch("open")


def keystrokes(host):
    """A key is due at a random moment, so its time includes whatever the host is doing then."""
    import pygame

    flips, flip = [], host._display.flip
    host._display.flip = lambda: (flips.append(time.perf_counter()), flip())

    def timed(title, *events, times=8, rest=0.11):
        spans, work = [], []
        for index in range(times):
            due = time.perf_counter() + rest + 0.003 * index
            yield from wait(due - time.perf_counter())
            flips.clear()
            began = time.thread_time()
            for event in events:
                pygame.event.post(event)
            yield
            while not flips:
                yield
            spans.append(1000 * (flips[0] - due))
            work.append(1000 * (time.thread_time() - began))
        p.row(title, statistics.median(spans), max(spans), statistics.median(work))

    def key(code):
        return [pygame.Event(kind, key=code, scancode=0, mod=0) for kind in key_events]

    key_events = pygame.KEYDOWN, pygame.KEYUP
    letter = pygame.Event(pygame.TEXTINPUT, text="'")
    began = time.perf_counter()
    host.code.toggle()
    yield
    print(f"Opening the view on {LINES:,} lines takes {time.perf_counter() - began:.2f} s.\n")
    p.header("Key", "Median, ms", "Longest, ms", "Processor time, ms")
    yield from timed("Page Down", *key(pygame.K_PAGEDOWN))
    host.code.view.press("End")
    yield from timed("A letter", letter)
    yield from timed("A letter and Down, which stores the line", letter, *key(pygame.K_DOWN))
    entering = *key(pygame.K_DOWN), *key(pygame.K_END), *key(pygame.K_RETURN), letter
    yield from timed("Down, End, Enter and a letter, which add a line", *entering)
    yield from timed("A letter after a pause, in which the view reads on", letter, rest=0.6)


def costs(options):
    with window() as (host, _):
        play(host, demos.find("collide"), collide(host), run_first=True)
    print()
    with window() as (host, folder):
        rows = (
            f"{3 * n} IF A(I)>{n} THEN X=X+SIN(Y)*{n}:GOSUB {3 * n}" for n in range(1, LINES + 1)
        )
        (path := folder / "LONG.BAS").write_text("\n".join(rows))
        play(host, path, keystrokes(host), run_first=False)
