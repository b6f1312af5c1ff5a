"""CHECK's notes, as they look in a window."""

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
