"""The commands of files.md, in a real shell and a real window."""

from tests.manual.pages import Page, arguments
from tests.storage.packing import zip_of

PAGE = Page.named("docs/files.md")
GAME = '10 PRINT "猫";6*7\n'


def test_converting(shell, write, tmp_path):
    write("first.bas", GAME)
    shell("n88py convert first.bas GAME.N88 --to pc98")
    to_file, to_output = PAGE.commands("n88py convert GAME.N88")
    shell(to_file)
    assert (tmp_path / "game.bas").read_text("utf-8") == shell(to_output).stdout == GAME
    shell(to_file, status=2)
    shell(to_file + " --force")


def test_tags_choose_the_machine_and_the_characters(shell, write):
    write("A.BAS", PAGE.commands("10 '")[0] + "\n20 PRINT CHR$(&HE8):PRINT PEEK(&HF3C8)\n")
    assert shell("n88py run A.BAS").stdout.split() == ["♠", str(0xE8)]


def test_disk_images_and_drives(shell, write, window, tmp_path):
    write("game.bas", GAME)
    outputs = [shell(command).stdout for command in PAGE.commands("n88py disk")]
    assert "GAME.BAS" in "".join(outputs)
    for copy in "copy.bas", "everything/GAMES/GAME.BAS":
        assert shell(f"n88py run {copy}").stdout == "猫 42 \n"

    shell("n88py disk put WORK.D88 game.bas --to sjis && mv WORK.D88 GAME.D88")
    first = window(*arguments(PAGE.commands("n88py GAME.D88")[0]))
    first.until_text(lambda text: "猫 42" in text or "GAME.BAS" in text)
    first.close()

    shell("mkdir saves && mv WORK.FDI DATA.FDI && n88py disk new B.HDM")
    write("DISKS.ZIP", zip_of({"B.HDM": (tmp_path / "B.HDM").read_bytes()}))
    second = window(*arguments(PAGE.commands("n88py --drive")[0]))
    second.paste('LOAD "3:GAMES/GAME"\nSAVE "B:X"\nSAVE "4:X"\nNEW\nLOAD "4:x"\nLLIST\nRUN\n')
    second.shows("猫 42")
    assert (tmp_path / "saves" / "X.BAS").exists()
    assert (tmp_path / "PRINTER.TXT").read_text("utf-8") == GAME


def test_getting_a_file_back(shell, write):
    write("GAME.BAS", '10 OPEN "SCORES.DAT" FOR APPEND AS #1:PRINT #1,"x";')
    scores = write("SCORES.DAT", "o")
    (run,) = PAGE.commands("n88py run GAME.BAS")
    shell(run)
    advice = shell(run).stderr
    restore = advice[advice.index("n88py restore") :].strip()
    for expected in "ox", "oxx":
        shell(restore)
        assert scores.read_text() == expected
    assert shell("n88py restore").stdout.count("SCORES.DAT") == 4
    assert shell(restore + " --list").stdout.count("SCORES.DAT") == 4
    shell(restore + " --version 4")
    assert scores.read_text() == "o"
    assert "SCORES.DAT" in shell(PAGE.code("n88py restore --forget")).stdout
    shell(PAGE.code("n88py restore --forget --older-than").replace("DAYS", "1"))
    assert "SCORES.DAT" in shell("n88py restore").stdout
    shell(PAGE.code("n88py restore --forget FILE").replace("FILE...", "SCORES.DAT"))
    assert "SCORES.DAT" not in shell("n88py restore").stdout
