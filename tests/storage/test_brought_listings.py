"""A listing that was wrapped, decorated and encoded gives the same program, or a message."""

import html
import random
import re
import textwrap
from pathlib import Path

import pytest

from n88py.storage.formats import programs
from n88py.storage.formats.tokens.dialects import RESERVED
from n88py.syntax.lexer import plain_spelling

ROOT = Path(__file__).parents[2]
OWN = """\
10 ' 得点の表 ------------------------------------------------------------------------
20 DATA 3E,00,C9,00111100,01000010,10000001,10100101,10000001,10011001,01000010,00111100,7F,1A
30 IF SCORE>=1000 AND LIVES<>0 AND BONUS<20000 THEN 500 ELSE IF SCORE<10 GOTO 40 ELSE 1000
40 PRINT "YOU HAVE SCORED MORE THAN ABOUT 45 POINTS IN THE LAST 100 ROUNDS OF THE GAME";A;"OK"
500 ON K GOSUB 1000,1000,1000,1000,1000,1000,1000,1000,1000,1000,1000,1000,1000,1000,1000:RUN
1000 LOCATE 10,12:PRINT "ゲームオーバー、もう一度ですか？　ﾊｲ ﾅﾗ Y";:A=12345678+87654321:RETURN
"""
SOURCES = [OWN, *(path.read_text("utf-8") for path in sorted(ROOT.glob("programs/*.BAS")))]
WIDE = str.maketrans("()=+,;:0123456789", "（）＝＋，；：０１２３４５６７８９")


def cut_at(width, row):
    """As the screen does: a kanji that does not fit goes to the next row."""
    rows = [""]
    for character in row:
        if len((rows[-1] + character).encode("cp932", "replace")) > width:
            rows.append("")
        rows[-1] += character
    return rows


def wrapped(rows, chance):
    width = chance.choice([40, 80])
    way = chance.choice(["cut", "cut", "trimmed", "at spaces"])
    if way == "at spaces":
        return [part for row in rows for part in textwrap.wrap(row, width)]
    parts = [part for row in rows for part in cut_at(width, row)]
    return [part.rstrip() for part in parts] if way == "trimmed" else parts


def curled(rows, chance):
    return [re.sub(r'"([^"]*)"', r"“\1”", row).replace("'", "’") for row in rows]


def escaped(rows, chance):
    quotes = chance.random() < 0.5
    return [html.escape(row, quotes) for row in rows]


def widened(rows, chance):
    plain = (not re.search("['\"]|DATA|REM", row) and chance.random() < 0.3 for row in rows)
    return [row.translate(WIDE) if wide else row for row, wide in zip(rows, plain, strict=True)]


def surrounded(rows, chance):
    title = chance.choice(["# My game 🎮", "Game, by José", "1985 N88-BASIC", "サンプル", "LIST"])
    output = chance.choice([["RUN", " 10", " 20", "Ok"], ["Ok"], ["Result:", " 1  2  3"]])
    return [title, "", *rows, *output]


def encoded(rows, chance):
    text = chance.choice(["\n", "\r\n", "\r"]).join([*rows, ""])
    try:
        return text.encode(chance.choice(["utf-8", "utf-8-sig", "utf-16", "cp932", "euc-jp"]))
    except UnicodeEncodeError:
        return text.encode()


def meaning(listing):
    """A comment means nothing, so a twin may stay in it."""
    lines = {n: plain_spelling(text, RESERVED) for n, text in listing.lines.items()}
    return {n: re.sub(rb"""^((?:[^"']|"[^"]*")*)'.*""", rb"\1'", text) for n, text in lines.items()}


def named_rows(listing):
    lists = re.findall(r"rows? ([\d, ]+):", " ".join(listing.notes))
    return {int(row) for rows in lists for row in rows.split(",")}


def excerpt(chance):
    rows = [row for row in chance.choice([OWN, chance.choice(SOURCES)]).splitlines() if row]
    start = chance.randrange(max(1, len(rows) - 30))
    return rows[start : start + 30]


@pytest.mark.parametrize("seed", range(300))
def test_the_same_program_or_a_message_that_names_the_row(seed):
    chance = random.Random(seed)
    rows = excerpt(chance)
    clean = meaning(programs.parse("\n".join(rows).encode(), "A"))
    for change in (chance.choice([curled, escaped, widened]), wrapped, surrounded):
        rows = change(rows, chance) if chance.random() < 0.7 else rows
    listing = programs.parse(encoded(rows, chance), "A")
    brought, named = meaning(listing), named_rows(listing)
    starts = sorted([*listing.origins.values(), len(rows) + 1])
    for number in (number for number in brought if brought[number] != clean.get(number)):
        start = listing.origins[number]
        own_rows = range(start, starts[starts.index(start) + 1] + 1)
        assert named & set(own_rows) or "--encoding" in listing.notes[0]
    assert clean.keys() <= brought.keys() or named


@pytest.mark.parametrize("width", [40, 80])
@pytest.mark.parametrize("source", range(len(SOURCES)))
def test_a_listing_cut_at_a_column_comes_back_byte_for_byte(source, width):
    rows = [part for row in SOURCES[source].splitlines() for part in cut_at(width, row)]
    listing = programs.parse("\n".join(rows).encode(), "A")
    assert listing.lines == programs.parse(SOURCES[source].encode(), "A").lines


@pytest.mark.parametrize(
    ("brought", "clean"),
    [
        ('10 PRINT "薔薇"\n', '10 PRINT "薔薇"\n'.encode("cp932")),
        (
            "10 IF A THEN\nPRINT 1\n20 IF B THEN\nPRINT 2\n",
            b"10 IF A THEN PRINT 1\n20 IF B THEN PRINT 2",
        ),
        ("  10 PRINT 1\n 100 COLOR7:PRINT 2\n", b"10 PRINT 1\n100 COLOR7:PRINT 2"),
        ("5CLS3\n10PRINT1\n50LOCATEX,Y\n", b"5 CLS3\n10 PRINT1\n50 LOCATEX,Y"),
        ("COLOR1\nLOCATE1,1\nPRINT 3\n", b"10 COLOR1\n20 LOCATE1,1\n30 PRINT 3"),
        ('10 PRINT "♠"\n20 PRINT “A”;"B"\n', '10 PRINT "♠"\n20 PRINT "A";"B"\n'.encode()),
        ("8 Queens\n\n10 PRINT 1\n20 END\n", b"10 PRINT 1\n20 END"),
        ("10 PRINT 1\n20 END\n\n100 yen\n200 yen\n", b"10 PRINT 1\n20 END"),
        (
            bytes.fromhex(
                "00800a0091201200 0080140091201300 00801e0089200e0a0000 008028008100 0000"
            ),
            b"10 PRINT 1\n20 PRINT 2\n30 GOTO 10\n40 END",
        ),
    ],
)
def test_it_gives_the_clean_program(brought, clean):
    data = brought.encode() if isinstance(brought, str) else brought
    assert programs.parse(data, "A").lines == programs.parse(clean, "B").lines


@pytest.mark.parametrize(
    "data",
    [
        b'10 PRINT "Your score is now more than a\n100 points"\n200 END\n',
        '10 PRINT "A”:PRINT “B"\n'.encode(),
        '10 PRINT “a";"b”;"c"\n'.encode(),
        '10 PRINT "澤田"\n'.encode("euc-jp"),
        '10 PRINT "廣瀬"\n'.encode("euc-jp"),
    ],
)
def test_what_is_in_doubt_gets_a_note(data):
    assert programs.parse(data, "A").notes
