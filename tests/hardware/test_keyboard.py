import pytest

from n88py.hardware.keyboard import KEYS, Keyboard


def pressing(*keys, signal=lambda event: False):
    keyboard = Keyboard(signal, on_input=lambda: None)
    for key in keys:
        keyboard.press(key)
    return keyboard


@pytest.mark.parametrize(
    ("key", "row", "value"),
    [("SPACE", 9, 191), ("RETURN", 1, 127), ("Z", 5, 251), ("LEFT", 10, 251), ("LEFT", 0, 239)],
)
def test_a_held_key_reads_zero_in_the_matrix(key, row, value):
    keyboard = pressing(key)
    assert keyboard.matrix_row(row) == value
    keyboard.release(key)
    assert keyboard.matrix_row(row) == 255


def test_bios_table():
    keyboard = pressing("SHIFT", "SPACE", "ESC")
    assert [keyboard.bios_byte(at) for at in (0x52A, 0x530, 0x538, 0x53A, 0x528)] == [
        1,
        16,
        1,
        1,
        1,
    ]
    keyboard.release("SPACE")
    assert keyboard.last_scan_code == 0x34 + 0x80


@pytest.mark.parametrize(
    ("keys", "typed"),
    [
        ("A", b""),
        ("RIGHT LEFT UP DOWN", b"\x1c\x1d\x1e\x1f"),
        ("HOME SHIFT HOME", b"\x0c\x0b"),
        ("CTRL E", b"\x05"),
        ("GRPH Z L : / K7 S K+ O \\ 0", b"\x80\x8e\x94\x97\x98\x9f\xe0\xe9\xf1\xf7"),
        ("F5 SHIFT F1", b'run\rsave "'),
    ],
)
def test_what_keys_type(keys, typed):
    assert bytes(pressing(*keys.split()).buffer) == typed


def test_a_trap_takes_its_key():
    events = []
    keyboard = pressing("F2", "HELP", "CTRL", "C", signal=lambda event: not events.append(event))
    assert (events, list(keyboard.buffer)) == (["KEY2", "HELP", "STOP"], [])


def test_held_keys_stop_at_16_but_pastes_and_typing_ahead_do_not():
    keyboard = pressing()
    for _ in range(40):
        keyboard.press("UP", repeat=True)
    assert len(keyboard.buffer) == 16
    keyboard.strike(b"A")
    keyboard.matrix_row(0)
    keyboard.strike(b"B")
    keyboard.type(b"C" * 100)
    assert bytes(keyboard.buffer)[16:] == b"A" + b"C" * 100


def test_every_key_comes_up_again():
    keyboard = pressing(*KEYS)
    assert keyboard.matrix_row(2) == 0
    for key in KEYS:
        keyboard.release(key)
    assert {keyboard.matrix_row(row) for row in range(13)} == {255}
