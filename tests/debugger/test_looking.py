"""Looking at a program changes nothing."""

from contextlib import suppress

import pytest

from n88py import BasicError, keywords

SETUP = """\
10 DEF FNR(X)=RND(X):DEF FNH(X)=X/2:DIM A%(3),M$(1,2):A%(2)=7:M$(1,2)="Z":D#=1#/3:S$="TEXT"
20 OPEN "KYBD:" FOR INPUT AS #1:OPEN "CARDS" AS #2:FIELD #2,4 AS F$:MOUSE 0:DEF USR=0:X=RND
30 SCREEN 3:PSET(1,1),2:P=VARPTR(S$):DEF SEG=VARPTR(S$,1):T$="LATE"
40 PRINT RND;FRE(0);FRE(3);VARPTR(T$);INKEY$:DIM NEW.ARRAY(20)
"""
ARGUMENTS = ["0", "1", "2", "-1", "&HE1", "&HA0", "&H41", "1E38*9", "1/0", "P", "S$", "A%", "T$"]
ARGUMENTS += ['"CARDS"', "NEVER.SET", "NEW.ARRAY(1)", "1,1", "A%,7"]
FUNCTIONS = sorted(name for kind, name in keywords.all_keywords() if kind == "function")


def everything(machine):
    """A state holds all that a program can see. The rest here is what a state leaves out."""
    variables, pc = machine.parts.state.variables, machine.pc
    names = list(variables.scalars), list(variables.arrays)
    code = machine.engine.unit, dict(machine.engine.unit.code)
    return machine.states.take(), names, code, pc.clock.waited_at, vars(pc.pace).copy()


def test_no_function_of_the_language_changes_anything(debug):
    session = debug(SETUP)
    session.do("run_to", 40)
    session.machine.type("K")
    before, answered = everything(session.machine), set()
    for name in [*FUNCTIONS, "FNR", "FNH"]:
        is_pure = keywords.find(name, "function").body.__module__.endswith(("kanji", "strings"))
        lists = ("S$,1,1", "1/0") if is_pure else ARGUMENTS
        for text in (name, *(f"{name}({each})" for each in lists)):
            with suppress(BasicError):
                session.debugger.value_of(text)
                answered.add(text)
        assert everything(session.machine) == before, name
    assert answered >= {"TIME$", "INP(&HE1)", "FRE(0)", "POINT(1,1)", "LOC(1)", "SEARCH(A%,7)"}
    assert not answered & {
        "RND",
        "FNR(1)",
        "INKEY$",
        "USR(0)",
        "VARPTR(T$)",
        "MOUSE(0)",
        "ABS(1/0)",
    }


def test_values_are_shown_as_print_shows_them(debug):
    session = debug(SETUP)
    session.do("run_to", 20)
    debugger = session.debugger
    assert session.values("D#", "-A%(2)/2", "S$+M$(1,2)", 'VAL("1D3")', "UNSET") == [
        *(".3333333333333333", "-3.5", '"TEXTZ"', "1000", "0")
    ]
    assert {("S$", '"TEXT"'), ("A%(3)", "0, 0, 7, 0")} <= set(debugger.variables())
    assert debugger.elements("M$", 4) == [("M$(1,1)", '""'), ("M$(1,2)", '"Z"')]
    session.machine.pc.memory.ram[0x12000] = 9
    assert session.values("PEEK(&H2000)") == ["9"]
    debugger.assign("unset", "2")
    assert session.values("UNSET") == ["2"]


@pytest.mark.parametrize(
    ("variable", "value"),
    [("A%(2)", "40000"), ("A%(4)", "1"), ("B(1)", "1"), ("S$", "1"), ("D#", "S$"), ("1", "1")],
)
def test_a_value_that_does_not_fit_changes_nothing(debug, variable, value):
    session = debug(SETUP)
    session.do("run_to", 20)
    before = session.machine.states.take()
    with pytest.raises(BasicError):
        session.debugger.assign(variable, value)
    assert session.machine.states.take() == before
