"""Slots, the kept place and rewinding, as the window and the page both have them."""

import pytest

from n88py import folders
from n88py.frontends.graphical.shortcuts import Keystroke, Shortcut
from n88py.hardware import picture
from tests.frontends.plain_host import PlainHost

ECHO = '10 T$=T$+INPUT$(1):CLS:PRINT T$;".":IF RIGHT$(T$,1)<>"q" THEN 10'


def opened(folder, name="A.BAS"):
    host = PlainHost(folder)
    open_program(host, name)
    return host


def open_program(host, name):
    before = host.machine.as_loaded
    host.open(host.folder / name)
    host.run_until(lambda: host.machine.as_loaded is not before)
    host.run_until(lambda: host.machine.running or host.menu.is_open)


def play(host, keys, expected):
    host.machine.type(keys)
    host.run_until(lambda: host.machine.text().startswith(f"{expected}."))


def save(host, *labels):
    done = []
    host.choose(Shortcut.SAVE_STATE.label, *labels)
    host.machine.states.request(lambda: done.append(True))
    host.run_until(lambda: done)


@pytest.fixture
def host(tmp_path):
    (tmp_path / "A.BAS").write_text(ECHO)
    (tmp_path / "LOADER.BAS").write_text('10 A$=INPUT$(1):RUN "A.BAS"')
    return opened(tmp_path)


def test_each_slot_keeps_its_state_and_its_picture(host, tmp_path):
    play(host, "a", "a")
    save(host, "Slot 1")
    play(host, "b", "ab")
    save(host, "Slot 3")
    host = opened(tmp_path)
    host.obey(Shortcut.LOAD_STATE)  # The key takes the slot that was saved to last.
    play(host, "", "ab")
    host.choose(Shortcut.LOAD_STATE.label)
    first, second = host.menu.page.items[:2]
    assert first.picture().startswith(b"\x89PNG") and not second.enabled
    host.choose("Slot 1")
    play(host, "", "a")


def test_the_keys_of_a_shortcut_do_not_show_in_the_picture(host):
    host.machine.execute("WIDTH 40")
    plain = picture.png(host.pc)
    host.pc.keyboard.press("SHIFT")
    assert picture.png(host.pc) != plain
    host.pc.keyboard.press("CTRL")
    assert picture.png(host.pc) == plain


def test_a_damaged_slot_is_reported_and_the_game_goes_on(host):
    play(host, "a", "a")
    save(host, "Slot 1")
    (path,) = folders.data().rglob("slot-1*")
    path.write_bytes(path.read_bytes()[:200])
    host.obey(Shortcut.LOAD_STATE)
    host.run_until(lambda: host.scene.panels.notices)
    play(host, "b", "ab")


def test_a_full_data_folder_is_reported(host):
    folders.data().mkdir(parents=True, exist_ok=True)
    (folders.data() / "states").write_text("A file is in the way.")
    save(host, "Slot 1")
    assert host.scene.panels.notices[0].startswith("Cannot save the state")


def test_the_place_belongs_to_the_program_that_was_opened(host):
    open_program(host, "LOADER.BAS")
    play(host, " xy", "xy")
    open_program(host, "A.BAS")
    host.menu.close()
    open_program(host, "LOADER.BAS")
    host.choose("Go on")
    play(host, "", "xy")
    play(host, "z", "xyz")


def test_the_place_outlasts_an_unanswered_offer_and_a_wrong_answer(host, tmp_path):
    play(host, "a", "a")
    host.keep_place()
    opened(tmp_path).keep_place()
    opened(tmp_path).obey(Shortcut.RESET)
    host = opened(tmp_path)
    host.choose("Start from the beginning")
    for typed in "b", "bc", "bcd", "bcde":
        play(host, typed[-1], typed)
        host.keep_place()
    host.choose(Shortcut.LOAD_STATE.label, "Replaced")
    play(host, "", "a")


def test_another_copy_of_a_program_is_not_offered_the_place(host, tmp_path):
    (tmp_path / "COPY.BAS").write_text(ECHO)
    play(host, "a", "a")
    host.keep_place()
    copy = opened(tmp_path, "COPY.BAS")
    assert not copy.menu.is_open
    copy.choose(Shortcut.LOAD_STATE.label, "Other version")
    play(copy, "", "a")


def test_the_states_of_an_earlier_version_can_still_be_loaded(host, tmp_path):
    play(host, "a", "a")
    save(host, "Slot 1")
    (tmp_path / "A.BAS").write_text(f"{ECHO}\n20 REM NEW")
    host = opened(tmp_path)
    host.choose(Shortcut.LOAD_STATE.label, "Other version")
    play(host, "", "a")
    assert "REM NEW" in (tmp_path / "A.BAS").read_text()


def test_a_game_that_has_ended_is_not_offered(host, tmp_path):
    play(host, "a", "a")
    host.keep_place()
    play(host, "q", "aq")
    host.run_until(lambda: "Ok" in host.machine.text())
    host.keep_place()
    assert not opened(tmp_path).menu.is_open


def test_a_gamepad_rewinds_a_game_that_has_ended(host):
    for typed in "a", "ab":
        play(host, typed[-1], typed)
        host.machine.states.history.record()
    play(host, "q", "abq")
    host.run_until(lambda: "Ok" in host.machine.text())
    host.hold_pad({"l"})
    play(host, "", "a")
    host.hold_pad(set())
    host.run_until(lambda: not host.is_held)
    host.machine.type("z")
    host.run_until(lambda: "z." in host.machine.text())
    assert "q" not in host.machine.text()


def test_the_menu_rewinds_and_then_waits_for_a_key(host):
    play(host, "a", "a")
    host.machine.states.history.record()
    play(host, "b", "ab")
    host.choose()
    for key in "R", "RETURN":
        host.key_down(Keystroke(key, key))
    host.run_until(lambda: not host.is_rewinding)
    assert host.scene.paused and "b" not in host.machine.text()
