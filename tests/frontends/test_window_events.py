"""What a bare X server cannot send, posted to a window that nobody sees."""

import ctypes
import gc
import sys

import numpy as np
import pygame
import pytest

from n88py.frontends.graphical.scene import Scene
from n88py.frontends.graphical.shortcuts import Keystroke, Shortcut
from n88py.frontends.window import NoDisplay, events, open_window
from n88py.frontends.window.audio import Audio
from n88py.frontends.window.host import WindowHost
from n88py.runtime.errors import Pause
from tests.frontends.window import until
from tests.open_machine import OpenMachine


@pytest.fixture(autouse=True)
def unseen(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    pygame.display.init()
    yield
    gc.collect()  # A window that is freed later would take the next test's with it.
    pygame.quit()


@pytest.fixture
def machine(tmp_path):
    host = WindowHost()
    machine = OpenMachine(host=host, drives={1: tmp_path})
    machine.attached_prompt = machine.prompt()
    host.attach(machine, machine.attached_prompt)
    return machine


def send(machine, kind, **fields):
    pygame.event.post(pygame.Event(kind, fields))
    machine.pc.host._take_events()  # `refresh` would not return while the machine is held.


def labels(machine):
    return [item.label for item in machine.pc.host.menu.page.items]


def key_down(machine, name, mod=0):
    scancode, key = getattr(pygame, f"KSCAN_{name.upper()}"), getattr(pygame, f"K_{name}")
    send(machine, pygame.KEYDOWN, scancode=scancode, key=key, mod=mod)


def test_only_confirmed_japanese_is_typed(machine):
    send(machine, pygame.TEXTEDITING, text="にほんごのながいぶんしょう")
    key_down(machine, "RETURN")
    send(machine, pygame.TEXTINPUT, text="日本語の長い文章です")
    assert bytes(machine.pc.keyboard.buffer).decode("cp932") == "日本語の長い文章です"


def test_a_long_composition_is_shown_whole(machine):
    def compose(text):
        """As SDL's own input methods do."""
        event = events._Composition((0x305, 0, 0), sdl.SDL_strdup(text.encode()))
        assert sdl.SDL_PushEvent(ctypes.byref(event)) == 1

    sdl, scene = events.sdl(), machine.pc.host.scene
    sdl.SDL_strdup.restype = ctypes.c_void_p
    assert sdl.SDL_GetHintBoolean(b"SDL_IME_SUPPORT_EXTENDED_TEXT", 0)
    compose("にほんごのながいぶんしょ")
    compose("にほんごのながいぶんしょう")
    machine.pc.host.refresh()
    assert scene.composition == "にほんごのながいぶんしょう"
    compose("日本語のとても長い文章です")
    send(machine, pygame.TEXTINPUT, text="日本語")
    assert scene.composition == ""


def test_the_input_method_s_key_does_not_stay_down(machine, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    send(machine, pygame.KEYDOWN, scancode=pygame.KSCAN_GRAVE, key=pygame.K_BACKQUOTE, mod=0)
    until(lambda: machine.pc.host.refresh() or not machine.pc.keyboard.down)


@pytest.mark.parametrize(("label", "shortcut"), [("H", Shortcut.HELP), ("SPACE", Shortcut.PAUSE)])
def test_a_mac_keeps_its_own_shortcuts(label, shortcut):
    assert Keystroke(0, None, label, command=True).shortcut is None
    assert Keystroke(0, None, label, control=True, shift=True).shortcut is shortcut
    assert Keystroke(0, None, "V", command=True).shortcut is Shortcut.PASTE


def test_plain_pygame_is_named_with_the_remedy(monkeypatch):
    monkeypatch.delattr(pygame, "IS_CE")
    with pytest.raises(NoDisplay, match="pip uninstall -y pygame pygame-ce"), open_window():
        pass


def test_unconfirmed_text_is_drawn_at_the_cursor(machine):
    scene = Scene()
    machine.pc.text.locate(10, 5)
    assert not scene.next_frame(machine.pc)[0][80:96].any()
    assert scene.next_frame(machine.pc) is None
    scene.composition = "ねこ"
    assert len(np.unique(scene.next_frame(machine.pc)[0][80:96, 80:112])) == 2


def at_the_prompt(machine, lines):
    machine.execute(lines)
    machine.pc.editor.reading = machine.pc.editor.whole_screen = True


def test_a_click_places_the_cursor_and_a_drag_does_not(machine):
    at_the_prompt(machine, 'CLS:PRINT "AB猫"')
    host, text = machine.pc.host, machine.pc.text
    for down in (True, False):
        host.mouse_button(28, 5, 1, down)
    assert (text.column, text.row) == (2, 0)  # The left half of the kanji.
    host.mouse_button(0, 40, 1, True)
    host.mouse_moved(80, 40, True)
    host.mouse_button(80, 40, 1, False)
    assert (text.column, text.row, len(host.scene.selection)) == (2, 0, 11)


def test_at_the_prompt_the_picture_is_darker_behind_text(machine):
    def colours():
        dots, palette = Scene().next_frame(machine.pc)
        return palette[dots[0, 0]], palette[dots[0, 100]]

    machine.execute('CLS:LINE(0,0)-(639,399),7,BF:PRINT "."')
    assert colours() == ((255, 255, 255), (255, 255, 255))
    at_the_prompt(machine, "")
    assert colours() == ((63, 63, 63), (255, 255, 255))


def test_a_long_notice_covers_one_row_of_a_game_and_f12_shows_it_whole(machine):
    host, notice = machine.pc.host, " ".join(f"word{number}" for number in range(60))
    host.notify(notice)
    assert len(host.scene.panels.words(over_program=True)) == 1
    key_down(machine, "UP", BOTH)
    first, speed = host.scene.panels.words(over_program=True)
    assert first.startswith(b"word0 ") and first.endswith(b"F12 shows more")
    assert speed == b"Speed: auto x1.5"
    key_down(machine, "F12")
    assert labels(machine) == [notice]
    key_down(machine, "RETURN")
    assert "Notices" in labels(machine)
    key_down(machine, "RETURN")
    assert not host.menu.is_open
    assert not machine.pc.keyboard.buffer


def test_f12_shows_the_menu_once_a_notice_has_been_seen_whole(machine):
    panels = machine.pc.host.scene.panels
    panels.notify("word " * 30)
    for over_program in True, False:
        panels.words(over_program)
    key_down(machine, "F12")
    assert "Notices" in labels(machine)


def test_a_notice_does_not_wipe_out_the_one_before(machine):
    for notice in "first", "second":
        machine.pc.host.notify(notice)
    assert machine.pc.host.scene.panels.words(over_program=False)[:2] == [
        b"first",
        b"second",
    ]


def test_a_shortcut_works_from_the_menu_that_names_it(machine):
    key_down(machine, "F12")
    key_down(machine, "e", BOTH)
    assert (machine.pc.pace.setting, machine.pc.host.menu.page) == ("period", None)


def test_keys_come_up_when_the_focus_goes(machine):
    key_down(machine, "SPACE")
    assert machine.pc.keyboard.matrix_row(9) == 191
    send(machine, pygame.WINDOWFOCUSLOST)
    assert machine.pc.keyboard.matrix_row(9) == 255


def test_grph_types_only_the_graphic_character(machine):
    key_down(machine, "LALT")
    key_down(machine, "o", pygame.KMOD_LALT)
    send(machine, pygame.TEXTINPUT, text="o")
    assert bytes(machine.pc.keyboard.buffer) == b"\xe9"


def test_a_dropped_file_runs(machine, tmp_path):
    path = tmp_path / "DROPPED.BAS"
    path.write_text('10 PRINT "LANDED":SYSTEM')
    pygame.event.post(pygame.Event(pygame.DROPFILE, file=str(path)))
    machine.attached_prompt.converse()
    assert "LANDED" in machine.text()


def test_reset_restores_the_screen_and_keeps_the_program(machine):
    machine.execute("10 FOR I=1 TO 2:PSET(5,399),I:NEXT\nRUN\nWIDTH 40:SCREEN 3,0,1,1:COLOR 0")
    machine.execute('SAVE "KEPT"')
    key_down(machine, "r", pygame.KMOD_CTRL | pygame.KMOD_SHIFT)
    with pytest.raises(Pause):
        machine.pc.pump_events()
    machine.type("RUN\nSYSTEM\n")
    machine.attached_prompt.converse()
    assert (machine.pc.text.width, machine.pc.text.colour) == (80, 7)
    assert machine.pc.graphics.displayed()[399 * 640 + 5] == 2


def test_text_that_scrolled_away_can_be_read_and_copied(machine):
    def copied():
        key_down(machine, "c", pygame.KMOD_CTRL | pygame.KMOD_SHIFT)
        return [int(word) for word in pygame.scrap.get_text().split()]

    machine.execute("FOR I=1 TO 100:PRINT I:NEXT")
    assert copied() == list(range(78, 101))
    key_down(machine, "PAGEUP", pygame.KMOD_SHIFT)
    send(machine, pygame.MOUSEWHEEL, y=1)
    machine.execute("PRINT 101")
    assert copied() == list(range(52, 76))
    send(machine, pygame.MOUSEWHEEL, y=99)
    assert copied() == list(range(1, 25))
    key_down(machine, "a")
    assert copied() == list(range(79, 102))
    machine.execute("FOR I=102 TO 9000:PRINT I:NEXT")
    send(machine, pygame.MOUSEWHEEL, y=9000)
    assert copied()[0] == 9000 - 22 - 5000  # The screen holds 23, and 5,000 more are kept.


def test_insisting_breaks_a_program_that_traps_stop(machine):
    def press_again_and_again():
        if "ARMED" in machine.text():
            key_down(machine, "PAUSE")
        machine.pc.clock.at(machine.pc.clock.elapsed() + 0.01, press_again_and_again)

    machine.execute('10 ON STOP GOSUB 30:STOP ON:PRINT "ARMED"\n20 GOTO 20\n30 PRINT "NO":RETURN')
    press_again_and_again()
    assert machine.run(30) == "broken"
    assert "NO" in machine.text()


def test_audio_opens_at_the_first_sound(run):
    audio, pc = Audio(), run("A=1").pc
    pc.clock.idle(1, None)
    audio.feed(pc.sound, pc.clock)
    assert not pygame.mixer.get_init()
    pc.sound.bell()
    audio.feed(pc.sound, pc.clock)
    assert pygame.mixer.get_init() == (pc.sound.RATE, -16, 1)


def test_no_audio_device_is_silence(run, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "absent")
    pc = run("BEEP 1").pc
    Audio().feed(pc.sound, pc.clock)
    assert not pygame.mixer.get_init()


BOTH = pygame.KMOD_CTRL | pygame.KMOD_SHIFT


def test_the_dial_is_remembered_for_each_program(machine, tmp_path):
    def speed_of(name):
        machine.load(tmp_path / name)
        machine.pc.host.refresh()
        return machine.pc.pace.setting

    for name in "AB":
        (tmp_path / name).write_text(f"10 REM {name}")
    assert speed_of("A") == "auto"
    for key in "UP", "UP", "UP", "DOWN":
        key_down(machine, key, BOTH)
    assert machine.pc.host.scene.panels.words(True) == [b"Speed: auto x2"]
    assert speed_of("B") == "auto"
    key_down(machine, "e", BOTH)
    assert (speed_of("A"), speed_of("B")) == (2, "period")
    key_down(machine, "a", BOTH)
    assert (speed_of("A"), speed_of("B")) == (2, "auto")


class Pad:
    """As pygame's Joystick."""

    axes, hat, buttons = [0, 0], (0, 0), set()

    def __init__(self, index):
        self.get_instance_id, self.get_numhats = lambda: index, lambda: 1
        self.get_numaxes, self.get_numbuttons = lambda: 2, lambda: 8
        self.get_axis, self.get_hat = lambda n: Pad.axes[n], lambda n: Pad.hat
        self.get_button = lambda n: n in Pad.buttons


def test_a_gamepad_presses_the_keypad_space_and_return(machine, monkeypatch):
    monkeypatch.setattr(pygame, "Joystick", Pad)
    keyboard = machine.pc.keyboard
    send(machine, pygame.JOYDEVICEADDED, device_index=0)
    for name, value in ("axes", [-1, 0.2]), ("hat", (0, 1)), ("buttons", {0}), ("buttons", {0, 1}):
        monkeypatch.setattr(Pad, name, value)
        send(machine, pygame.JOYAXISMOTION)
    assert bytes(keyboard.buffer) == b"48 \r"
    assert [keyboard.matrix_row(row) for row in (0, 1, 9)] == [239, 126, 191]
    send(machine, pygame.JOYDEVICEREMOVED, instance_id=0)
    machine.pc.host.keys.release_all()
    assert not keyboard.down


@pytest.fixture
def picker(machine, tmp_path):
    shelf = tmp_path / "shelf"
    shelf.mkdir()
    for name in "ALPHA", "BRAVO", "CHARLIE":
        (shelf / f"{name}.BAS").write_text(
            f'10 \'*** The {name.lower()} game ***\n20 OPEN "MARK" FOR OUTPUT AS #1:CLOSE\n'
            f'30 LINE(0,0)-(639,399),2,BF:PRINT "RAN {name}":SYSTEM'
        )
    send(machine, pygame.DROPFILE, file=str(shelf))
    yield shelf
    machine.pc.host.picker.close()


def test_the_picker_filters_by_title_and_runs(machine, picker):
    send(machine, pygame.TEXTINPUT, text="GAME rl")
    for _ in range(5):
        machine.pc.host.refresh()
    key_down(machine, "RETURN")
    machine.attached_prompt.converse()
    assert "RAN CHARLIE" in machine.text()


def test_the_picker_lists_and_is_come_back_to(machine, picker):
    key_down(machine, "DOWN")
    key_down(machine, "TAB")
    until(lambda: machine.attached_prompt.step() and "The bravo game" in machine.text())
    key_down(machine, "l", BOTH)
    key_down(machine, "UP")
    key_down(machine, "RETURN")
    machine.attached_prompt.converse()
    assert "RAN ALPHA" in machine.text()


def test_the_pickers_picture_comes_from_a_run_that_changes_nothing(machine, picker):
    controller = machine.pc.host.picker

    def shows_red():
        controller.work()
        controller.invalidate()
        dots, palette = controller.next_frame()
        return palette[dots[150, 480]] == (255, 0, 0)

    until(shows_red)
    assert not list(picker.parent.rglob("MARK"))
