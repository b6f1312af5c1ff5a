"""Natural ways to write a computation that a key can stop, and a game. Only games are paced."""

import pytest

WORK = "FOR K=1 TO 50:A=K:NEXT"  # About 100 statements, or 1/40 s at period speed.
ESC = "CHR$(27)"


def loop(poll, rest=""):
    return f"10 FOR F=1 TO 200:{WORK}:PSET(F,X)\n30 {poll}\n40 NEXT\n90 END\n{rest}"


COMPUTATIONS = [
    loop('IF INKEY$<>"" THEN 100', '100 IF INKEY$="" THEN 100\n110 CLS 3'),
    loop('K$=INKEY$:IF K$<>"" THEN 100', '100 K$=INKEY$:IF K$="" THEN 100'),
    loop('K$=INKEY$:IF K$="E" THEN END\n35 IF K$="e" THEN END'),
    loop('K$=INKEY$:IF K$="" THEN 40\n35 IF ASC(K$)=27 THEN END'),
    loop(f"K$=INKEY$:N=N+1\n32 REM\n35 IF K$={ESC} THEN END"),
    loop('GOSUB 100:IF K$="Q" THEN END', "100 K$=INKEY$:RETURN"),
    loop('IF INKEY$=" " THEN 100', "100 FOR I=0 TO 7:COLOR=(I,I):NEXT"),
    loop(f"IF INKEY$={ESC} THEN F=200"),
    loop(f"IF INKEY$={ESC} THEN RUN"),
    loop(f"IF INKEY$={ESC} THEN 100", '100 INPUT "AGAIN";A$:IF A$="Y" THEN 10'),
    loop("P=INP(&HE9):IF (P AND 128)=0 THEN END"),
    f"10 GOSUB 20:END\n20 FOR F=1 TO 200:{WORK}:IF INKEY$={ESC} THEN RETURN\n30 NEXT:RETURN",
    f"10 WHILE K$<>{ESC} AND F<200:F=F+1:{WORK}:K$=INKEY$:WEND",
    '10 I=I+1:S=S+1/I:IF I=9000 THEN END\n20 IF INKEY$="" THEN 10',
]
GAMES = [
    loop(f'K$=INKEY$:IF K$={ESC} THEN END\n35 X=X-(K$="4")'),
    loop('K$=INKEY$:IF K$="Q" THEN X=X-1\n35 IF K$="W" THEN X=X+1'),
    loop(f"K$=INKEY$:IF K$={ESC} THEN END\n35 GOSUB 100", "100 X=X+VAL(K$):RETURN"),
    loop(f'K$=INKEY$:IF K$<>"" AND K$<>{ESC} THEN X=X+1'),
    loop('K$=INKEY$:IF K$="" THEN 40\n35 D$=K$'),
    loop('IF INKEY$=" " THEN 100', "100 IF X=5 THEN END\n110 X=X+1:GOTO 40"),
    loop('IF INKEY$=" " THEN 100', '100 IF F=7 THEN PRINT "WIN" ELSE PRINT "LOSE"'),
    '10 T=T+1:IF T>8000 THEN END\n20 IF INKEY$="" THEN 10\n30 PRINT "TIME";T',
    '10 FOR T=1 TO 4000:LOCATE 0,0:PRINT INT(RND*6):IF INKEY$<>"" THEN END\n20 NEXT',
    '10 FOR T=1 TO 4000:A=RND:IF INKEY$<>"" THEN END\n20 NEXT',
]


@pytest.mark.parametrize("text", COMPUTATIONS)
def test_a_computation_runs_flat_out(run, text):
    assert run(text).pc.clock.elapsed() < 0.2


@pytest.mark.parametrize("text", GAMES)
def test_a_game_is_paced(run, text):
    assert run(text).pc.clock.elapsed() > 2


@pytest.mark.parametrize(
    ("frame", "speed"),
    [
        ("WAIT &HA0,&H20,&H20:WAIT &HA0,&H20", "auto"),
        ("FOR K=1 TO 99:NEXT", "auto"),
        (f"{WORK}:IF INP(&HE0)=239 THEN X=X-1", "auto"),
        (WORK, "period"),
    ],
)
def test_a_paced_loop_sees_esc_at_once(boot, frame, speed):
    machine = boot(f"10 PSET(X,0):{frame}\n20 IF INKEY$<>{ESC} THEN 10", speed=speed)
    machine.run(seconds=0.5)
    machine.type("\x1b")
    assert machine.run(seconds=0.1) == "ended"


@pytest.mark.parametrize(
    ("stops", "act"),
    [
        (f"INKEY$={ESC}", lambda pc: pc.keyboard.type(b"\x1b")),
        ('INKEY$="Q"', lambda pc: pc.keyboard.strike(b"Q")),
        ("(INP(&HE9) AND 128)=0", lambda pc: pc.keyboard.press("ESC")),
        ("MOUSE(2,1)", lambda pc: pc.mouse.button(1, down=True)),
    ],
)
def test_a_computation_sees_a_key_at_once(boot, back_end, stops, act):
    text = f"10 MOUSE 0:FOR F=1 TO 9E6:PSET(X,0):X=SIN(F)\n20 IF {stops} THEN END\n30 NEXT"
    machine = back_end(boot(text))
    machine.pc.clock.at(0.6, lambda: act(machine.pc))
    assert machine.run(seconds=0.6001) == "ended"
