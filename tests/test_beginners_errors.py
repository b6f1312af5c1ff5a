"""Each error that a beginner meets comes with a hint at its cause."""

import pytest

from n88py import BasicError
from n88py.interpreter.checking import check


def failure(machine, typed):
    """Types each line, and gives the error of the last."""
    *earlier, last = typed.split(" / ")
    for line in earlier:
        try:
            machine.execute(line)
        except BasicError:
            assert line == "RUN"
    with pytest.raises(BasicError) as caught:
        machine.execute(last)
    return caught.value


def test_a_word_for_a_number_names_the_item_the_read_and_the_variable(boot, back_end):
    program = "10 FOR I=1 TO 2:READ N$,HP,MP:NEXT / 550 DATA BAT,5 2 / 560 DATA SLIME,3,1"
    error = failure(back_end(boot()), f"{program} / RUN")
    assert str(error) == "Syntax error in 560"
    assert error.detail == (
        "READ MP in 10 needs a number, and meets SLIME; an earlier row of DATA may be short"
    )


def test_statements_of_one_shape_each_name_their_own_variable(boot, back_end):
    error = failure(back_end(boot()), "10 READ A / 20 READ B / 30 DATA 1,X / RUN")
    assert error.detail.startswith("READ B in 20 ")


@pytest.mark.parametrize(
    ("typed", "message", "hint"),
    [
        ('10 DATA "5" / READ A(1)', "Syntax error", 'READ A() needs a number, and meets "5"'),
        ("10 DATA 竜 / READ A#", "Syntax error", "meets 竜;"),
        ('10 DATA "A" "B" / READ A$', "Syntax error", "no comma after its quotes"),
        ("10 READ A / RUN", "Out of DATA", "READ A in 10 needs an item, and there is no DATA"),
        ("5 DATA 1 / 8 DATA 2 / 9 READ A,B,C / RUN", "Out of DATA", "C in 9 finds no item"),
        ("5 DATA 1 / 8 DATA 2 / READ A,B,C", "Out of DATA", "the last DATA is in 8"),
        ("10 STOP / CONT", "Can't continue", "no program has been stopped"),
        ("10 A=1 / RUN / CONT", "Can't continue", "has run to its end"),
        ("10 GOTO 5 / RUN / CONT", "Can't continue", "stopped at an error"),
        ("10 STOP / RUN / 20 END / CONT", "Can't continue", "line 20 was changed"),
        ("10 STOP / RUN / CLEAR / CONT", "Can't continue", "CLEAR or a change"),
        ("10 STOP / RUN / RENUM 100 / CONT", "Can't continue", "a change to the program"),
        ("NEXT", "NEXT without FOR", "no FOR is open"),
        ("FOR I=1 TO 2:FOR J=1 TO 2:NEXT I:NEXT J", "NEXT without FOR", "no FOR J is open"),
        ("10 GOSUB 20 / 20 RETURN / RUN", "RETURN without GOSUB", "is an END missing"),
        ("WHILE 1", "WHILE without WEND", "no WEND closes"),
        ("WEND", "WEND without WHILE", "no WHILE is open"),
        ("RESUME", "RESUME without error", "is an END missing"),
        ("10 ON ERROR GOTO 20:ERROR 5 / 20 A=1 / RUN", "No RESUME", "without a RESUME"),
        ("A=5 MOD .4", "Division by Zero", "rounded to a whole number"),
        ("10 ON ERROR GOTO 20:A=1/0 / 20 ON ERROR GOTO 0 / RUN", "Division by Zero", "divisor"),
        ("10 ON ERROR GOTO 20:A=EXP(99) / 20 ON ERROR GOTO 0 / RUN", "Overflow", "1.7E+38"),
        ("ERROR 200", "Unprintable error", "ERROR 200"),
        (f'A$="{"X" * 256}"', "String too long", "256 bytes"),
        ("A$=AKCNV$(SPACE$(200))", "String too long", "400 bytes"),
        ('A=KINSTR(1,"A")', "Type mismatch", "two strings"),
    ],
    ids=lambda value: value[:30],
)
def test_the_hint_names_the_cause(boot, typed, message, hint):
    error = failure(boot(), typed)
    assert error.message == message
    assert hint in error.detail


MISTYPED = [
    ("2O0 NEXT X", "is the letter O a 0?"),
    ("2I0 A=1", "is the letter I a 1?"),
    ("2l5 REM", "is the letter L a 1?"),
    ("2oo 'note", "is the letter O a 0?"),
    ("l000 PRINT 2", "is the letter L a 1?"),
    ("I020 END", "is the letter I a 1?"),
]


@pytest.mark.parametrize(
    ("line", "question"),
    [*MISTYPED, ("2O0", "O a 0?"), ("2O0PRINT 1", "O a 0?"), ("２Ｏ０　NEXT", "O a 0?")],
)
def test_a_letter_in_a_typed_line_number_replaces_no_line(boot, line, question):
    machine = boot("2 PRINT 7")
    assert question in failure(machine, line).detail
    assert machine.parts.program.lines == {2: b"PRINT 7"}


@pytest.mark.parametrize("line", ["2I=5", "2O0(1)=5", "2L$=A$", "2IF A THEN 2", "2 O0 NEXT"])
def test_any_other_line_is_stored(boot, line):
    machine = boot()
    machine.execute(line)
    assert list(machine.parts.program.lines) == [2]


@pytest.mark.parametrize(("line", "question"), MISTYPED)
def test_check_asks_about_a_letter_in_a_line_number(boot, line, question):
    machine = boot(f"100 X=1\n110 END\n{line}\n2000 PRINT X\n2010 END\n")
    findings = check(machine.parts.workspace.listing)
    assert [finding for finding in findings if question in finding.message]
