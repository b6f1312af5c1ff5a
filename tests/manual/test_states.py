"""Does what states.md says. tests/states has the rest."""

from PIL import Image

from tests.manual.pages import Page


def test_the_example(shell, clone, tmp_path):
    *runs, window = Page.named("docs/states.md").section("Save a run, and go on later").commands()
    for command in runs:
        shell(command.replace("--seconds 5", "--seconds 1"))
    shell("n88py run programs/SWARM.BAS --seconds 2 --screenshot straight.png")
    later, straight = (Image.open(tmp_path / f"{name}.png") for name in ("later", "straight"))
    assert later.tobytes() == straight.tobytes()
    shell(f"SDL_VIDEODRIVER=dummy SDL_AUDIODRIVER=dummy {window} --seconds 0.2 --save-state 2.n88s")
    assert (tmp_path / "2.n88s").exists()


def test_a_program_that_waits_or_has_stopped_goes_on(shell, write):
    write("game/A.BAS", '10 INPUT A:STOP:OPEN "B" FOR INPUT AS #1:INPUT #1,B:PRINT A+B')
    write("game/B", "2")
    shell("n88py run game/A.BAS --save-state game/first", status=3)
    assert shell("n88py run game/first --save-state game/next", keys="40\n").stdout.startswith("40")
    assert shell("n88py repl game/next", keys="CONT\n").stdout == "Ok\nCONT\n 42 \nOk\n"
    assert shell("n88py run game/next --save-state game/last").stdout == " 42 \n"
    assert "already ended" in shell("n88py run game/last").stderr


def test_a_damaged_state_gets_one_line(shell, write):
    write("bad.n88s", "PK")
    error = shell("n88py run bad.n88s", status=2).stderr
    assert error == "bad.n88s: the file is damaged, or is not a saved state\n"


def test_a_state_never_replaces_a_listing(shell, write):
    listing = write("A.BAS", "10 END")
    shell("n88py run A.BAS --save-state A.BAS", status=2)
    assert listing.read_text() == "10 END"
