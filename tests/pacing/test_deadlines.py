"""A loop that ends by the clock counts what it would at period speed, 4,000 statements a second."""

import pytest

SECOND = 'TIME$="00:00:00":T$=TIME$'
WORK = "S=S+SIN(I)"
SHOW = "IF TIME$<>T$ THEN T$=TIME$:LOCATE 0,0:PRINT T$"


def listing(text):
    return text.replace(" / ", "\n")


def test_a_count_of_one_second_fits_an_integer(boot, back_end):
    text = "10 T$=TIME$:WHILE T$=TIME$:WEND / 20 T$=TIME$:WHILE T$=TIME$:N%=N%+1:WEND"
    machine = back_end(boot(listing(text)))
    machine.run()
    assert machine.evaluate("N%") == pytest.approx(4000 / 3, rel=0.02)


TIMED = [
    "20 N=N+1:IF TIME$=T$ THEN 20",
    "20 IF TIME$<>T$ THEN END / 30 N=N+1:GOTO 20",
    "20 N=N+1:A$=TIME$:IF A$=T$ THEN 20",
    "20 WHILE S<2:S=VAL(RIGHT$(TIME$,2)):N=N+1:WEND",
    "20 A$=TIME$:B$=RIGHT$(A$,2):N=N+1:S=VAL(B$):IF S<1 THEN 20",
    '20 DATE$="85/04/01":TIME$="23:59:59":D$=DATE$:WHILE D$=DATE$:N=N+1:WEND',
    "20 DEF FNS=VAL(RIGHT$(TIME$,2)) / 30 N=N+1:IF FNS<1 THEN 30",
    "20 GOSUB 40:N=N+1:IF S<1 THEN 20 / 30 END / 40 S=VAL(RIGHT$(TIME$,2)):RETURN",
    "20 GOSUB 40:END / 40 N=N+1:IF TIME$=T$ THEN 40 ELSE RETURN",
    "20 FOR N=1 TO 1E6:IF TIME$=T$ THEN NEXT",
    "20 FOR K=1 TO 3:T$=TIME$:WHILE T$=TIME$:N=N+1:WEND:NEXT",
    "20 FOR K=1 TO 3 / 30 WHILE T$=TIME$:N=N+1:WEND:T$=TIME$:NEXT",
    "20 N=N+1:IF TIME$<>T$ THEN T$=TIME$:C=C+1 / 30 IF C<2 THEN 20",
    '20 WHILE TIME$<"00:00:03":FOR I=1 TO 50:PSET(I,SIN(N)):NEXT:N=N+1:WEND',
    "20 N=N+1:S=S+1/N:IF INKEY$=CHR$(27) THEN END / 30 IF TIME$=T$ THEN 20",
    "20 N=N+1:IF TIME$=T$ THEN 20 / 30 T$=TIME$:PRINT N:GOTO 20",
    '20 ON TIME$="00:00:02" GOSUB 40:TIME$ ON / 30 N=N+1:GOTO 30 / 40 END',
    '20 ON TIME$="00:00:02" GOSUB 40:TIME$ ON / 30 WHILE F=0:N=N+1:WEND:END / 40 F=1:RETURN',
]


@pytest.mark.parametrize("loop", TIMED)
def test_a_loop_that_ends_by_the_clock_is_paced(run, loop):
    text = listing(f"10 {SECOND} / {loop}")
    auto, period = (run(text, seconds=4, speed=s).evaluate("N") for s in ("auto", "period"))
    assert auto == pytest.approx(period, rel=0.05)


def test_a_clock_face_does_not_keep_the_processor_busy(run):
    text = "10 S=VAL(RIGHT$(TIME$,2)):IF S<>D THEN D=S:LINE(0,0)-(S,9) / 20 GOTO 10"
    assert run(listing(text), seconds=2).pc.clock.skipped() > 1.9


def test_the_work_before_such_a_loop_is_not_counted(run):
    text = f"10 FOR I=1 TO 9000:{WORK}:NEXT / 20 {SECOND}:WHILE T$=TIME$:N=N+1:WEND"
    assert run(listing(text)).evaluate("N") == pytest.approx(4000 / 3, rel=0.02)


COMPUTATIONS = [
    f"10 FOR I=1 TO 1E6:{WORK}:LOCATE 0,0:PRINT TIME$:NEXT",
    "10 FOR I=1 TO 1E6:T$=TIME$:NEXT",
    f"10 FOR I=1 TO 1E6:{WORK}:{SHOW} / 20 NEXT",
    f"10 I=I+1:PSET(RND*99,RND*99):{SHOW} / 20 GOTO 10",
    "10 I=I+1:IF I>1E6 THEN END / 20 IF TIME$=T$ THEN 10 / 30 T$=TIME$:PRINT T$:GOTO 10",
    f"10 IF TIME$<>T$ THEN 50 / 20 {WORK} / 30 I=I+1:IF I<1E6 THEN 10 / 40 END"
    " / 50 T$=TIME$:PRINT T$:GOTO 30",
    "10 T=VAL(RIGHT$(TIME$,2)):U=T:I=I+1:T=I*2:IF T<1E6 THEN 10",
    f"10 FOR I=1 TO 1E6:{WORK}:IF TIME$<>T$ THEN GOSUB 30 / 20 NEXT:END"
    " / 30 T$=TIME$:FOR J=1 TO 3:PRINT T$:NEXT:RETURN",
    f'10 ON TIME$="23:00:00" GOSUB 30:TIME$ ON / 20 I=I+1:{WORK}:GOTO 20'
    " / 30 T$=TIME$:PRINT T$:RETURN",
]


@pytest.mark.parametrize("text", COMPUTATIONS)
def test_a_computation_that_only_shows_the_time_runs_flat_out(run, text):
    machine = run(listing(text), seconds=0.02)
    assert machine.evaluate("I") > 300
    assert machine.pc.clock.skipped() == 0


@pytest.mark.parametrize("speed", ["auto", "max"])
def test_a_loop_that_only_waits_for_the_clock_is_idle_at_any_speed(run, speed):
    text = listing("10 IF T$=TIME$ THEN 10 / 20 T$=TIME$:PRINT T$:GOTO 10")
    assert run(text, seconds=2, speed=speed).pc.clock.skipped() > 1.9
