import pytest

from n88py.interpreter.checking import check
from n88py.interpreter.checking.strictness import edition_of
from n88py.storage.formats import programs
from n88py.storage.formats.tokens.dialects import DIALECTS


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
        '20 OPEN "A" FOR APPEND AS 1:DIM A%(9):PUT(1,1),A%,XOR:CHAIN "B",,ALL\n'
        '30 LINE(0,0)-(9,9),7,BF:FOR WAITS=1 TO 9:NEXT:INPUT DUMMY$:LOAD "B",R\n40 DATA 1'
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
        ("END IF", "END", "no line before it that ends at THEN"),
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
        ("SCORE=1:SCROE=SCORE+1", "SCROE is set but never read; did you mean SCORE?"),
        ("FOR I=1 TO N:PRINT N:NEXT", "N never gets a value"),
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
    assert findings("10 FORI=1TO2:NEXT\n20 MON") == [
        (10, 4, "note: keywords are run together here: FORI is read as FOR I"),
        (20, 4, "note: Feature not available: the machine-code monitor is not emulated"),
    ]


@pytest.mark.parametrize(
    ("text", "lacking"),
    [
        ("A=1+INP(&H32)", "port 32h"),
        ("FOR V=1 TO 2:OUT &H32,V:OUT &H6A,V:NEXT", "port 32h"),
        ("OUT &H6A,7:WAIT &HA0,32", "command 07h of port 6Ah"),
        ('OPEN "com1:N81" AS 1', "the serial port"),
    ],
)
def test_what_a_program_needs(text, lacking):
    ((*_, message),) = findings(f"10 {text}")
    assert message == f"note: Feature not available: {lacking} is not emulated"


def differences(text, edition=None):
    listing = programs.parse(text.replace("\n", "\r\n").encode("cp932") + b"\r\n", "T.BAS")
    real = DIALECTS[edition] if edition else edition_of(listing)
    return [finding for finding in check(listing, real) if finding.message.startswith("Real")]


@pytest.mark.parametrize(
    ("edition", "text", "at", "cause"),
    [
        # The limits are those of NEC's reference manual, and the words those of its token tables.
        ("pc98", "REM " + "x" * 249, "REM", "a line holds 255 bytes, and this has 256"),
        ("pc98-disk", 'PRINT "' + "漢a" * 40 + '"', "PRINT", "and this has 291"),
        (
            "pc98",
            "A=1:FORI=1 TO 2:NEXT",
            "FORI",
            "FORI is one name; a keyword needs a space around it",
        ),
        ("pc98", "PRINT “A”", "“", "this mark must be plain ASCII"),
        ("pc98", "HI_SCORE=1", "HI", "a name cannot have a _"),
        ("pc98", "A" * 41 + "%=1", "A", "a name has 40 characters at most"),
        ("pc98", "GO SUB 10", "GO", "GOSUB is one word"),
        ("pc98", "MOUSE=1", "MOUSE", "MOUSE is a reserved word"),
        ("pc98-disk", 'CHDIR "A"', "CHDIR", "there is no CHDIR"),
        ("pc88", 'PRINT KMID$("A",1)', "KMID$", "there is no KMID$"),
        ("pc98", 'CMD SING "C"', "CMD", "CMD SING is the PC-8801's"),
        ("pc88", "CIRCLE(9,9),9,7,,,,F", "CIRCLE", "F is the PC-98's"),
        ("pc88", 'CMD PLAY "C"', "CMD", "this needs a NEW CMD before it"),
        ("pc98", 'PLAY "C"', "PLAY", "PLAY needs a PLAY ALLOC before it"),
        ("pc98", 'PRINT USING "#";1;TAB(5);2', "TAB", "TAB cannot follow USING in one statement"),
        ("pc98", "DEFDBL A-Z:FOR X=1 TO 2:NEXT", "FOR", "FOR cannot count with a double"),
        ("pc98", "FOR I=1 TO 2:IF I THEN NEXT ELSE NEXT I", "NEXT I", "a FOR has only one NEXT"),
        ("pc98", "HELP PRINT", "HELP", "HELP takes no keyword"),
        ("pc98", "PRINT CHR$(&H889F)", "CHR$", "CHR$ takes 0 to 255"),
        ("pc98", "CLS:PSET(1,1):PSET(2,2)", "PSET", "add SCREEN 3"),
        ("pc98", "SCREEN 3:COLOR ,,,,1:PSET(1,1),9", "PSET", "colours 8 to 15 need COLOR ,,,,2"),
        ("pc98", "COLOR 7", "COLOR", "add CONSOLE ,,,1"),
        ("pc98", 'KILL "B:SUB\\HIGHSCORE.DAT"', '"', "MS-DOS cuts this name to SUB\\HIGHSCOR.DAT"),
        ("pc98-disk", 'CHAIN MERGE "2:LONGEST.BAS"', '"', "up to 3 in its extension"),
        ("pc88", 'LOAD "B:A"', '"', "drives have numbers, not letters"),
    ],
)
def test_a_difference_from_the_real_machine(edition, text, at, cause):
    (finding,) = [found for found in differences(f"10 {text}", edition) if not found.is_note]
    assert finding.column == len("10 ") + text.index(at) + 1
    assert finding.message.endswith(cause)


def test_differences_of_the_whole_listing():
    assert [found.message for found in differences("PRINT\nEND") + differences("0 END")] == [
        "Real PC-98: every line needs its number",
        "Real PC-98: line numbers start at 1",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "10 DEFDBL A-Z:DEFINT I:FOR I=1 TO 2:FOR J%=1 TO 2:NEXT J%,I:MON=1:GO TO 20\n"
        "20 SCREEN 3:CONSOLE ,,,1:COLOR 7,,,,2:LINE(0,0)-(9,9),15,BF:PRINT TAB(3);USING A$;1\n"
        '30 OPEN "..\\表示.DAT" AS 1:OPEN "LPT1:" AS 2:MKDIR "A":PLAY ALLOC 99:PLAY "C"\n'
        "40 REM " + "x" * 248,
        '0 NEW CMD:CMD PLAY "C":DRAW=1:PSET(1,1):PRINT SPC(1);INPUT$(1) \'{8801}',
    ],
)
def test_what_the_real_machine_takes(text):
    assert not differences(text)
