"""Takes a stopped program back by one statement."""

from itertools import pairwise

from n88py.interpreter.core import Interpreter
from n88py.interpreter.debugger.control import Control
from n88py.interpreter.debugger.replay import Lost, Replay, TooLong
from n88py.messages import translate
from n88py.runtime.tracer import Halt, Stepped


def step_back(interpreter: Interpreter, control: Control, replay: Replay) -> str:
    states = interpreter.states
    if not control.halt:
        return translate("Only a program that has stopped can step back.")
    if control.is_held:
        if not states.can_take:
            return translate("This statement is half done. Step once, and then step back.")
        states.history.record()
    replay.start_search()
    try:
        for newer, (end, start) in enumerate(pairwise(states.history), 1):
            if way := replay.way_to(end, start):
                states.history.drop(newer)
                for snapshot in way:
                    states.history.record(snapshot)
                states.restore(way[-1])
                states.history.record()  # The count of work has not gone back with the rest.
                assert way[-1].place is not None
                control.hold(Halt(Stepped(), way[-1].place))
                return ""
    except TooLong:
        return translate("The way here is too long to repeat. Run the program with this view open.")
    except Lost:
        pass
    return translate("The program cannot go back any further.")
