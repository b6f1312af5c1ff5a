"""What a game leaves behind it, and what it starts with."""

import mmap
import sys
from pathlib import Path

import numpy as np
import pytest

from n88py.hardware.text import cells
from n88py.storage.formats import programs
from n88py.storage.formats.listing import Listing, TokenForm


def test_colour_0_is_normal_until_console_has_chosen_colour(run):
    assert run("COLOR 0").pc.text.colour == 7
    assert run("CONSOLE ,,,1:COLOR 0").pc.text.colour == 0


@pytest.mark.parametrize("line", ["CONSOLE ,,,1:COLOR 0", "CONSOLE ,,,0:COLOR 1"])
def test_ok_is_always_visible(boot, line):
    machine = boot(keys=line + "\n")
    machine.prompt().converse()
    text = machine.pc.text
    assert text.lines()[text.row - 1] == "Ok"
    assert text.cells.attributes(text.row - 1)[0] == cells.PLAIN


def test_a_tokenised_save_starts_in_screen_0(boot):
    machine, lines = boot(), {10: b"A=VIEW(3)"}
    for form, bottom in (TokenForm("pc98"), 199), (programs.UTF8, 399):
        machine.replace_program(Listing(lines, form), "P")
        machine.run()
        assert machine.evaluate("A") == bottom


def test_keys_that_steered_do_not_reach_the_editor(boot):
    machine = boot("10 IF INP(&HE0)=255 THEN 10", host=None)
    keyboard, prompt = machine.pc.keyboard, machine.prompt(run_first=True)
    keyboard.press("LEFT")
    prompt.step()
    keyboard.press("LEFT", repeat=True)
    assert not keyboard.buffer
    keyboard.release("LEFT")
    keyboard.press("LEFT")
    keyboard.press("LEFT", repeat=True)
    assert len(keyboard.buffer) == 2


def test_an_envelope_sounds_with_tone_and_noise_off(run):
    """A saw of 16 steps, each 20 periods of the SSG's 124,800 Hz, has 390 Hz."""
    writes = {7: 0x3F, 11: 20, 12: 0, 13: 8, 8: 16}
    sound = run(":".join(f"OUT &H188,{r}:OUT &H18A,{v}" for r, v in writes.items())).pc.sound
    samples = np.frombuffer(sound.render(0, sound.RATE), np.int16)
    assert np.abs(np.fft.rfft(samples)).argmax() == 390


def test_a_steady_level_with_no_tone_fades_to_silence(run):
    sound = run("OUT &H188,7:OUT &H18A,63:OUT &H188,8:OUT &H18A,15").pc.sound
    assert not any(sound.render(0, sound.RATE)[-1000:])


@pytest.mark.skipif(sys.platform != "linux", reason="it reads the process's size from /proc")
def test_long_music_leaves_memory_flat(run):
    def megabytes_after(seconds):
        for second in seconds:
            sound.render(second, sound.RATE)
        return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE / 2**20

    sound = run('PLAY "MBT32L1CDE"').pc.sound
    early = megabytes_after(range(2))
    assert megabytes_after(range(2, 14)) - early < 10
