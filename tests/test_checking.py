import pytest

from n88py.interpreter.checking import check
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
        (40, 7, "Type mismatch: a number stands where a string is needed"),
        (40, 11, "Syntax error: too few arguments for LEFT$(text$,count)"),
        (40, 22, "FOR without NEXT: no NEXT closes FOR I"),
        (50, 4, "Duplicate label: *DRAW is on line 30 too"),
        (50, 12, "Undefined user function: no DEF FNQ has run"),
    ]


def test_a_sound_program_has_none():
    assert not findings(
        '10 DEFSTR S:S="A":DEF FNA(X)=X:ON ERROR GOTO 0\n20 PRINT FNA(1):IF ERL=77 THEN RESUME 0'
    )
    assert not findings(
        '10 INPUT COST:READ COSTS(1):OPTION BASE 1:PRINT COST;COSTS(1);"BYE\n'
        '20 OPEN "A" FOR APPEND AS 1:PUT(1,1),A%,XOR:CHAIN "B",,ALL'
    )


@pytest.mark.parametrize(
    ("text", "at", "cause"),
    [
        ('PRINTT "HELLO":T=1', "PRINTT", "did you mean PRINT?"),
        ("CLSS", "CLSS", "did you mean CLS?"),
        ("ENDD", "ENDD", "did you mean END?"),
        ("DATAA 1,2", "DATAA", "did you mean DATA?"),
        ("FOR J=1 TO 9 STPE 2", "STPE", "did you mean STEP?"),
        ("IF A=1 AN B=2 THEN 10", "AN", "did you mean AND?"),
        ("GOSUB 1OO", "OO", "is the letter O a 0?"),
        ("GOSUB PAINTER", "PAINTER", "a label starts with *, as in *PAINTER"),
        ("A=1;B=2", ";", "did you mean a colon?"),
        ("LOCATE 1,2 PRINT", "PRINT", "is a colon missing before it?"),
        ("X=2SIN(1)", "SIN", "is an operator or a comma missing?"),
        ("X=2(1+1)", "(", "is an operator or a comma missing?"),
        ('A$=LEFT$("A"+B$.1)', ".1", "is the . a comma?"),
        ("X=1)", ")", "this ) closes no ("),
        ('IF A$="Y THEN 10', '"', "this string has no closing quote"),
        ("LINE(0,0)-(9,9),7,BG", "BG", "BG is not an option of LINE"),
        ('OPEN "A" FOR OUTPT AS #1', "OUTPT", "did you mean OUTPUT?"),
        ("DEF FNA(X)=SIN(X,X+1)", "X+1", "too many arguments for SIN(radians)"),
        ("A=1:*LATE", "*", "a label must be first on its line"),
        ('FNAME$="A"', "FN", "cannot start with FN"),
        ("END IF", "IF", "as an IF ends with its line"),
        ("IF A THEN 10 ELSE 77", "77", "there is no line 77"),
        ("FORI=1TO9:IFI=1THENPRINT(2:NEXTI", ":NEXTI", "a ) is missing"),
    ],
)
def test_a_slip_is_one_fault_that_names_its_cause(text, at, cause):
    faults = [found for found in findings(f"10 {text}") if not found[2].startswith("note")]
    ((_, column, message),) = faults
    assert column == len("10 ") + text.index(at) + 1
    assert message.endswith(cause)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("SCORE=1:PRINT SCROE", "SCROE never gets a value; did you mean SCORE?"),
        ("X=RDN(1)", "RDN never gets a value; did you mean RND?"),
        ("FOR I=1 TO 2:NEXT:NEXT J", "no FOR counts with J"),
        ('PRINT "A;B:END', "this string has no closing quote, so it takes the rest of the line"),
        ("K=1 000", "the spaces in this number are dropped: it is read as 1000"),
        ("T=1:PRINTT", "keywords are run together here: PRINTT is read as PRINT T"),
    ],
)
def test_a_slip_that_runs_is_a_note(text, note):
    assert [message for *_, message in findings(f"10 {text}")] == [f"note: {note}"]


def test_notes_are_no_faults():
    assert findings("10 FORI=1TO2:NEXT\n20 CALL A") == [
        (10, 4, "note: keywords are run together here: FORI is read as FOR I"),
        (20, 4, "note: Feature not available: machine code is not emulated"),
    ]
