"""The quick part of the stress run. The only allowed outcomes are a result and a BASIC error."""

import pytest

from tests.back_ends import python_only
from tests.rounds import rounds
from tests.stress.trial import attempt, attempt_picture, attempt_state


@pytest.mark.long("native")
def test_hostile_input(back_end, tmp_path, monkeypatch):
    seeds = range(rounds(600 if back_end is python_only else 100))
    for seed in seeds:
        folder = tmp_path / str(seed)
        folder.mkdir()
        monkeypatch.chdir(folder)
        machine = attempt(seed, folder, back_end)
        assert machine.evaluate("1+1") == 2, seed


def test_hostile_states(tmp_path):
    taken = [attempt_state(seed, tmp_path, python_only) for seed in range(rounds(120))]
    assert 1 / 12 < sum(taken) / len(taken) < 11 / 12


def test_hostile_pictures(new_folder):
    taken = [attempt_picture(seed, new_folder(), python_only) for seed in range(30)]
    assert 5 < sum(taken) < 28


def test_whatever_a_hostile_program_leaves_can_be_saved_and_loaded(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed in range(30):
        machine = attempt(seed, tmp_path, python_only)
        text = machine.text()
        machine.save_state("S.n88s")
        machine.load_state("S.n88s")
        assert machine.text() == text, seed
