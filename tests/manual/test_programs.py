"""What the manual tells a reader to type at the bundled programs."""

import re

import pytest
from PIL import Image

from tests.manual.pages import Page
from tests.programs.physics import Pendulum


def test_a_pipe_gives_the_state_after_100_steps(shell, clone):
    (command,) = Page.named("docs/programs.md").blocks("sh")
    state = dict(line.split("=") for line in shell(command).stdout.splitlines())
    assert list(state) == ["THETA1", "OMEGA1", "THETA2", "OMEGA2"]
    assert list(map(float, state.values())) == pytest.approx(Pendulum().by_the_blog(100))


def test_a_key_script_fills_in_the_pendulums_form(shell, clone, tmp_path):
    keys = "{RETURN}" * 3 + "3" + "{RETURN}" * 7
    command = f"n88py run programs/PENDULUM.BAS --seconds 2 --record high.gif --keys '{keys}'"
    output = shell(command).stdout
    energy = Pendulum().energy((3, 0, 1, 0))
    assert re.search(r"θ1 .*\? 3\n", output)
    assert f"{energy:.1f}" in output and Image.open(tmp_path / "high.gif").n_frames > 10


def test_a_pipe_works_out_a_collision(shell, clone):
    answers = r"\n2\n.5,.25\n1\n0,0,0\n2,0,0\n3\n1,0,0\n0,4,0\n\033"
    rows = shell(f"printf '{answers}' | n88py run programs/COLLIDE.BAS").stdout.splitlines()
    printed = [list(map(float, row[4:].split())) for row in rows if row[:4] in ("V1'=", "V2'=")]
    assert printed == [[-0.25, 2.25, 0], [0.75, 3.25, 0]]


def test_the_pendulums_equations_are_listed(shell, clone):
    command = Page.named("docs/programs.md").code("LIST *")
    assert "ALPHA1=" in shell("n88py repl programs/PENDULUM.BAS", keys=command + "\n").stdout


@pytest.mark.parametrize(("key", "sign"), [("1", "COLLIDING SPHERES"), ("2", "DOUBLE PENDULUM")])
def test_after_ctrl_c_list_shows_it_cont_carries_on_and_f1_is_the_menu(window, key, sign):
    window = window("demo")
    window.shows("The two simulations")
    window.press(key)
    window.shows(sign, "ESC")
    for command, result in [("LIST -1000", "1000 ' "), ("CONT", "Break in")]:
        window.press("ctrl+c")
        window.shows("Break in")
        window.type(command)
        assert "error" not in window.shows(result)
    window.press("ctrl+c")
    window.until_text(lambda text: not window.title().endswith(("paced", "flat out")))
    window.press("F1")
    window.shows("The two simulations")
