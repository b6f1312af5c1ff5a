"""The menu, what the programs in it have in common, and the four that are not simulations."""

import math

import numpy as np
import pytest

from n88py import demos
from n88py.interpreter import checking
from n88py.storage.files import loading
from tests.open_machine import OpenMachine
from tests.programs.using import ESC, picture, press

NAMES = ["COLLIDE", "PENDULUM", "BOUNCE", "SWING", "SWARM", "MANDEL", "SAKURA", "FOURIER"]
TITLES = ["SPHERES", "PENDULUM", "two spheres", "double pendulum"]
TITLES += ["ＳＷＡＲＭ", "next sight", "さくら", "FOURIER"]


@pytest.mark.parametrize("name", [*NAMES, "MENU"])
def test_escape_leaves_a_clean_screen(start, name):
    machine = start(name)
    assert len(np.unique(picture(machine))) > 4
    press(machine, ESC, seconds=2)
    assert not picture(machine).any()
    assert machine.pc.graphics.palette_rgb()[:8] == OpenMachine().pc.graphics.palette_rgb()[:8]
    assert machine.text().strip() == OpenMachine().text().strip()
    machine.execute("PSET(0,0),2")
    assert picture(machine)[0, 0] == 2


@pytest.mark.parametrize("number", range(8))
@pytest.mark.long("0", "1", "4", "5")
def test_the_menu_starts_each_program_from_its_own_folder_on_a_clean_screen(start, number):
    chained = start("MENU", str(number + 1))
    assert TITLES[number] in chained.text()
    if number in (2, 3, 5, 6, 7):
        assert (picture(chained)[380:, :8] == picture(start(NAMES[number]))[380:, :8]).all()


def test_the_menu_leaves_no_lines_to_mix_with_the_users_own(start):
    assert start("MENU", ESC, seconds=1).listed() == []


def test_the_menu_uses_the_bundled_drive_and_shows_the_way_back(start):
    machine = start("MENU", "\x1f\x1c\x1f\x1d\x1e\r", drive=9)
    assert "DOUBLE PENDULUM" in machine.text()
    machine.pc.keyboard.press("F1")
    assert bytes(machine.pc.keyboard.buffer) == b'run"9:MENU.BAS\r'


@pytest.mark.parametrize("number", range(8))
@pytest.mark.long
def test_escape_goes_back_to_the_menu_with_the_same_choice(start, number):
    machine = start("MENU", str(number + 1), drive=9)
    press(machine, ESC, seconds=2)
    assert "Eight programs" in machine.text()
    press(machine, "\r", seconds=0.3)
    assert TITLES[number] in machine.text()


@pytest.mark.parametrize(
    ("x", "y", "shown"),
    [(300, 200, "DOUBLE PENDULUM"), (400, 330, "FOURIER"), (300, 30, "Eight programs")],
)
def test_the_menu_takes_clicks(start, x, y, shown):
    machine = start("MENU")
    machine.pc.mouse.move(x, y)
    for down in (True, False):
        machine.pc.mouse.button(1, down)
    machine.run(seconds=0.3)
    assert shown in machine.text()


def test_the_menu_marks_what_the_mouse_moves_over(start):
    machine = start("MENU")
    machine.pc.mouse.move(300, 340)
    machine.run(seconds=0.1)
    assert (picture(machine)[340, 18], picture(machine)[130, 18]) == (3, 0)


def test_check_has_nothing_to_say():
    for path in demos.folder().glob("*.BAS"):
        assert checking.check(loading.load(path)) == []


def test_swarm_steers_and_fires_by_the_key_matrix(start):
    machine = start("SWARM")
    for key in ("LEFT", "UP", "SPACE"):
        machine.pc.keyboard.press(key)
    machine.run(seconds=0.5)
    moved = pytest.approx(4 * 56.42 / 2, abs=5)
    assert (224 - machine.evaluate("X%"), 360 - machine.evaluate("Y%")) == (moved, moved)
    assert machine.pc.sound.active
    machine.run(seconds=0.1)
    machine.pc.keyboard.release("LEFT")
    machine.run(seconds=8)
    assert machine.evaluate("SCORE!") > 0


def test_swarm_ends_with_the_last_ship_and_starts_again(start):
    machine = start("SWARM")
    for _ in range(60):
        machine.run(seconds=2)
        if "RETURN plays again" in machine.text():
            break
    machine.run(seconds=1)
    assert machine.evaluate("SHIPS%") == 0
    press(machine, "\r")
    assert machine.evaluate("SHIPS%") == 3
    assert "RETURN plays again" not in machine.text()


def test_mandel_draws_the_set_and_obeys_keys(start):
    machine = start("MANDEL")
    for c, inside in [(-0.25 + 0.2j, True), (-1.05, True), (-1.85 + 1j, False), (0.95, False)]:
        dot = picture(machine)[round(192 - c.imag * 160), round(320 + (c.real + 0.65) * 160)]
        assert (dot == 0) == inside
    press(machine, "z\x1c")
    assert (machine.evaluate("SPAN#"), machine.evaluate("CX#")) == pytest.approx((2, -0.4))


def test_sakura_opens_with_a_a_b_and_changes_instrument(start):
    machine = start("SAKURA", seconds=3)
    sound, beat = machine.pc.sound, 60 / 76
    samples = np.frombuffer(sound.render(0, 3 * sound.RATE), np.int16)
    beats = [samples[int((n + 0.1) * beat * sound.RATE) :][:8000] for n in range(3)]
    melody = [400 + abs(np.fft.rfft(beat, sound.RATE))[400:600].argmax() for beat in beats]
    assert melody == pytest.approx([440, 440, 494], abs=3)
    press(machine, " ")
    assert "flute" in machine.text()


def test_fourier_plots_the_partial_sum_where_the_window_puts_it(start):
    machine = start("FOURIER", "\x1c\x1c\x1c\x1d", seconds=0.5)
    assert "Square wave" in machine.text() and "sin( 3x)" in machine.text()
    height = 4 / math.pi * (1 - 1 / 3)  # At x = pi/2.
    assert picture(machine)[round(144 - 80 * height), 48 + 350] == 6
    press(machine, " ")
    assert "Sawtooth" in machine.text()


def test_mandel_zooms_out_goes_to_the_next_sight_and_cycles(start):
    machine = start("MANDEL", "zzx")
    assert machine["SPAN#"] == 2
    press(machine, " ", seconds=0.05)
    assert machine["CX#"] == pytest.approx(-0.7453)
    machine = start("MANDEL", seconds=10)
    before = machine.pc.graphics.palette_rgb()
    press(machine, "c", seconds=0.5)
    assert machine.pc.graphics.palette_rgb() != before


@pytest.mark.parametrize(("key", "direction"), [("LEFT", -1), ("RIGHT", 1)])
def test_the_boat_steers(start, key, direction):
    pytest.importorskip("unicorn")
    machine = start("RIVER")
    before = machine["X"]
    machine.pc.keyboard.press(key)
    machine.run(seconds=0.1)
    assert np.sign(machine["X"] - before) == direction


@pytest.mark.parametrize("name", ["COLLIDE", "PENDULUM"])
def test_a_drive_that_cannot_be_written_stops_no_laboratory(start, tmp_path, name):
    machine = start(name)
    machine.mount(1, tmp_path, read_only=True)
    press(machine, "c")
    assert "Cannot write" in machine.text()
    assert machine["STEPS"] * machine["DT"] == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize("name", NAMES[:4])
def test_a_stopped_simulation_carries_on(start, name):
    machine = start(name)
    machine.pc.keyboard.press("STOP")
    assert machine.run(seconds=1) == "broken"
    machine.type(ESC)
    assert machine.execute("CONT") == "ended"
