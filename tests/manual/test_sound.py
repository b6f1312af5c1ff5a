"""The example of sound.md. tests/keywords checks the statements and the notes in full."""

import wave

import numpy as np

from tests.frontends.window import until
from tests.manual.pages import Page

PAGE = Page.named("docs/sound.md")
TUNE = PAGE.blocks("basic")[0]
MESSAGE = "The bell rings while the program goes on."


def test_the_window_plays_the_example(window, tmp_path):
    """SDL's driver `disk` writes to a file what a speaker would get."""
    heard = tmp_path / "speaker.raw"
    window = window(SDL_AUDIODRIVER="disk", SDL_DISKAUDIOFILE=str(heard))
    window.paste(TUNE + "RUN\n")
    window.ends_with(MESSAGE, "Ok")
    until(lambda: any(heard.read_bytes()))


def test_the_bell_outlasts_the_program(shell, write, tmp_path):
    write("TUNE.BAS", TUNE)
    assert shell("n88py run TUNE.BAS --record tune.wav").stdout == MESSAGE + "\n"
    with wave.open(str(tmp_path / "tune.wav")) as sound:
        samples = np.frombuffer(sound.readframes(sound.getnframes()), np.int16)
        bar = round(4 * 60 / 140 * sound.getframerate())
    assert samples[:bar].any() and samples[bar * 3 // 2 : bar * 2].any()


def test_endless_music(run):
    trap = f"10 N=8:{PAGE.code('ON PLAY')} 30:{PAGE.code('PLAY ON')}:GOSUB 30\n"
    waiting = "20 SLEEP 100:IF CALLS<3 THEN 20 ELSE PRINT CALLS:END\n"
    tune = f'30 PLAY "MBL{PAGE.code("=N")}"+STRING$(16,"C"):CALLS=CALLS+1:RETURN'
    assert run(trap + waiting + tune).text() == " 3"


def test_the_help(shell):
    assert "PLAY [#" in shell(PAGE.code("n88py help")).stdout
