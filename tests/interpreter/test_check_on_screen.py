"""CHECK and its notes, as they look in a window."""

from n88py.runtime.errors import Pause
from tests.frontends.plain_host import PlainHost


def test_a_long_note_splits_no_word_and_return_on_it_stores_nothing(tmp_path):
    host = PlainHost(tmp_path)
    host.load('20 PLAY "T140 05 CDEFG"')
    host.machine.type("CLS\nCHECK\n")
    host.run_until(lambda: "letter O" in host.machine.text())
    assert "\n255; is the digit 0" in host.machine.text()
    host.machine.type("\x1e\x1e\n")
    host.run_until(lambda: "Syntax error" in host.machine.text())
    assert len(host.machine.listed()) == 1


LONG = "".join(f"{line} A=A+{line}\n" for line in range(2, 40)) + "40 GOTO 99"


def half_way_through_a_check(folder):
    """The host takes control back at every chance, as the page does when its slice is over."""
    host = PlainHost(folder)
    host.load(LONG)
    host.machine.type("CLS\nCHECK\n")
    host.run_until(lambda: host.machine.text().startswith("Ok"))
    host.pc.on_events = lambda _: host.pc.is_interrupted or host.pc.interrupt(Pause())
    turns = iter(range(50))
    host.run_until(lambda: next(turns, None) is None)
    assert host.machine.text() == "Ok\nCHECK"
    return host


def test_a_check_goes_on_after_each_pause(tmp_path):
    host = half_way_through_a_check(tmp_path)
    host.run_until(lambda: host.machine.text().endswith("Ok"))
    assert host.machine.text().splitlines()[2:] == [
        "Line 40: Undefined line number: there is no line 99",
        "Ok",
    ]


def test_a_check_starts_again_if_the_program_is_edited_meanwhile(tmp_path):
    host = half_way_through_a_check(tmp_path)
    host.machine.execute("99 END")
    host.run_until(lambda: host.machine.text().endswith("Ok"))
    assert host.machine.text() == "Ok\nCHECK\nNo faults\nOk"


def test_the_stop_key_ends_a_check(tmp_path):
    host = half_way_through_a_check(tmp_path)
    host.pc.keyboard.press("STOP")
    host.run_until(lambda: host.machine.text().endswith("Ok"))
    assert host.machine.text() == "Ok\nCHECK\nOk"
