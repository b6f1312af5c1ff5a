import re

from tests.manual.pages import Page

PAGE = Page.named("docs/real-machine.md")
BAT = Page.named("docs/games.md").blocks("basic")[0]


def test_the_profile_of_the_bat_and_ball(shell, write):
    write("BAT.BAS", BAT)
    assert PAGE.blocks()[0] in shell(PAGE.commands("n88py run")[0]).stderr


def test_a_game_that_waits_for_a_key(shell, write):
    write("BAT.BAS", "5 A$=INPUT$(1)\n" + BAT)
    command = f"{PAGE.commands('n88py run')[0]} {PAGE.code('--keys')}"
    assert PAGE.blocks()[0] in shell(command).stderr


def test_the_slowest_lines_here(shell, write):
    write("BAT.BAS", "".join(f"{number} A=A+1:B=1\n" for number in range(1, 21)))
    report = shell(PAGE.commands("n88py run")[0]).stderr.partition("On a real")[0]
    assert len(re.findall(r"%.* 2 .*A=A\+1", report)) == 15


def test_what_the_machine_would_refuse(shell, write):
    write("BAT.BAS", "10 SLEEP 1\n")
    command = PAGE.commands("n88py check")[0]
    assert "SLEEP" in shell(command, status=1).stdout
    assert "SLEEP" in shell(f"{command} {PAGE.code('--edition')}", status=1).stdout
