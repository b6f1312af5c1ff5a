"""What a bare X server cannot send, posted to a window that nobody sees."""

import gc

import numpy as np
import pygame
import pytest

from n88py.frontends.graphical.scene import Scene
from n88py.frontends.window.audio import Audio
from n88py.frontends.window.host import WindowHost
from n88py.runtime.errors import Pause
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
    machine.pc.host.refresh()


def key_down(machine, name, mod=0):
    scancode, key = getattr(pygame, f"KSCAN_{name.upper()}"), getattr(pygame, f"K_{name}")
    send(machine, pygame.KEYDOWN, scancode=scancode, key=key, mod=mod)


def test_only_confirmed_japanese_is_typed(machine):
    send(machine, pygame.TEXTEDITING, text="にほんごのながいぶんしょう")
    key_down(machine, "RETURN")
    send(machine, pygame.TEXTINPUT, text="日本語の長い文章です")
    assert bytes(machine.pc.keyboard.buffer).decode("cp932") == "日本語の長い文章です"


def test_unconfirmed_text_is_drawn_at_the_cursor(machine):
    scene = Scene()
    machine.pc.text.locate(10, 5)
    assert not scene.next_frame(machine.pc)[0][80:96].any()
    assert scene.next_frame(machine.pc) is None
    scene.composition = "ねこ"
    assert len(np.unique(scene.next_frame(machine.pc)[0][80:96, 80:112])) == 2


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
    audio.feed(pc.sound, 1.0)
    assert not pygame.mixer.get_init()
    pc.sound.bell()
    audio.feed(pc.sound, 0.1)
    assert pygame.mixer.get_init() == (pc.sound.RATE, -16, 1)


def test_no_audio_device_is_silence(run, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "absent")
    Audio().feed(run("BEEP 1").pc.sound, 0.1)
    assert not pygame.mixer.get_init()
