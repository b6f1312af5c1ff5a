"""Each test types a sound listing with one slip, and expects one note at the slip's place."""

import random

import pytest

from n88py.interpreter.checking import check, check_gradually
from n88py.storage.formats import programs
from n88py.syntax import lexer


def numbered(*lines):
    return "".join(f"{10 * number} {line}\n" for number, line in enumerate(lines, 1))


def findings(text):
    return check(programs.parse(text.encode(), "T.BAS"))


def notes(text):
    """Returns each note after the line as it stands from the note's column on."""
    lines = {int(line.split()[0]): line for line in text.splitlines()}
    found = [finding for finding in findings(text) if finding.is_note]
    return [(note.line, lines[note.line][note.column - 1 :], note.message) for note in found]


SPRITE = numbered(
    'DIM A%(23):FOR I=0 TO 23:READ A$:A%(I)=VAL("&H"+A$):NEXT',
    "DATA 00,3C,7E,FF,DB,18",
    "DATA 24,5A,A5,81,42,3C",
    "DATA 0F,F0,1E,E1,2D,D2",
    "DATA 99,66,C3,E7,BD,01",
)
RECORDS = numbered(
    "READ N:FOR I=1 TO N:GOSUB 30:NEXT",
    "END",
    "READ N$,X,Y:POKE Y,X:PRINT N$:RETURN",
    "DATA 4",
    "DATA BAT,10,5",
    "DATA OWL,31,12,RAT,7,20",
    "DATA TOAD,55,3",
)
POINTS = numbered(
    'K$=INKEY$:IF K$="" THEN 10',
    "FOR I=1 TO 5000:NEXT",
    "READ X:IF X<0 THEN END",
    "READ Y:PSET(X,Y):GOTO 30",
    "DATA 12,40,33,71",
    "DATA 52,64,19,87,45,90",
    "DATA 27,58,9,6,-1",
)
TABLES = numbered(
    "RESTORE 40:FOR I=1 TO 7:READ A:POKE I,A:NEXT",
    "RESTORE 60:FOR I=1 TO 4:READ B:PRINT B:NEXT",
    "END",
    "DATA 200,17,93,141,58,176,4",
    "'",
    "DATA 6,2,9,5",
)
MAP = numbered(
    "FOR Y=1 TO 5:READ M$:PRINT M$:NEXT",
    *(
        f'DATA "{row}"'
        for row in ["##########", "#  #   # #", "# ## #   #", "#    # # #", "#" * 10]
    ),
)
TUNE = numbered(
    'PLAY "O4 C4E4G4E4","O3 C2G2"',
    'PLAY "D4F4A4F4","D2A2"',
    'PLAY "E8F8G4C2","C2E2"',
    'PLAY "G4F4E4D4","G2B2"',
    'PLAY "C1","C1"',
)
BARS = numbered(
    "DIM M$(2):FOR I=0 TO 2:READ M$(I):NEXT",
    'INPUT K:IF K=1 THEN FOR I=0 TO 2:PLAY "T140"+M$(I):NEXT',
    "DATA L8CDEF,O5GAB,O4CEG",
)
SHAPE = numbered(
    'INPUT X,S:B$="U10R20D10L20"',
    'DRAW "BM=X;,50 C6 X=B$;"',
    'DRAW "S"+STR$(S)+"R15D15L15"',
    'CMD TURTLE "PU RP4[FD40 RT90]"',
)
GAME = numbered(
    "DIM A(5):K0=3",
    "FOR I=1 TO 5:A(I)=2:NEXT I",
    "WHILE N<K0",
    "GOSUB 110",
    "FOR J=1 TO 2",
    "PRINT 10;A(J)",
    "NEXT",
    "WEND",
    "K0=0:FOR I=1 TO 2:PRINT I:NEXT I",
    "END",
    "N=N+1",
    "RETURN",
)
SERIES = numbered(
    "FOR I=1 TO 16:READ A:PRINT A:NEXT:FOR I=1 TO 4:READ W$:PRINT W$:NEXT",
    "DATA 110,120,130,140,150,160,170,180,262,277,294,311,330,349,370,392",
    'DATA "NORTH","SOUTH","EAST","WEST"',
)
WORDS = numbered(
    "FOR I=0 TO RND*15:READ W$:NEXT:PRINT W$",
    "DATA TAKE,DROP,LOOK,READ,PUSH,PULL,CLIMB,JUMP,SWIM",
    "DATA OPEN,SHUT,LIGHT,THROW,DRINK,WAIT,SCORE",
)
TRIO = numbered(*(f'PLAY "C1","E1","{note}2{note}2"' for note in "CDEFG"))
SHORT = numbered("READ A,B", "PRINT A;B", "DATA 4,7", "PRINT", "END")
WON = numbered(
    "READ T$",
    'K$=INKEY$:IF K$="4" THEN X=X-1',
    "IF RND<.1 THEN S=S+10",
    "IF S<500 THEN 20",
    "PLAY T$",
    "DATA O4CEG",
)

SLIPS = [
    (WON, "CEG", "CEH", 60, "H", "PLAY in 50 would refuse this"),
    (SPRITE, "5A,A5,", "5A,", 30, "DATA", "has 5 items, but the rows near it have 6; in line 50"),
    (SPRITE, "5A,", "5A,5A,", 30, "5A,A5", "5A comes twice; in line 50, READ A$ in 10 stops"),
    (SPRITE, "5A,", "5A,,", 30, ",A5", "this item is empty"),
    (SPRITE, "5A,A5", "5AA5", 30, "5AA5", "has 4 characters, but the items near it have 2"),
    (SPRITE, "5A,A5", "5A.A5", 30, "5A.A5", "finds no item left"),
    (SPRITE, "E1", "E11", 40, "E11", "has 3 characters, but the items near it have 2"),
    (SPRITE, "F0", "FO", 40, "O,", "is the letter O a 0?"),
    (SPRITE, "C3", "X3", 50, "X3", "hex digit"),
    (SPRITE, "40 DATA 0F,F0,1E,E1,2D,D2\n", "", 50, "DATA", "line 40 may have been skipped"),
    (
        RECORDS,
        "31,12",
        "3l,12",
        60,
        "3l",
        "READ X in 30 needs a number, and meets 3l; is the letter l",
    ),
    (RECORDS, "10,5", "10", 60, "OWL", "READ Y in 30 needs a number, and meets OWL"),
    (RECORDS, "55,3", "55", 70, "DATA", "an item seems to be missing from this row"),
    (RECORDS, "55,3", "555,3", 70, "555", "line 30 would fail with this item"),
    (POINTS, "64,19", "64", 60, "DATA", "an item seems to be missing from this row"),
    (POINTS, "87", "B7", 60, "B7", "is the letter B an 8?"),
    (TABLES, "93,", "", 40, "DATA", "READ A in 10 runs on into the next table, in line 60"),
    (TABLES, "141", "411", 40, "411", "line 10 would fail with this item: Illegal function call"),
    (TABLES, "9,5", "9,7,5", 60, "DATA", "an item too many in this row"),
    (TABLES, "40 DATA 200,17,93,141,58,176,4\n", "", 50, "'", "line 40 may have been skipped"),
    (POINTS, "12,40", "12,04", 50, "04", "the only number here with a 0 in front"),
    (WORDS, "OPEN,", "OPEN,OPEN,", 30, "OPEN,SHUT", "OPEN comes twice"),
    (TRIO, '"G2G2"', '"G2GG2"', 50, "G2GG2", "this part lasts 2.5 seconds and another 2"),
    (SHORT, "30 DATA 4,7\n", "", 40, "PRINT", "skipped, as the numbers here go up by 10; READ A"),
    (
        MAP,
        "# ## #   #",
        "# ## #  #",
        40,
        '"# ##',
        "has 9 characters, but the items near it have 10",
    ),
    (SERIES, "140", "146", 20, "146", "which suggest 140"),
    (SERIES, "311", "31", 20, "31,", "out of order, between 294 and 330"),
    (SERIES, "294", "2944", 20, "2944", "2944 is"),
    (SERIES, "NORTH", "N0RTH", 30, "0RTH", "is the digit 0 the letter O?"),
    (TUNE, "O3", "03", 10, "03", "'0' is not a music command; is the digit 0 the letter O?"),
    (TUNE, "F4A4", "F4H4", 20, "H4", "PLAY would refuse this string: 'H' is not a music command"),
    (TUNE, "F4A4", "F4A44", 20, "44", "no other note has a length of 44"),
    (TUNE, "F4A4F4", "F4A4", 20, "D2A2", "this part lasts 2 seconds and another 1.5"),
    (BARS, "O5GAB", "O9GAB", 30, "O9", "PLAY in 20 would refuse this: in music, O takes 1 to 8"),
    (BARS, "O4CEG", "C04EG", 30, "04", "04 is read as a length; is the digit 0 the letter O?"),
    (SHAPE, "R20", "R2O", 10, "O", "DRAW in 20 would refuse this"),
    (SHAPE, ";,50", ";.50", 20, "BM", "expected a comma"),
    (SHAPE, "D15", "K15", 30, "K15", "expected a command"),
    (SHAPE, "RT90", "RY90", 40, "RY", "CMD TURTLE would refuse"),
    (GAME, "A(I)", "A(1)", 20, "1)", "never uses its counter I; is the digit 1 the letter I?"),
    (GAME, "PRINT 10", "PRINT 1O", 60, "O;", "1O is read as a number and a variable"),
    (GAME, "N<K0", "N<K0+KO", 30, "KO", "KO never gets a value; is the letter O a 0?"),
    (GAME, "A(I)=2", "A(I)=I2", 20, "I2", "I2 never gets a value; is the letter I a 1?"),
    (GAME, "60 PRINT", "600 PRINT", 600, "PRINT", "should its number be 60?"),
    (GAME, "WHILE N<K0", "PRINT K0", 80, "WEND", "no WHILE is open"),
    (GAME, "FOR J=1 TO 2", "J=1", 70, "NEXT", "no FOR is open"),
    (GAME, "2:NEXT I", "2", 20, "FOR", "never comes to a NEXT of its own"),
    (GAME, "GOSUB", "GOTO", 120, "RETURN", "no GOSUB leads to this RETURN"),
    (GAME, "100 END", "100 PRINT", 110, "N=", "runs on into this subroutine, which line 40 calls"),
    (GAME, "70 NEXT\n", "", 80, "WEND", "line 70 may have been skipped"),
]


@pytest.mark.parametrize("listing", dict.fromkeys(slip[0] for slip in SLIPS))
def test_the_listings_are_sound_without_their_slips(listing):
    assert findings(listing) == []


@pytest.mark.parametrize(
    ("listing", "right", "wrong", "line", "start", "says"), SLIPS, ids=lambda v: str(v)[:12]
)
def test_a_note_leads_to_the_slip(listing, right, wrong, line, start, says):
    assert listing.count(right) == 1
    found = notes(listing.replace(right, wrong))
    here = [message for at, rest, message in found if at == line and rest.startswith(start)]
    assert any(says in message for message in here), found
    assert len(found) == 1 or "skipped" in says or "its number" in says, found


def test_two_slips_that_leave_the_count_right_are_both_found():
    rows = [f"DATA {n}1,{n}7,{n}3,{n}9" for n in range(1, 15)]
    rows[3], rows[10] = "DATA 41,47,43", "DATA 11,17,13,19,15"
    text = numbered("FOR I=1 TO 56:READ A:PRINT A:NEXT", *rows)
    assert [line for line, *_ in notes(text)] == [50, 120]


def test_a_gap_is_noted_if_the_program_jumps_to_it():
    text = numbered("A=1", "PRINT A", "A=A+1", "PRINT", "IF A<3 THEN 30").replace("30 A=A+1\n", "")
    ((line, _, message),) = notes(text)
    assert (line, message.endswith("line 50 names it")) == (40, True)


@pytest.mark.parametrize(
    "lines",
    [
        # The READs prove that the short row is meant.
        ["FOR I=1 TO 19:READ A:PRINT A:NEXT", "DATA 1,5,2,8", "DATA 1,5,2,8", "DATA 3,9,4",
         "DATA 7,2,6,1", "DATA 7,2,6,1"],
        # What comes again and again is a habit, and no slip.
        ["DATA &H31,&H0C,&H73,&H24,&H85,&H16,&H97,&H48,&H0"] * 8,
        [f"DATA {n}.5" + ",1,7,3" * 9 for n in range(4)],
        # This error has nothing to do with the item.
        ["K=99999:READ A:POKE K AND 255,A", "DATA 1"],
        # How many items are read is up to the user, or to chance.
        ["INPUT N:FOR I=1 TO N:READ A:NEXT:READ B$:PRINT A;B$", "DATA 1,2,3,X"],
        ["FOR I=0 TO RND*3:READ A$:NEXT:PRINT A$", "DATA A,B,C,D"],
        ["INPUT K$", "READ A$,B:IF A$<>K$ THEN 20", "PRINT B", "DATA A,1,B,2"],
        ["ON ERROR GOTO 30", "READ A:PRINT A:GOTO 20", "END", "DATA 1,2"],
        ["READ A,B:IF A THEN PRINT B:GOTO 10", "DATA 1,2,3,4,0,0"],
        # Loops and subroutines are often written loosely.
        ["FOR I=1 TO 3:IF I=2 THEN NEXT:END", "PRINT:NEXT"],
        ["INPUT K:ON K GOTO 30,40", "PRINT:RETURN", "GOSUB 20", "END"],
        ["FOR I=1 TO 3:GOSUB 30:STOP:NEXT", "STOP", "STOP:RETURN"],
        ["GOSUB 30:GOSUB 40", "END", "PRINT", "RETURN"],
        ["FOR I=1 TO 4:READ M$:PLAY M$:NEXT", "DATA O5CDE,O4GAB,CEG,DFA"],
        # A command may go on in the next term.
        ['INPUT P$,N$:DRAW "BM"+P$+"R5":PLAY "O"+N$+"CD"+N$+"8"'],
        ["FOR I=1 TO 14:READ A:PRINT A:NEXT",
         "DATA 71.1,71.5,72.4,73.6,74.1,75.2,76,76.9,77.3,78.1,78.6,79.5,79.9,80.4"],
        ['READ A$:PRINT A$', 'DATA "HELLO, WORLD'],
        ['Y$="A":YP$="B":PRINT Y$'],
        # Each of these statements takes long, and comes again and again.
        ["READ A:PRINT A", "DIM B#(9,999,99):ERASE B#:GOTO 20", "DATA 1"],
        # These loops never end.
        ["READ A:PRINT A", "GOTO 20", "DATA 1"],
        ["RESTORE:READ A:B=B+A:GOSUB 10", "DATA 1"],
    ],
)  # fmt: skip
def test_what_may_be_meant_gets_no_note(lines):
    assert notes(numbered(*lines)) == []


def test_a_gap_alone_gets_no_note():
    assert notes(numbered(*["PRINT"] * 20).replace("100 PRINT\n", "")) == []


def test_a_fault_in_many_strings_is_noted_once():
    ((_, _, message),) = notes(numbered(*(f'PLAY "ML {note}"' for note in "CDEFG")))
    assert message.endswith("4 more strings have the same fault")


def test_the_dry_run_touches_no_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "OLD").write_text("1\n")
    text = numbered(
        "READ F$,G$:OPEN F$ FOR OUTPUT AS #1:PRINT #1,F$:CLOSE:BSAVE F$,0,9:MKDIR F$",
        "NAME G$ AS F$:KILL G$:SAVE F$:COPY:LPRINT F$:A$=INPUT$(1):RUN G$",
        "DATA NEW,OLD",
    )
    assert findings(text) == []
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("OLD", "1\n")]


def test_the_work_has_an_end_that_grows_with_the_listing():
    def pauses(size):
        lines = [f"IF RND<.5 THEN A{n}=A{n}+1:RESTORE:READ B:GOSUB 10" for n in range(size)]
        listing = programs.parse(numbered(*lines, "GOTO 10", "DATA 1").encode(), "T.BAS")
        return sum(1 for _ in check_gradually(listing))

    assert pauses(80) < 3 * pauses(40)


def test_loops_with_two_ends_are_not_searched_from_the_start_each_time(monkeypatch):
    looks, may_have = [], lexer.may_have
    monkeypatch.setattr(lexer, "may_have", lambda *asked: looks.append(1) or may_have(*asked))

    def work(size):
        looks.clear()
        findings(numbered(*["FOR I=1 TO 2:IF I=1 THEN NEXT", "NEXT"] * size))
        return len(looks)

    assert work(120) < 2.5 * work(60)


def test_any_damage_to_a_listing_gives_findings_and_no_exception():
    chance = random.Random(1)
    for listing in [*dict.fromkeys(slip[0] for slip in SLIPS)] * 8:
        lines = dict(enumerate(listing.splitlines()))
        for at in chance.choices(list(lines), k=2):
            number, text = lines[at].split(" ", 1)
            cut = chance.randrange(len(text))
            lines[at] = f"{number} {text[:cut]}{chance.choice(',.:0O$(&')}{text[cut + 1 :]}"
        assert all(finding.column > 0 for finding in findings("\n".join(lines.values())))
