"""Where slots, rewinding and the code view meet, no work is lost and none goes astray."""

import pytest

from n88py import demos
from n88py.frontends.graphical.shortcuts import Shortcut
from n88py.workspace import recovery
from tests.code_view.test_pane import press
from tests.frontends.plain_host import PlainHost
from tests.frontends.test_saving import ECHO, open_program, opened, play, save

GAME = f"5 REM あいうえお\r\n{ECHO}\r\n".encode("cp932")


@pytest.fixture
def host(tmp_path):
    (tmp_path / "A.BAS").write_bytes(GAME)
    (tmp_path / "B.BAS").write_text('10 PRINT "DONE"')
    host = opened(tmp_path)
    play(host, "a", "a")
    return host


def finish(host):
    """Lets the machine do all that it has been asked to."""
    done = []
    host.machine.states.request(lambda: done.append(True), needs_state=False)
    host.run_until(lambda: done)
    host.tick()


def type_in_view(host, text, *keys):
    """Types at the end of the first line."""
    press(host, "Ctrl+Shift+D", "End")
    host.text_typed(text)
    press(host, *keys)
    finish(host)


def recoverable():
    return "".join(path.read_text("utf-8") for path in recovery.leftovers())


@pytest.mark.parametrize("lines", ['20 END\nSAVE "A.BAS"', "NEW\n20 END", 'LOAD "B"\n20 END'])
def test_rewinding_does_not_undo_what_was_typed_at_the_prompt(host, lines):
    host.machine.states.history.record()
    host.machine.execute(lines)
    host.obey(Shortcut.REWIND)
    host.run_until(lambda: not host.is_rewinding)
    assert host.machine.listed()[-1] == "20 END"


def test_edits_in_a_kept_place_are_still_unsaved_and_are_saved_in_the_files_form(host, tmp_path):
    type_in_view(host, "!", "Down")
    host.keep_place()
    host = opened(tmp_path)
    host.choose("Go on")
    finish(host)
    assert host.machine.debugger.unsaved
    assert list(host.scene.panels.notices) == [
        "The program in this state differs from A.BAS. The file has not been changed."
    ]
    type_in_view(host, "", "Ctrl+S")
    assert (tmp_path / "A.BAS").read_bytes() == GAME.replace(b"\r", b"!\r", 1)


def test_saving_in_the_view_leaves_nothing_to_recover(host):
    type_in_view(host, "!")
    host.code.keep()
    host.text_typed("?")
    press(host, "Ctrl+S")
    finish(host)
    assert not (host.machine.debugger.unsaved or host.scene.panels.notices or recoverable())


def test_a_program_that_is_saved_while_it_runs_keeps_its_place(host, tmp_path):
    save(host, "Slot 1")
    type_in_view(host, "!", "Ctrl+S")
    host.obey(Shortcut.LOAD_STATE)
    finish(host)
    assert host.machine.listed()[0].endswith("!")
    host.keep_place()
    host = opened(tmp_path)
    host.choose("Go on")
    play(host, "", "a")


@pytest.mark.parametrize("name", ["A.BAS", "B.BAS"])
def test_a_line_that_waits_to_be_mended_outlasts_the_opening_of_a_file(host, name):
    type_in_view(host, "", "Enter")
    host.text_typed("PRINT (HALF")
    finish(host)
    before = host.machine.as_loaded
    host.open(host.folder / name, offers=False)
    host.run_until(lambda: host.machine.as_loaded is not before)
    finish(host)
    assert not any("HALF" in line for line in host.machine.listed())
    assert "PRINT (HALF" in recoverable()


def test_a_half_typed_line_outlasts_a_restart_by_watch(host):
    type_in_view(host, "HALF")
    before = host.machine.as_loaded
    host._prompt.request_restart(host.folder / "A.BAS")
    host.run_until(lambda: host.machine.as_loaded is not before)
    assert "HALF" in recoverable()


def test_a_breakpoint_stays_with_its_file(host):
    host.machine.debugger.set_breakpoint(10)
    host.machine.execute('LOAD "A.BAS"')
    assert host.machine.debugger.breakpoints == {10: ""}
    host.machine.execute('RUN "B.BAS"')
    assert "DONE" in host.machine.text()


def start_demo(host, key, name):
    host.machine.type(key)
    host.run_until(lambda: host.machine.name == name)
    finish(host)


def demo_menu(folder):
    host = PlainHost(folder)
    host.open(demos.find("menu"))
    host.run_until(lambda: "ESC ends" in host.machine.text() or host.menu.is_open)
    return host


def test_each_program_in_the_demos_menu_has_its_own_slots_and_place(tmp_path):
    host = demo_menu(tmp_path)
    start_demo(host, "4", "9:SWING.BAS")
    save(host, "Slot 1")
    host.keep_place()
    host = demo_menu(tmp_path)
    assert not host.menu.is_open
    start_demo(host, "4", "9:SWING.BAS")
    host.choose("Go on")
    finish(host)
    start_demo(host, "\x1b", "9:MENU.BAS")
    start_demo(host, "3", "9:BOUNCE.BAS")
    host.obey(Shortcut.LOAD_STATE)
    finish(host)
    assert host.machine.name == "9:BOUNCE.BAS"
    open_program(host, demos.find("swing"))
    assert not host.menu.is_open  # Esc has ended that run.


def test_the_demos_menu_keeps_no_place_of_its_own(tmp_path):
    demo_menu(tmp_path).keep_place()
    assert not demo_menu(tmp_path).menu.is_open


def test_a_demo_that_cannot_be_saved_where_it_is_is_offered_a_name(tmp_path):
    host = PlainHost(tmp_path)
    host.machine.execute('LOAD "9:SWING.BAS"')
    type_in_view(host, "!", "Ctrl+S", "Enter")
    assert (tmp_path / "SWING.BAS").read_text("utf-8").splitlines()[0].endswith("!")
