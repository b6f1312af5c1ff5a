"""Going back to a state never changes a file. Only the program does, when it goes on."""

import pytest
from click.testing import CliRunner

from n88py.commands.disk import disk

WRITES = 'OPEN "F" FOR {} AS #1:PRINT #1,"ONE";:K$=INPUT$(1):PRINT #1,K$:K$=INPUT$(1):CLOSE'


def press(machine, keys):
    machine.type(keys)
    return machine.run()


def test_an_input_file_goes_on_at_its_place(start, elsewhere, tmp_path):
    (tmp_path / "SUB").mkdir()
    (tmp_path / "SUB/F").write_bytes(b"1,2,3")
    program = 'CHDIR "SUB":OPEN "F" FOR INPUT AS #1:INPUT #1,A:K$=INPUT$(1):INPUT #1,A:KILL "G"'
    (tmp_path / "SUB/G").touch()
    machine = elsewhere(start(program))
    assert (press(machine, " "), machine["A"], machine.notes) == ("ended", 2, [])
    assert not (tmp_path / "SUB/G").exists()


@pytest.mark.parametrize("mode", ["FOR INPUT", "FOR APPEND", "FOR OUTPUT", ""])
@pytest.mark.parametrize("contents", [b"other", None], ids=["changed", "deleted"])
def test_a_changed_file_is_mentioned_and_left_alone(start, tmp_path, mode, contents):
    (file := tmp_path / "F").write_bytes(b"first")
    machine = start(f'OPEN "F" {mode} AS #1:K$=INPUT$(1)')
    snapshot = machine.states.take()
    machine.close_files()
    file.write_bytes(contents) if contents else file.unlink()
    machine.states.restore(snapshot)
    machine.close_files()
    assert (file.read_bytes() if file.exists() else None) == contents
    assert [note[:3] for note in machine.notes] == ["F: "]


def test_output_is_written_once_however_often_it_is_replayed(start, tmp_path):
    machine = start(WRITES.format("OUTPUT"))
    snapshot = machine.states.take()
    for keys in "A", "B ", "C ":
        machine.states.restore(snapshot)
        press(machine, keys)
        assert (tmp_path / "F").read_bytes() == b"ONE%s\r\n" % keys[0].encode()


def test_output_is_whole_on_a_machine_that_lacks_the_file(start, elsewhere, tmp_path_factory):
    folder = tmp_path_factory.mktemp("other")
    program = 'OPEN "F" FOR OUTPUT AS #1:PRINT #1,"ONE":K$=INPUT$(1):END'
    machine = elsewhere(start(program), drives={1: folder})
    assert not (folder / "F").exists()
    press(machine, " ")
    assert (folder / "F").read_bytes() == b"ONE\r\n"


def test_going_back_does_not_put_half_a_file_in_place_of_a_whole_one(start, tmp_path):
    (tmp_path / "F").write_bytes(b"old")
    machine = start('K$=INPUT$(1):OPEN "F" FOR OUTPUT AS #1:PRINT #1,"NEW"\n20 GOTO 20')
    snapshot, states, clock = machine.states.take(), machine.states, machine.pc.clock
    clock.at(0.001, lambda: states.request(lambda: states.restore(snapshot)))
    assert press(machine, " ") == "waiting"
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("F", b"old")]


def test_nothing_is_ever_cut_from_a_file_that_is_appended_to(start, tmp_path):
    (tmp_path / "F").write_bytes(b"log\r\n")
    machine = start(WRITES.format("APPEND"))
    snapshot = machine.states.take()
    press(machine, "A")
    machine.states.restore(snapshot)
    press(machine, "B ")
    assert (tmp_path / "F").read_bytes() == b"log\r\nONEA\r\nB\r\n"
    assert machine.notes == ["F: the file has changed since, and stays as it is now"]


def test_a_random_file_keeps_its_records_and_its_place(start, elsewhere):
    program = 'OPEN "F" AS #1:FIELD #1,1 AS A$:LSET A$="X":PUT #1,2:GET #1,1:K$=INPUT$(1):GET #1'
    machine = elsewhere(start(program))
    press(machine, " ")
    assert (machine["A$"], machine.notes) == ("X", [])


def test_a_disk_image_is_left_alone(start, elsewhere, tmp_path):
    CliRunner().invoke(disk, ["new", str(image := tmp_path / "D.D88")])
    first = start(WRITES.format("OUTPUT"), drives={1: image})
    machine, before = elsewhere(first, drives={1: image}), image.read_bytes()
    assert (machine.notes, image.read_bytes()) == ([], before)
    press(machine, "A ")
    machine.execute('OPEN "F" FOR INPUT AS #1:INPUT #1,A$')
    assert machine["A$"] == "ONEA"
