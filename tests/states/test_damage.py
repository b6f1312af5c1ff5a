"""Values that native code trusts, and files that are no states. tests/stress has random ones."""

import copy
import io
import math
import struct
import zipfile
from functools import reduce
from operator import getitem

import pytest

from n88py import BasicError
from n88py.storage import state_files
from tests.stress.states import SAMPLE, sample


def refusal(start, tmp_path, data):
    machine = start("A=1:K$=INPUT$(1)")
    before = machine.states.take()
    (tmp_path / "S.n88s").write_bytes(data)
    with pytest.raises(BasicError) as error:
        machine.load_state(tmp_path / "S.n88s")
    assert machine.states.take() == before
    assert "S.n88s: " in error.value.detail
    return error.value.detail


def changed(field, value):
    *holders, last = (int(key) if key.isdigit() else key for key in field.split("."))
    reduce(getitem, holders, state := copy.deepcopy(sample()))[last] = value
    return state_files.pack(state, b"", "")


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("basic.variables.elements.C!.0", [5]),
        ("basic.variables.elements.C!.0", [32768, 32768]),
        ("basic.variables.elements.C!.1", b"\xff" * 16),
        ("basic.variables.elements.C!.1", struct.pack("<4f", 1, math.nan, 0, 2)),
        ("basic.variables.elements.C!.1", struct.pack("<4f", 1, -3e38, 0, 2)),
        ("basic.variables.elements.C!.1", struct.pack("<4f", 1, 1e-44, 0, 2)),
        ("basic.variables.elements.B$.1", b"\xff\0\0"),
        ("basic.variables.values.A%", 32768),
        ("basic.variables.values.A#", 1),
        ("basic.frames", [["GOSUB", [10, 0], "", None, None]] * 10_001),
        ("basic.frames.0.2", "A$"),
        ("basic.run.resume_at", [65533, 0]),
        ("computer.text.column", 80),
        ("computer.text.row", 24),
        ("computer.text.top", 24),
        ("computer.text.cells", b""),
        ("computer.outbox.new_column", 9999),
        ("computer.graphics.view.frame.0", [0, 0, 640, 399]),
        ("computer.graphics.view.frame.1", [0, 0, 0, 1]),
        ("computer.graphics.mode", [200, False]),
        ("computer.graphics.active", [1, 1, 1]),
        ("computer.graphics.vram", bytes(2000)),
        ("computer.memory.plane_in_window", 0),
        ("computer.memory.variables.variable_places.0.1", 0x9FFFF),
        ("computer.memory.variables.strings.floor", 0xA0000),
        ("computer.sound.timeline.changes.0", [[0, "__init__", 0, None]]),
        ("files.fields.places.0.1.0", 4095),
        ("ticks", -(10**16)),
        ("program.model", "pc88"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_value_that_no_machine_can_have(start, tmp_path, field, value):
    refusal(start, tmp_path, changed(field, value))


@pytest.mark.parametrize("name", ["../OUTSIDE", "{}/OUTSIDE"])
def test_a_state_reaches_only_its_drives(start, tmp_path, name):
    (folder := tmp_path / "game").mkdir()
    opening = {"name": name.format(tmp_path), "mode": "OUTPUT", "folder": ""}
    (folder / "S.n88s").write_bytes(changed("open_files.0.0.1.0", opening))
    machine = start(drives={})
    machine.load_state(folder / "S.n88s")
    machine.type("\n")
    machine.run()
    assert list(tmp_path.iterdir()) == [folder]
    assert "it was open, and is now closed" in machine.notes[0]


def zipped(text, padding=0):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zip_:
        zip_.writestr("n88py-state.json", text)
        zip_.writestr("0.bin", bytes(padding))
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"", "is not a saved state"),
        (lambda: SAMPLE.read_bytes()[:-100], "damaged"),
        (lambda: zipped("[" * 100_000), "damaged"),
        (lambda: zipped('[{"member":"0.bin"},{"member":"0.bin"}]'), "damaged"),
        (lambda: zipped("[" + "[]," * 2_000_000), "too many values"),
        (lambda: zipped("{}", state_files.MAX_BYTES), "limit of 64 MB"),
        (lambda: zipped('{"format":2}'), "a later release"),
    ],
)
def test_a_file_that_cannot_be_used(start, tmp_path, make, cause):
    assert cause in refusal(start, tmp_path, make())


def test_a_direct_line_from_a_state_has_only_a_listings_rights(start, elsewhere, tmp_path):
    (script := tmp_path / "RUN.SH").touch(0o755)
    machine = start("10 END")
    machine.execute('K$=INPUT$(1):SAVE "RUN.SH",A')
    machine = elsewhere(machine)
    machine.type(" ")
    machine.run()
    assert (script.read_bytes()[:6], script.stat().st_mode & 0o111) == (b"10 END", 0)
