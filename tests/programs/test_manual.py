"""What the manual tells a reader to type at the two laboratories."""

import os
import shutil
import subprocess
import sys

import pytest
from PIL import Image

from tests.programs.physics import Pendulum
from tests.programs.using import PROGRAMS, bobs
from tests.test_docs import blocks


@pytest.fixture
def shell(tmp_path):
    """Runs a command of the manual in a folder that has the programs."""
    if os.name != "posix":
        pytest.skip("the manual's commands are for a Unix shell")
    shutil.copytree(PROGRAMS, tmp_path / "programs")
    n88py = f'n88py() {{ PYTHONPATH="{PROGRAMS.parent}" "{sys.executable}" -m n88py "$@"; }}\n'

    def shell(command):
        return subprocess.check_output(
            n88py + command, shell=True, cwd=tmp_path, stdin=subprocess.DEVNULL, text=True
        )

    return shell


def test_a_pipe_gives_the_state_after_100_steps(shell):
    (command,) = blocks("programs.md", "sh")
    state = dict(line.split("=") for line in shell(command).splitlines())
    assert list(state) == ["THETA1", "OMEGA1", "THETA2", "OMEGA2"]
    assert list(map(float, state.values())) == pytest.approx(Pendulum().by_the_blog(100))


def test_the_tutorials_key_script_starts_from_3_radians(shell, tmp_path):
    (command,) = (block for block in blocks("tutorial.md", "sh") if "high.gif" in block)
    output = shell(command.replace("--seconds 8", "--seconds 2"))
    energy = Pendulum().energy((3, 0, 1, 0))
    assert f"{energy:.1f}" in output and Image.open(tmp_path / "high.gif").n_frames > 10


def test_a_pipe_works_out_a_collision(shell):
    answers = r"\n2\n.5,.25\n1\n0,0,0\n2,0,0\n3\n1,0,0\n0,4,0\n\033"
    rows = shell(f"printf '{answers}' | n88py run programs/COLLIDE.BAS").splitlines()
    printed = [list(map(float, row[4:].split())) for row in rows if row[:4] in ("V1'=", "V2'=")]
    assert printed == [[-0.25, 2.25, 0], [0.75, 3.25, 0]]


def test_a_typed_row_adds_a_sphere(edited):
    machine = edited("COLLIDE")
    machine.execute(*blocks("programs.md", "basic"))
    machine.run(until="*FRAME")
    assert (machine["BALLS%"], machine["M()"][8], machine["P()"][8]) == (9, 5, [0.5, 2, 0])


def test_the_labels_list_the_matrix(boot):
    machine = boot()
    machine.load_demo("pendulum")
    machine.execute("LIST *ADVANCE-*ENERGY")
    names = ("A11=", "A12=", "A21=", "A22=", "D1=", "D2=")
    assert all(name in machine.output.getvalue() for name in names)


def test_an_angle_set_from_python_is_the_start_of_both_twins(edited):
    machine = edited("PENDULUM", {"G=9.8#": "G=9.8#:TWIN%=1"})
    machine.run(until="*FRAME")
    machine["TH1"] = 3
    for _ in range(11):
        machine.run(until="*ADVANCE")
    assert bobs(machine) == pytest.approx(Pendulum(start=(3, 0, 1, 0)).by_the_blog(10))
    assert machine["TWIN.TH1"] == pytest.approx(machine["TH1"] + 0.001, abs=1e-4)
