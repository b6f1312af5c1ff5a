import subprocess
import sys

import pytest

from n88py.storage import programs
from n88py.storage.errors import StorageError
from n88py.storage.listing import Report, TextForm, TokenForm

SOURCE = '10 PRINT "能力 ﾈｺ";7\\2\n20 END\n'
LINES = {10: b'PRINT "\x94\x5c\x97\xcd \xc8\xba";7\\2', 20: b"END"}


@pytest.fixture
def load(tmp_path):
    def load(content):
        path = tmp_path / "A.BAS"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return programs.load(path)

    return load


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("end", ["", "\x1a", '\x1a0\n10 PRINT "old'])
@pytest.mark.parametrize(
    "encoding", ["cp932", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
)
def test_encodings_and_line_ends(load, encoding, newline, end):
    listing = load((SOURCE.replace("\n", newline) + end).encode(encoding))
    assert (listing.lines, listing.graphic, listing.notes) == (LINES, False, [])


@pytest.mark.parametrize(
    "text",
    [
        SOURCE.rstrip(),
        SOURCE + "\x1c\r\n",
        SOURCE + "\0\0\0",
        "\n\n" + SOURCE.replace("\n20 ", "\n \n\t 20\t"),
        "20 END\n" + SOURCE.splitlines()[0],
        "#!/usr/bin/env n88py\n" + SOURCE,
        "list\n" + SOURCE + "Ok\nrun\n",
        "```basic\n" + SOURCE + "```\n",
        SOURCE.replace("\\", "¥"),
        SOURCE.replace("\\", "￥"),
        SOURCE.replace(" ", "\xa0"),
        SOURCE.replace("20 ", "　20　"),
        SOURCE.replace("20 ", "020\u200b"),
    ],
)
def test_harmless_oddities_need_no_remark(load, text):
    listing = load(text)
    assert (listing.lines, listing.notes) == (LINES, [])


def test_stale_bytes_need_not_be_text(load):
    assert load(SOURCE.encode() + b"\x1a\xff\x00\x83").lines == LINES


def test_ctrl_z_in_a_string_is_not_the_end(load):
    assert load(b'10 A$="\x1a"\n20 END\n\x1a').lines == {10: b'A$="\x1a"', 20: b"END"}


def test_jis_between_ki_and_ko_may_hold_the_byte_of_a_quote(load):
    assert load(b'10 PRINT "\x1bK4A$"\x1bH"\r\n').lines == {10: 'PRINT "漢あ"'.encode("cp932")}


def test_katakana_that_is_also_utf8_stays_katakana(load):
    assert load('10 PRINT "ﾈｺ"'.encode("cp932")).lines == {10: b'PRINT "\xc8\xba"'}


def test_a_separate_voicing_mark_joins_its_kana(load):
    assert load('10 ?"か\u3099"').lines == {10: '?"が"'.encode("cp932")}


def test_a_full_width_yen_in_a_string_is_text(load):
    assert load('10 ?"￥";9￥2').lines == {10: b'?"\x81\x8f";9\\2'}


@pytest.mark.parametrize(
    ("content", "line", "graphic"),
    [
        (b'10 ?"\xe9"', b'?"\xe9"', True),
        ('10 ?"♥●"', b'?"\xe9\xec"', True),
        ('10 ?"●"', b'?"\x81\x9c"', False),
        ('10 ?"●" \' {GRPH}', b'?"\xec" \' {GRPH}', True),
        (b'10 ?"\x95\x95"', b'?"\x95\x95"', False),
        (b'10 ?"\x95\x95":REM {GRPH}', b'?"\x95\x95":REM {GRPH}', True),
        (b'10 ?"\xe9" \'{SJIS}', b'?"\xe9" \'{SJIS}', False),
    ],
)
def test_graphic_mode(load, content, line, graphic):
    listing = load(content)
    assert (listing.lines[10], listing.graphic) == (line, graphic)


def test_only_a_comment_holds_a_tag(load):
    assert load("10 ' toy {8801}").model == "pc88"
    assert load('10 PRINT "\'{8801}"').model is None


def test_a_foreign_character_in_a_comment_is_noted(load):
    listing = load("10 END\n20 ' café")
    assert listing.lines[20] == b"' caf?"
    assert "A.BAS:2: the PC-98 has no character é" in listing.notes[0]


@pytest.mark.parametrize("line", ['PRINT "café"', "DATA 😀", 'PRINT "\'한"'])
def test_a_foreign_character_elsewhere_is_refused(load, line):
    with pytest.raises(StorageError, match=r"A\.BAS:2: the PC-98 has no character"):
        load(f"10 END\n20 {line}")


def test_lines_without_numbers_get_them(load):
    listing = load("*TOP\n\n  print 1\nGOTO *TOP\n")
    assert listing.lines == {10: b"*TOP", 20: b"  print 1", 30: b"GOTO *TOP"}
    assert listing.origins == {10: 1, 20: 3, 30: 4}


def test_only_the_first_line_need_have_a_number(load):
    listing = load("100 ' demo\nA=1\nPRINT A\n")
    assert (listing.lines, listing.notes) == ({100: b"' demo", 101: b"A=1", 102: b"PRINT A"}, [])


def test_the_number_is_digits_only(load):
    assert load("10e=1\n20data 4").lines == {10: b"e=1", 20: b"data 4"}


@pytest.mark.parametrize(
    ("start", "rest", "whole"),
    [
        ('PRINT "GOOD', 'DAY"', 'PRINT "GOOD DAY"'),
        ("IF A THEN", "PRINT 1", "IF A THEN PRINT 1"),
        ("IF A THEN", "500", "IF A THEN 500"),
        ("IF A=1", "THEN END", "IF A=1 THEN END"),
        ("DATA 1,2,", "30,40", "DATA 1,2,30,40"),
        ("A=1:" * 18 + "B=COU", "NT+1", "A=1:" * 18 + "B=COUNT+1"),
    ],
)
def test_a_wrapped_line_is_joined_and_named(load, start, rest, whole):
    listing = load(f"10 {start}\n{rest}\n20 END\n")
    assert listing.lines == {10: whole.encode(), 20: b"END"}
    assert listing.notes[0].endswith("A.BAS:2: no line number; taken as the rest of line 10")


def test_whatever_is_left_out_or_guessed_is_named(load):
    listing = load("My game\n10 A=1\nB=2\n20 A=2\n20 A=3\nOk\nHave fun\n")
    assert listing.lines == {10: b"A=1", 11: b"B=2", 20: b"A=3"}
    assert [note.split("A.BAS:")[1][0] for note in listing.notes] == ["1", "3", "5", "7"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"10 END\n20 '" + b"x" * 1000, ":2: a line is longer than the limit of 1,000"),
        (b"65530 END", ":1: line number 65530 is above 65529"),
        (b"1 A=1\nB=1\n2 END", ":2: no line number, and none is free"),
        (b"Dear Sir,\n\nmany thanks.\nYours,\nsomeone\n", "not a BASIC listing"),
        ("10 END".encode("utf-16")[:-1], "Unicode text that is damaged or cut short"),
        (b"PK\x03\x04\x14\0\0\0\x08\0A.BAS", "ZIP archive"),
        (b"\xff\x7a\x12\x0a\x00\x91\x00\x00\x00", "GW-BASIC"),
        (b"\x01\x02\x03\x04" * 400, "not a BASIC program"),
    ],
)
def test_refusals_name_the_cause(load, content, cause):
    with pytest.raises(StorageError, match=cause):
        load(content)


def test_the_limits_themselves_are_allowed(load):
    assert load(b"65529 '" + b"x" * 999).lines == {65529: b"'" + b"x" * 999}


def test_a_file_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "BIG").open("wb") as file:
        file.truncate((8 << 20) + 1)
    with pytest.raises(StorageError, match="limit of 8 MB"):
        programs.load(tmp_path / "BIG")


def test_a_message_carries_no_control_codes(tmp_path):
    with pytest.raises(StorageError) as caught:
        programs.load(tmp_path / "a\x1b[2J")
    assert "a?[2J" in str(caught.value)


def test_plain_ascii_needs_no_detection(tmp_path):
    (tmp_path / "A").write_text("10 END\n")
    script = (
        "import sys, pathlib; from n88py.storage import programs;"
        "programs.load(pathlib.Path(sys.argv[1])); sys.exit('charset_normalizer' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script, tmp_path / "A"]).returncode == 0


@pytest.mark.parametrize(
    ("text", "model"),
    [
        ('10 screen 4:width 80,20:print "こんにちは"', "pc88"),
        ("10 A=INP(0):B=INP(&H01)", "pc88"),
        ("10 WIDTH 40:POKE &HF3C8,65", "pc88"),
        ('10 NEW CMD:CMD PLAY "C"', "pc88"),
        ("10 SCREEN 4", None),
        ("10 A=INP(9):B=INP(9)", None),
        ('10 WIDTH 80:PRINT "SCREEN 4":DATA NEW CMD:REM INP(9)', None),
        ("10 WIDTH 80:IF M THEN K=INP(9) ELSE K=INP(&HE9)", None),
        ('10 WIDTH 80:CMD PLAY "C":PRINT "こんにちは"', None),
        ("10 SCREEN 4:WIDTH 80 '{9801}", "pc98"),
    ],
)
def test_two_signs_of_the_pc88_and_none_against_select_it(load, text, model):
    assert load(text).model == model


def test_nec_box_parts_are_not_taken_for_graphic_characters(load):
    assert not load(b'10 PRINT "\x86\xae\x86\xa2\x86\xb2"').graphic
    assert load(b'10 PRINT "\x86\x86\x86\x86"').graphic


def test_the_lowest_block_is_no_lead_byte_and_may_stand_beside_kanji(load):
    listing = load('10 PRINT "▁あ▁"')
    assert (listing.lines, listing.graphic) == ({10: b'PRINT "\x80\x82\xa0\x80"'}, False)
    assert load('10 PRINT "▁●"').lines == {10: b'PRINT "\x80\xec"'}


@pytest.mark.parametrize("form", [TextForm("jis"), TokenForm("pc98-disk")])
def test_disk_basic_shows_kanji_beside_graphic_characters(load, run, tmp_path, form):
    line = b'"\x87\x87\x1bK4A$"\x1bH\xe9"'
    saved = programs.serialise(load(b"10 PRINT " + line), form, Report("B"))
    assert line in saved
    (tmp_path / "B.BAS").write_bytes(saved)
    assert run('RUN "B"').text() == "██漢あ♥"
