import pytest


def pressing(machine, **times):
    for key, seconds in times.items():
        machine.pc.clock.at(seconds, lambda key=key: machine.pc.keyboard.press(key.rstrip("_")))
    return machine


WAIT = "FOR I=1 TO 4000:NEXT"  # One second.


@pytest.mark.parametrize(
    ("switch", "text"), [("ON", "F2\nWAITED"), ("STOP", "WAITED\nF2"), ("OFF", "WAITED")]
)
def test_a_key_trap_is_delivered_kept_or_forgotten(boot, switch, text):
    machine = boot(
        f'10 ON KEY GOSUB ,30:KEY(2) {switch}:{WAIT}:PRINT "WAITED"\n'
        '20 KEY ON:END\n30 PRINT "F2":RETURN'
    )
    pressing(machine, F2=0.5).run()
    assert machine.text() == text


def test_a_trap_is_held_while_its_own_routine_runs(boot):
    machine = boot(
        "10 ON KEY GOSUB 30:KEY ON\n20 IF N<2 THEN FOR J=1 TO 99:NEXT:GOTO 20 ELSE END\n"
        f'30 PRINT "IN";:{WAIT}:PRINT "OUT";:N=N+1:RETURN'
    )
    pressing(machine, F1=0.1, F1_=0.5).run(seconds=5)
    assert machine.text() == "INOUTINOUT"


def test_a_trap_waits_until_an_error_has_been_handled(boot):
    machine = boot(
        f"10 ON KEY GOSUB 30:KEY ON:ON ERROR GOTO 20:ERROR 5:{WAIT}:END\n"
        f'20 {WAIT}:PRINT "HANDLED":RESUME NEXT\n30 PRINT "F1":RETURN'
    )
    pressing(machine, F1=0.5).run()
    assert machine.text() == "HANDLED\nF1"


def test_the_stop_key_breaks_and_cont_goes_on(boot):
    machine = boot(f'10 {WAIT}:PRINT "DONE";I')
    assert pressing(machine, STOP=0.5).run() == "broken"
    assert machine.evaluate("I") == pytest.approx(2000, abs=400)
    machine.execute("CONT")
    assert machine.text() == "Break in 10\nDONE 4001"


def test_a_stop_trap_takes_the_key(boot):
    machine = boot(
        '10 ON STOP GOSUB 30:STOP ON\n20 K$=INKEY$:GOTO 20\n30 RETURN 40\n40 PRINT "BYE"'
    )
    assert (pressing(machine, STOP=0.5).run(), machine.text()) == ("ended", "BYE")


def test_help_interrupts_input_which_then_asks_again(boot):
    machine = boot(
        '10 ON HELP GOSUB 20:HELP ON:INPUT WAIT 10,"A";A\n15 END\n20 PRINT "HINT":RETURN'
    )
    pressing(machine, HELP=0.5).run()
    assert machine.text() == "A? HINT\nA?"


def test_no_trap_fires_in_a_direct_statement(boot):
    machine = boot('10 ON KEY GOSUB 20:KEY ON:END\n20 PRINT "TRAP":RETURN')
    machine.run()
    pressing(machine, F1=0.5).execute(WAIT)
    assert machine.text() == ""
