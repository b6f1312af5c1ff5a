"""A state can be taken in any wait, and no part of a statement is done twice or left out."""

import pytest

from n88py.frontends import typist
from n88py.hardware.host import Host
from n88py.interpreter.frontend import Frontend
from n88py.runtime.errors import Quit
from n88py.workspace import recovery


def test_input_keeps_its_half_typed_answer_and_asks_once(start, elsewhere):
    machine = start('TRON\nINPUT "NAME";N$:TROFF:PRINT N$')
    typist.press(machine.pc, ["K"], "K")
    machine.run()
    machine = elsewhere(machine)
    machine.type("EN\n")
    machine.run()
    assert machine.text() == "[20]NAME? KEN\nKEN"


def test_input_wait_keeps_the_time_that_is_left(start, elsewhere):
    machine = elsewhere(start("INPUT WAIT 10,A\nEND", seconds=0.7))
    assert machine.run() == "ended"
    assert machine.pc.clock.elapsed() == pytest.approx(0.3, abs=0.01)


def test_a_play_that_blocks_is_not_played_again(start, elsewhere):
    machine = elsewhere(start('PLAY "T120C1":PRINT "DONE"', seconds=1.5))
    assert (machine.run(), machine.text()) == ("ended", "DONE")
    assert machine.pc.clock.elapsed() == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize(
    "statement",
    [
        "A$=INPUT$(3):PRINT A$",
        'PRINT "KEY";INPUT$(3)',
        "PRINT RND;INPUT$(3);RND",
        "LINE INPUT A$(RND*9):PRINT RND",
        'OPEN "KYBD:" FOR INPUT AS #1:LINE INPUT #1,A$:PRINT A$',
    ],
)
def test_a_statement_that_waits_halfway(start, elsewhere, back_end, statement):
    machine = start()
    back_end(machine).execute(f"10 {statement}")
    machine.type("A")
    assert machine.run() == "waiting"
    machine = elsewhere(machine)
    machine.type("BC\n")
    machine.run()
    assert machine.text() == start(statement, "ABC\n").text()


def test_a_half_done_statement_is_finished_before_saving(start, elsewhere):
    program = 'PRINT "A";:DEFINT A-Z:PRINT "B"'
    for microseconds in range(12):
        machine = elsewhere(start(program, seconds=microseconds / 1e6))
        if machine.states.is_running:
            machine.run()
        assert machine.text() == "AB"


class Player(Frontend):
    """Does the next of its moves whenever the machine sleeps, as a window or a page would."""

    realtime = True

    def __init__(self, is_sliced):
        self.is_sliced, self.moves, self.notes = is_sliced, [], []

    def sleep(self, seconds):
        self.moves.pop(0)() if self.moves else self.pc.interrupt(Quit())
        if self.is_sliced:
            Host.sleep(self, seconds)

    def notify(self, message):
        self.notes.append(message)


@pytest.fixture(params=[False, True], ids=["blocking", "sliced"])
def play(boot, request):
    """Makes moves at a prompt. A move is text to type, or "save" or "load"."""

    def play(program, *moves):
        machine, slot = boot(program, host=(host := Player(request.param))), []
        states = machine.states
        actions = {
            "save": lambda: states.request(lambda: slot.append(states.take())),
            "load": lambda: states.request(lambda: states.restore(slot[0]), needs_state=False),
        }
        for move in moves:
            host.moves += [actions.get(move, lambda move=move: machine.type(move)), lambda: None]
        machine.prompt(run_first=True).converse()
        return machine

    return play


def test_from_ok_back_into_a_program(play):
    machine = play("INPUT A:PRINT A*2", "1", "save", "1\n", "load", "2\n")
    assert machine.text() == "? 12\n 24\nOk"


def test_from_a_program_back_to_ok(play):
    machine = play("10 END\n20 INPUT A", "PRINT 1", "save", "\nGOTO 20\n", "load", "+1\n")
    assert machine.text() == "Ok\nPRINT 1+1\n 2\nOk"


def test_saving_leaves_cont_alone(play):
    machine = play('STOP:PRINT "ON"', "A$=INPUT$(1)\n", "save", " ", "CONT\n")
    assert machine.text().endswith("CONT\nON\nOk")


@pytest.mark.parametrize("first", ["", "NEW\n"])
def test_loading_keeps_unsaved_edits(play, first):
    machine = play("10 END", first, "save", "20 REM MINE\n", "load")
    assert "20 REM MINE" not in machine.listed()
    assert any(b"20 REM MINE" in path.read_bytes() for path in recovery.leftovers())
    assert "RECOVER" in "".join(machine.pc.host.notes)


def test_closing_the_window_leaves_a_state_to_save(play, elsewhere):
    machine = elsewhere(play("INPUT A:PRINT A", "4"))
    machine.type("2\n")
    machine.run()
    assert machine.text() == "? 42\n 42"


@pytest.mark.parametrize("seconds", [0.001, None], ids=["running", "ended"])
def test_keys_from_a_file_never_reach_the_prompt(start, elsewhere, seconds):
    machine = elsewhere(start("FOR I=1 TO 5000:A=I:NEXT", "NEW\n", seconds))
    machine.prompt().converse()
    assert (machine.text(), len(machine.listed())) == ("Ok", 1)
