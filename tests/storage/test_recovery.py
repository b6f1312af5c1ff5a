import os
import subprocess
import sys
import time

import pytest

from n88py import keywords
from n88py.storage.files import loading
from n88py.storage.formats.listing import Listing
from n88py.workspace import recovery
from n88py.workspace.recovery import Recovery, leftovers


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(recovery, "folder", lambda: tmp_path / "unsaved")
    return tmp_path / "unsaved"


def test_two_instances_keep_their_own_copies():
    first, second = Recovery(keywords.parser()), Recovery(keywords.parser())
    first.keep(Listing({10: b"' one"}, model="pc88"))
    second.keep(Listing({10: b'A$="\r\0"'}))
    assert leftovers() == []
    first.close()
    assert leftovers() == [first.path]
    second.close()
    assert set(leftovers()) == {first.path, second.path}
    assert loading.load(first.path)[:4:3] == ({10: b"' one"}, "pc88")
    assert loading.load(second.path).lines == {10: b'A$="\r\0"'}


def test_saved_work_leaves_nothing(folder):
    instance = Recovery(keywords.parser())
    instance.keep(Listing({10: b"END"}))
    instance.discard()
    instance.close()
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize(("days", "is_mentioned"), [(6, True), (8, False), (400, False)])
def test_reminders_stop_after_a_week_but_recover_still_works(boot, days, is_mentioned):
    instance = Recovery(keywords.parser())
    instance.keep(Listing({10: b"END"}))
    instance.close()
    then = time.time() - days * 86400
    os.utime(instance.path, (then, then))
    machine = boot(keys="RECOVER\nLIST\n")
    machine.pc.host.realtime = True
    machine.prompt().converse()
    assert ("Unsaved edits of" in machine.output.getvalue()) == is_mentioned
    assert machine.output.getvalue().endswith("LIST\n10 END\nOk\n")


def test_a_killed_process(folder):
    script = """if True:
        import pathlib, sys
        from n88py.storage.formats import listing
        from n88py.workspace import recovery
        recovery.folder = lambda: pathlib.Path(sys.argv[1])
        from n88py import keywords
        instance = recovery.Recovery(keywords.parser())
        instance.keep(listing.Listing({10: b"END"}))
        print(flush=True)
        input()
    """
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, folder], **pipes) as process:
        process.stdout.readline()
        assert leftovers() == []
        process.kill()
        process.wait()
    assert [loading.load(path).lines for path in leftovers()] == [{10: b"END"}]


def test_an_unusable_folder_is_one_warning(folder):
    folder.write_text("in the way")
    warnings = []
    instance = Recovery(keywords.parser(), warnings.append)
    instance.keep(Listing({10: b"END"}))
    instance.keep(Listing({20: b"END"}))
    instance.close()
    assert len(warnings) == 1
    assert leftovers() == []


@pytest.mark.parametrize("replace", ['LOAD "EMPTY"', 'RUN "EMPTY"', None], ids=str)
def test_an_empty_file_does_not_take_the_edits_with_it(boot, tmp_path, replace):
    """None is a file that is watched or dropped on the window."""
    (tmp_path / "EMPTY.BAS").touch()
    machine = boot(keys=f"10 PRINT 7\n{replace or 'BEEP'}\nRECOVER\nLIST\n")
    machine.pc.host.realtime = True
    if not replace:
        machine.pc.clock.at(0.1, lambda: machine.request_restart(tmp_path / "EMPTY.BAS"))
    machine.prompt().converse()
    assert machine.output.getvalue().endswith("LIST\n10 PRINT 7\nOk\n")
