"""How a graphical host shares its keys between the screen and the code view."""

import time

import pytest

from n88py.frontends.graphical.shortcuts import Keystroke
from tests.frontends.plain_host import PlainHost


@pytest.fixture
def host(tmp_path):
    host = PlainHost(tmp_path)
    host.has_room_for_code = lambda: True
    return host


def press(host, *names):
    for name in names:
        host.key_down(Keystroke.named(name, code=name))
        host.keys.up(name)


def run(host, text):
    host.load(text)
    host.machine.type("CLS:RUN\n")


def test_the_machine_sees_no_key_that_the_view_gets(host):
    run(host, "10 N=1:A$=INPUT$(1)")
    host.run_until(lambda: host.machine["N"])
    host.choose("Code view")
    host.key_down(Keystroke("left", "LEFT", "LEFT"))
    host.text_typed("1")
    assert not host.pc.keyboard.down
    press(host, "Backspace", "Escape")
    host.text_typed("b")
    host.run_until(lambda: host.machine["A$"])
    assert host.machine["A$"] == "b"


def test_a_held_key_repeats_and_the_key_for_rewinding_redoes(host):
    host.load("10 REM ABC")
    press(host, "Ctrl+Shift+D", "End")
    host.text_typed("D")
    press(host, "Ctrl+Z", "Ctrl+Shift+Z")
    assert host.code.view.text == "10 REM ABCD" and not host.is_rewinding
    host.key_down(Keystroke.named("Backspace", code=1))
    host.run_until(lambda: "A" not in host.code.view.text)


def test_a_paused_game_stays_paused_and_its_clock_stands_still(host):
    run(host, "10 N=N+1:SLEEP 10:GOTO 10")
    host.run_until(lambda: host.machine["N"])
    press(host, "Ctrl+S", "Ctrl+Shift+D")
    host.run_until(lambda: host.code.holds_program)
    before, began = host.pc.clock.elapsed(), time.perf_counter()
    host.run_until(lambda: time.perf_counter() > began + 0.05)
    assert host.pc.clock.elapsed() == before
    press(host, "Escape", "A")
    assert "The program is paused" in str(host.scene.panels.words(over_program=True))


def test_a_game_waits_while_the_view_hides_it(host):
    host.has_room_for_code = lambda: False
    run(host, "10 N=N+1:SLEEP 10:GOTO 10")
    host.run_until(lambda: host.machine["N"] > 1)
    press(host, "Ctrl+Shift+D")
    host.run_until(lambda: host.code.holds_program)
    count = host.machine["N"]
    press(host, "Escape")
    host.run_until(lambda: host.machine["N"] > count + 1)


def test_the_key_for_pausing_works_after_the_key_for_running(host):
    host.load("10 N=N+1:SLEEP 10:GOTO 10")
    press(host, "Ctrl+Shift+D", "F5")
    host.run_until(lambda: host.machine["N"] and not host.code.typed_into)
    press(host, "F6")
    host.run_until(lambda: host.code.holds_program)
    assert host.code.typed_into and not host.pc.keyboard.buffer


def test_once_closed_the_view_stays_away_after_errors(host):
    run(host, "10 GOTO 99")
    host.run_until(lambda: host.code.view)
    assert not host.code.typed_into
    press(host, "Ctrl+Shift+D", "Ctrl+Shift+D")
    run(host, "10 NEXT")
    host.run_until(lambda: "NEXT without FOR" in host.machine.text())
    assert not host.code.view
