from n88py.checking import check
from n88py.storage import programs


def findings(text):
    found = check(programs.parse(text.encode(), "T.BAS"))
    return [(f.line, f.column, ("note: " if f.is_note else "") + f.message) for f in found]


def test_all_faults_are_reported_at_once_with_column_and_cause():
    assert findings(
        '10 PRNT "A":GOSUB *DRWA\n20 A=(1+2:ON A GOTO 10,99\n30 *DRAW:IF A THN 10\n'
        '40 A$=1:X=LEFT$("A"):FOR I=1 TO 2\n50 *DRAW:X=FNQ(1)'
    ) == [
        (10, 4, "Syntax error: PRNT is not a statement; did you mean PRINT?"),
        (10, 19, "Undefined label: there is no label *DRWA; did you mean *DRAW?"),
        (20, 10, "Syntax error: a ) is missing"),
        (20, 24, "Undefined line number: there is no line 99"),
        (30, 15, "Syntax error: IF has no THEN; did you mean THEN?"),
        (40, 4, "Type mismatch: a number stands where a string is needed"),
        (40, 9, "Syntax error: too few arguments for LEFT$(text$,count)"),
        (40, 22, "FOR without NEXT: no NEXT closes FOR I"),
        (50, 4, "Duplicate label: *DRAW is on line 30 too"),
        (50, 10, "Undefined user function: no DEF FNQ has run"),
    ]


def test_a_sound_program_has_none():
    assert not findings(
        '10 DEFSTR S:S="A":DEF FNA(X)=X:ON ERROR GOTO 0\n20 PRINT FNA(1):IF ERL=77 THEN RESUME 0'
    )


def test_notes_are_no_faults():
    assert findings("10 FORI=1TO2:NEXT\n20 CALL A") == [
        (10, 4, "note: keywords are run together here, and were read apart"),
        (20, 4, "note: Feature not available: machine code is not emulated"),
    ]
