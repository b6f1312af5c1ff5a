"""Each program sets something up, is saved while it waits for a key, and then shows what it has."""

import io
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from n88py import BasicError
from n88py.storage import state_files

WAIT = "K$=INPUT$(1)"
needs_cpu = pytest.mark.skipif(not find_spec("unicorn"), reason="the extra `cpu` is not installed")
# mov cx,0 / again: inc cx / mov ah,0 / int 18h / cmp al,13 / jne again / mov [bx],cx / iret
COUNTS_KEYS = """DEF SEG=&H9000:FOR I=0 TO 14:READ B$:POKE I,VAL("&H"+B$):NEXT:DEF USR=0
DATA B9,00,00,41,B4,00,CD,18,3C,0D,75,F7,89,0F,CF
N%=USR(0):PRINT N%"""


@pytest.mark.parametrize(
    ("program", "shown"),
    [
        (f'A%=-7:B=.25:C#=1#/3:D$="X":{WAIT}:PRINT A%;B;C#;D$', "-7  .25  .3333333333333333 X"),
        (f'OPTION BASE 1:DIM A$(2,3):A$(2,3)="Z":{WAIT}:PRINT A$(2,3);A$(1,1);"!"', "Z!"),
        (f"DEFINT A:DEF FNA(X)=X/2:{WAIT}:A=2.6:PRINT A;FNA(5.2)", " 3  3"),
        (f"10 READ A,B:{WAIT}:READ C,D:PRINT C;D\n20 DATA 1,2,3\n30 DATA 4", " 3  4"),
        (f"10 RESTORE 30:{WAIT}:READ C:PRINT C\n20 DATA 1\n30 DATA 4", " 4"),
        (f"10 FOR D#=1 TO 2:WHILE N<D#:GOSUB 30:WEND:NEXT:PRINT N;D#:END\n"
         f"30 N=N+1:IF N=1 THEN {WAIT}\n40 RETURN", " 2  3"),
        (f"FOR I=1 TO 1 STEP 0:{WAIT}:N=N+1:IF N<2 THEN NEXT ELSE PRINT N", " 2"),
        (f"10 ON ERROR GOTO 30:ERROR 77:PRINT 1:END\n30 {WAIT}:PRINT ERR;ERL;:RESUME NEXT",
         " 77  10  1"),
        (f'10 TIME$="11:59:59":ON TIME$="12:00:00" GOSUB 30:TIME$ ON:{WAIT}\n20 GOTO 20\n'
         "30 PRINT TIME$:END", "12:00:00"),
        (f'10 ON PLAY(1,0) GOSUB 30:PLAY ON:PLAY "MBC":{WAIT}\n20 GOTO 20\n30 PRINT "LOW":END',
         "LOW"),
        (f"WINDOW(0,0)-(1,1):VIEW(10,10)-(20,20):PSET(1,1),5:{WAIT}:PRINT POINT(10,10);POINT(0)",
         " 5  1"),
        (f'A$="AB":P=VARPTR(A$):{WAIT}:POKE PEEK(P+2)+256*PEEK(P+3),90:PRINT A$', "ZB"),
        (f"P=VARPTR(A):POKE P,9:{WAIT}:PRINT A;PEEK(P)", " 0  9"),
        (f'OPEN "R" AS #1:FIELD #1,2 AS A$,1 AS B$:LSET A$="XY":{WAIT}:PUT #1:LSET A$="":'
         "GET #1,1:PRINT A$", "XY"),
    ],
)  # fmt: skip
def test_the_program_goes_on(start, elsewhere, program, shown):
    machine = elsewhere(start(program))
    machine.type("  ")
    assert (machine.run(5), machine.text()) == ("ended", shown)


def test_the_model_and_its_generator_come_with_the_state(start, elsewhere):
    program = f"A=RND:{WAIT}:PRINT RND"
    machine = elsewhere(start(program, model="pc88"))
    machine.type(" ")
    machine.run()
    assert machine.text() == start(program, " ", model="pc88").text()


def test_a_note_that_is_sounding_goes_on_in_its_voice(start, elsewhere):
    machine = start('PLAY "","","","V15O4A1"', seconds=0.5)
    machine.pc.sound.render(0, machine.pc.sound.RATE // 2)
    sound = elsewhere(machine).pc.sound
    samples = np.frombuffer(sound.render(0, sound.RATE), np.int16)
    assert np.abs(np.fft.rfft(samples)).argmax() == pytest.approx(440, abs=1)


def test_going_back_silences_what_started_later(start):
    machine = start(f"{WAIT}:VOICE REG 0,99:VOICE REG 8,15:BEEP 1:{WAIT}")
    before, sound = machine.states.take(), machine.pc.sound
    machine.type(" ")
    machine.run(0.1)
    assert any(sound.render(0, sound.RATE // 10))
    machine.states.restore(before)
    assert not any(sound.render(0.2, sound.RATE // 10))


@needs_cpu
def test_machine_code_goes_on_where_it_was(start, elsewhere):
    machine = elsewhere(start(COUNTS_KEYS, "AB"))
    machine.type("C\n")
    assert (machine.run(), machine.text()) == ("ended", " 4")


@needs_cpu
def test_running_machine_code_needs_its_extra(start, elsewhere, monkeypatch):
    waiting, ended = start(COUNTS_KEYS), start(COUNTS_KEYS, "\n")
    waiting.save_state = lambda path, data=waiting.states.encode(): path.write_bytes(data)  # noqa: B008
    monkeypatch.setattr("n88py.keywords.routines.find_spec", lambda name: None)
    assert elsewhere(ended).text() == " 1"
    with pytest.raises(BasicError) as refusal:
        elsewhere(waiting)
    assert "GAME.n88s: machine code needs" in refusal.value.detail


def test_the_same_program_keeps_its_compiled_code(start):
    machine = start("10 N=N+1:GOTO 10", seconds=0.001)
    snapshot, unit, count = machine.states.take(), machine.engine.unit, machine["N"]
    machine.run(0.001)
    machine.states.restore(snapshot)
    assert machine["N"] == count
    machine.run(0.001)
    assert machine.engine.unit is unit


def test_the_file_has_the_picture_and_nothing_of_the_host(start, tmp_path):
    machine = start(f'LINE(0,0)-(9,9),2,BF:OPEN "LOG" FOR OUTPUT AS #1:{WAIT}')
    data = machine.states.encode()
    picture = Image.open(io.BytesIO(state_files.picture(data, ""))).convert("RGB")
    assert (picture.size, picture.getpixel((5, 5))) == ((640, 400), (255, 0, 0))
    assert tmp_path.name not in repr(state_files.unpack(data, ""))


def test_the_sample_of_format_1_opens(start):
    """Every later release must pass this test, with this very file."""
    machine = start()
    machine.load_state(Path(__file__).with_name("format-1.n88s"))
    machine.type("N\n")
    assert machine.run() == "ended"
    assert machine.text().splitlines()[:2] == ["NAME? KEN", "KEN 42  1.5  .1 PEAR 3  2 85/04/01"]
    assert machine.evaluate("POINT(5,5)") == 3
