"""Pitch and length are measured on the rendered samples."""

import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from n88py import BasicError
from n88py.hardware.sound import Sound
from tests.back_ends import python_only
from tests.open_machine import OpenMachine
from tests.rounds import rounds

pytestmark = pytest.mark.long("native", "templates")

RATE = Sound.RATE


@pytest.fixture(params=["ymfm", "squares"])
def either_fm(request, monkeypatch):
    if request.param == "ymfm":
        pytest.importorskip("ymfm")
    else:
        monkeypatch.setitem(sys.modules, "ymfm", None)


def listen(machine, seconds):
    return np.frombuffer(machine.pc.sound.render(0, int(seconds * RATE)), np.int16).astype(float)


def part(samples, start, end):
    return samples[int(start * RATE) : int(end * RATE)]


def spectrum(samples):
    """A bin to the hertz."""
    return abs(np.fft.rfft(samples * np.hanning(len(samples)), RATE))


def pitch(samples):
    return spectrum(samples).argmax()


def hertz(value):
    return pytest.approx(value, rel=0.006)


def spans(samples):
    """The starts and ends of the sounds, in seconds."""
    loud = np.flatnonzero(abs(samples) > 40)
    gaps = np.flatnonzero(np.diff(loud) > RATE // 100)
    edges = [*loud[:1], *loud[gaps], *loud[gaps + 1], *loud[-1:]]
    return pytest.approx([edge / RATE for edge in sorted(edges)], abs=0.008)


def took(machine):
    return pytest.approx(machine.pc.clock.elapsed(), abs=0.01)


@pytest.mark.parametrize(("model", "expected"), [("pc98", 2000), ("pc88", 2400)])
def test_beep_blocks_for_half_a_second(run, model, expected):
    machine = run("BEEP", model=model)
    samples = listen(machine, 1)
    assert (pitch(samples), [0, 0.5], 0.5) == (expected, spans(samples), took(machine))


def test_bells_neither_block_nor_queue(run):
    machine = run("FOR I=1 TO 100:PRINT CHR$(7);:NEXT")
    assert (took(machine), spans(listen(machine, 2))) == (0, [0, 0.5])


def test_the_shortest_beep_is_still_heard(run):
    assert np.count_nonzero(listen(run("BEEP 1:BEEP 0"), 1)) == pytest.approx(RATE / 100, abs=15)


def test_the_speaker_ports_set_pitch_and_switch(run):
    machine = run('OUT &H3FDB,0:OUT &H3FDB,&H10:OUT &H37,6:PLAY "R4":OUT &H37,7')
    samples = listen(machine, 1)
    assert (pitch(samples), [0, 0.5]) == (2_457_600 // 0x1000, spans(samples))


def test_the_timer_mode_port_starts_the_divider_afresh(run):
    machine = run("OUT &H3FDB,9:OUT &H3FDF,&H76:OUT &H3FDB,0:OUT &H3FDB,&H10:BEEP")
    assert pitch(listen(machine, 0.5)) == 2_457_600 // 0x1000


def test_a_voice_beyond_the_presets_sounds(run):
    assert pitch(listen(run('PLAY "@127 A"'), 0.4)) == 440


def test_the_chip_ports_reach_its_registers(run):
    machine = run("FOR I=1 TO 3:READ R,V:OUT &H188,R:OUT &H18A,V:NEXT:DATA 0,28,1,1,8,15")
    assert pitch(listen(machine, 0.5)) == 439  # Period 284.
    assert machine.evaluate("INP(&H18A)") == 15
    machine.execute("OUT &H188,14")
    assert machine.evaluate("INP(&H18A)") == 255  # No joystick button is down.


@pytest.mark.usefixtures("either_fm")
@pytest.mark.parametrize("commas", ["", ",,", ",,,", ",,,,,"])
@pytest.mark.parametrize(
    ("music", "expected"),
    [
        ("A", 440), ("c", 261.6), ("C+", 277.2), ("C#", 277.2), ("E-", 311.1), ("C-", 246.9),
        ("O2A", 110), (">A", 880), ("<<A>", 110), ("K45", 440), ("_DG", 440), ("O=N;A", 880),
        ("X=S$;", 220),
    ],
)  # fmt: skip
def test_pitch(run, commas, music, expected):
    machine = run(f'N=5:S$="O3A":PLAY {commas}"@20 {music}"')
    assert pitch(listen(machine, 0.4)) == hertz(expected)


@pytest.mark.usefixtures("either_fm")
@pytest.mark.parametrize("commas", ["", ",,,"])
@pytest.mark.parametrize(
    ("music", "edges", "length"),
    [
        ("A", [0, 7 / 16], 0.5),
        ("Q4 A8 A8.", [0, 0.125, 0.25, 0.4375], 0.625),
        ("Q8 T240 A..", [0, 0.4375], 0.4375),
        ("Q8 L8 A R A P4", [0, 0.25, 0.5, 0.75], 1.25),
        ("Q4 A&A", [0, 0.75], 1),
        ("Q4 A8^A8^8", [0, 0.625], 0.75),
        ("Q4 A8&R8", [0, 0.25], 0.5),
        ("Q4 A8&@W8 R8", [0, 0.5], 0.75),
        ("Q4 {AAA}4", [0, 1 / 12, 2 / 12, 3 / 12, 4 / 12, 5 / 12], 0.5),
    ],
)
def test_length(run, commas, music, edges, length):
    machine = run(f'PLAY {commas}"@20 {music}"')
    assert (edges, length) == (spans(listen(machine, 1.3)), took(machine))


def test_a_tie_carries_into_the_next_statement_but_not_for_ever(run):
    assert spans(listen(run('PLAY ,,,"Q4A8&":PLAY ,,,"A8"'), 1)) == [0, 0.375]
    assert not part(listen(run('PLAY ,,,"A8&"'), 1), 0.6, 1).any()


@pytest.mark.usefixtures("either_fm")
def test_six_channels_sound_together(run):
    machine = run('PLAY "@20C1","@20E1","@20G1","O5D1","O5F1","O5A1"')
    strength = spectrum(listen(machine, 1))
    for expected in (262, 330, 392, 587, 698, 880):
        assert strength[expected - 3 : expected + 4].max() > 100 * strength[480:500].max()
    assert took(machine) == 2


@pytest.mark.usefixtures("either_fm")
def test_fine_volume_is_three_quarters_of_a_decibel_a_step(run):
    samples = listen(run('PLAY "@20 @V127 A @V119 A V15 A"'), 1.5)
    full, lower, coarse = (part(samples, start + 0.1, start + 0.4).std() for start in (0, 0.5, 1))
    assert (lower / full, coarse / full) == pytest.approx((0.5, 1), abs=0.01)


def test_an_envelope_falls_in_its_period_until_v_ends_it(run):
    samples = listen(run('PLAY ,,,"S0 M1950 A V15 A"'), 1)  # 256 * 1950 / 1996800 s
    assert spans(samples) == [0, 0.25 * 15 / 16, 0.5, 0.5 + 7 / 16]


def test_y_switches_a_tone_to_noise(run):
    strength = spectrum(listen(run('PLAY ,,,"Y7,&H37 Y6,5 V15 A1"'), 1))
    assert 0 < strength.max() < 10 * strength[:2000].mean()


def test_background_music_lets_the_program_go_on(run):
    machine = run('PLAY ,,,"MB Q4 A":PLAY ,,,"A"')
    assert machine.pc.sound.active
    assert (took(machine), spans(listen(machine, 1))) == (0, [0, 0.25, 0.5, 0.75])
    assert took(run('PLAY "MB A":PLAY "MF A"')) == 1


def test_a_full_buffer_holds_the_program(run):
    assert took(run('PLAY "MB":FOR I=1 TO 300:PLAY "A":NEXT')) == (300 - 256) / 2


@pytest.mark.usefixtures("either_fm")
@pytest.mark.parametrize("stop", ["PLAY CLEAR", "PLAY ALLOC 255", "CMD STOPM", None])
def test_stopping(run, stop):
    machine = run('PLAY "MB @12 A1A1",,,"A1A1":FOR I=1 TO 1000:NEXT')
    if stop:
        machine.execute(stop)
    else:
        machine.execute("BEEP 1")
        machine.pc.sound.stop()
    samples = listen(machine, 3)
    assert part(samples, 0, 0.1).any()
    assert not part(samples, machine.pc.clock.elapsed() + 0.05, 3).any()
    machine.execute("FOR I=1 TO 8000:NEXT")
    machine.pc.sound.render(3, 100)
    assert not machine.pc.sound.active


@pytest.mark.parametrize(("channel", "left", "due"), [(1, 0, 1.5), (1, 3, 1), (2, 0, 2), (0, 0, 2)])
def test_a_trap_fires_when_the_buffer_runs_low(run, channel, left, due):
    machine = run(f"""
        10 PLAY "MB CDE","C1":ON PLAY({channel},{left}) GOSUB 30:PLAY ON
        20 WHILE 1:FOR I=1 TO 4:NEXT:WEND
        30 END""")
    assert took(machine) == due


def test_break_cuts_foreground_music_short(boot):
    machine = boot('PLAY "A1",,,"A1"')
    machine.pc.clock.at(0.3, lambda: machine.pc.signal("STOP"))
    machine.run()
    assert spans(listen(machine, 2)) == [0, 0.3]


def test_alloc_resets_the_settings_and_clear_keeps_them(run):
    assert took(run('PLAY "T60":PLAY ALLOC 255:PLAY "A"')) == 0.5
    assert took(run('PLAY "T60":PLAY CLEAR:PLAY "A"')) == 1


@pytest.mark.parametrize(
    "program",
    [
        'VOICE COPY 20,A%:A%(4,7)=2:VOICE 70,A%:PLAY "@70A"',
        'CMD VOICE COPY 20,A%:A%(4,7)=2:CMD VOICE A%:CMD PLAY "A"',
        'PLAY "@20 Z39,2 A"',
        'VOICE COPY 20,A%:A%(4,7)=4:VOICE 20,A%:VOICE INIT:PLAY #1,,,"@20>A"',
    ],
)
def test_a_voice_with_its_carrier_doubled_is_an_octave_up(run, program):
    pytest.importorskip("ymfm")
    assert pitch(listen(run("DIM A%(4,9):" + program), 0.4)) == 880


def test_the_two_machines_count_envelopes_opposite_ways(run):
    machine = run("DIM A%(4,9),B%(4,9):VOICE COPY 20,A%:CMD VOICE COPY 20,B%")
    values = [machine.evaluate(name) for name in ("A%(4,0)", "A%(4,5)", "B%(4,0)", "B%(4,5)")]
    assert values == [0, 127, 31, 0]


@pytest.mark.usefixtures("either_fm")
def test_every_preset_sounds_and_dies_away(run):
    machine = run('FOR N=0 TO 62:PLAY "@=N; A32":NEXT')
    samples = listen(machine, 8)
    assert all(part(samples, n / 16 + 0.02, n / 16 + 0.06).std() > 50 for n in range(63))
    assert not samples[-RATE // 2 :].any()


@pytest.mark.usefixtures("either_fm")
def test_a_square_lfo_swings_the_pitch_until_switched_off(run):
    samples = listen(run('PLAY "@20":VOICE LFO 1,1,1,250,127,,7:PLAY "Q8 A2 * A"'), 1.5)
    pitches = [pitch(part(samples, start + 0.05, start + 0.45)) for start in (0, 0.5, 1)]
    assert pitches == hertz([466.2, 415.3, 440])


@pytest.mark.parametrize("call", ['CMD PLAY ,,,"N45"', 'CMD PLAY #0,"A"', 'CMD PLAY #0,,,,,,"A"'])
def test_cmd_play_is_in_the_background_with_whole_notes(run, call):
    machine = run(call, model="pc88")
    samples = listen(machine, 1)
    assert (0, pitch(samples), [0, 0.5]) == (took(machine), hertz(440), spans(samples))
    assert took(run("CMD BGM 0:" + call, model="pc88")) == 0.5


def test_cmd_sing_repeats_and_takes_variables(run):
    machine = run('BPM=240:CMD SING "X0 T(BPM) O5 RP2[RP2[A8]R8] X1"', model="pc88")
    samples = listen(machine, 1)
    assert (0.75, pitch(samples)) == (took(machine), hertz(880))
    assert spans(samples) == [t + on for t in (0, 0.125, 0.375, 0.5) for on in (0, 7 / 64)]


@pytest.mark.parametrize(
    ("program", "number"),
    [
        *((f'PLAY "{music}"', 5) for music in [
            "H", "O0", "O9", "L65", "C0", "T31", "T256", "V16", "Q9", "@128", "@V128", "K97", "S16",
            "M0", "Y1", "Z50,0", "O", "{C", "{}4", "C}", "_1", "X", "RP2[C]", "ド", "{" * 99,
        ]),
        ('A$="X=A$;":PLAY A$', 5),
        ('FOR I=1 TO 30:A$=A$+"X=B$;":B$=B$+"X=C$;":C$=C$+"X=D$;":NEXT:PLAY A$', 5),
        ('CMD SING "RP255[RP255[RP255[C]]]"', 5),
        ('CMD SING "O7"', 5),
        ('PLAY #3,"C"', 5),
        ('PLAY "O=A$;"', 13),
        ('PLAY "X=A;"', 13),
        ('CMD PLAY #1,"C"', 33),
        ("DIM A%(4,9):VOICE 0,A%", 5),
        ("DIM A%(3):VOICE 1,A%", 5),
        ("DIM A(4,9):VOICE 1,A", 13),
    ],
)  # fmt: skip
def test_bad_music(run, program, number):
    with pytest.raises(BasicError) as caught:
        run(program)
    assert caught.value.number == number


def test_a_bad_string_plays_nothing(run):
    machine = run('10 ON ERROR GOTO 30:PLAY "C","CH"\n20 END\n30 RESUME NEXT')
    assert not listen(machine, 0.5).any()


_PIECES = [*"ACRK&^{}.<>!*_,;-+@", "1", "8", "64", "@W", "@V", "Z", "Y", "S", "M", "=A;", "X=S$;"]


@settings(derandomize=True, deadline=None, max_examples=rounds(150), database=None)
@given(st.lists(st.sampled_from(_PIECES), max_size=8).map("".join))
def test_any_string_plays_or_is_a_basic_error(music):
    machine = OpenMachine()
    try:
        machine.execute(f'A=7:S$="C&":PLAY "MB{music}",,,"{music}"')
    except BasicError as error:
        assert error.number in (2, 5, 13)
    assert len(listen(machine, 0.05)) == RATE // 20


def test_a_listener_that_is_ahead_still_hears_a_whole_pulse(run):
    sound = run("BEEP 1:BEEP 0").pc.sound
    samples = np.frombuffer(sound.render(0.05, RATE // 10), np.int16)
    assert np.count_nonzero(samples) == pytest.approx(RATE / 100, abs=15)


def test_memory_stays_flat_with_no_listener():
    machine = python_only(OpenMachine())  # Compiling would count as growth.
    machine.execute('10 PLAY "MB":WHILE 1:PLAY "L64V9CD":BEEP 1:BEEP 0:OUT &H18A,1:WEND')
    machine.run(seconds=1)
    tracemalloc.start()
    machine.run(seconds=150)
    before = tracemalloc.get_traced_memory()[0]
    machine.run(seconds=150)
    growth = tracemalloc.get_traced_memory()[0] - before
    tracemalloc.stop()
    assert growth < 50_000


def test_playing_to_nobody_loads_no_heavy_library():
    script = (
        "import sys, n88py; n88py.Machine().execute('PLAY \"CDE\":BEEP');"
        "print({'numpy', 'ymfm'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
