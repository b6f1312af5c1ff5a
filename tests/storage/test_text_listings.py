import re
import subprocess
import sys

import pytest
from click.testing import CliRunner

from n88py import keywords
from n88py.cli import n88py
from n88py.runtime.errors import BasicError
from n88py.storage import encodings
from n88py.storage.files import loading
from n88py.storage.formats import programs
from n88py.storage.formats.listing import Report, TextForm, TokenForm

SOURCE = '10 PRINT "能力 ﾈｺ";7\\2\n20 END\n'
LINES = {10: b'PRINT "\x94\x5c\x97\xcd \xc8\xba";7\\2', 20: b"END"}


@pytest.fixture
def load(tmp_path):
    def load(content):
        path = tmp_path / "A.BAS"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return loading.load(path)

    return load


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("end", ["", "\x1a", '\x1a0\nNT "old'])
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


def test_a_full_width_yen_in_a_string_is_text(run):
    assert run('10 ?"￥";9￥2').text() == "￥ 4"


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
    assert listing.lines[20] == b"' cafe"
    assert "A.BAS:2: row 2: took é (U+00E9) as e" in listing.notes[-1]


def test_foreign_characters_become_lookalikes_and_one_note_lists_them(load):
    listing = load('10 PRINT "⚫‒–•·▶²≈≤\ufffd"\n20 DATA 😀,한')
    assert listing.lines == {10: 'PRINT "●--･･>2≒≦?"'.encode("cp932"), 20: b"DATA ?,?"}
    (note,) = listing.notes
    assert "rows 1, 2" in note
    assert all(character in note for character in "⚫‒–•·▶²≈≤\ufffd😀한")


@pytest.mark.parametrize("character", "⚫‒–•·▶²≈≤\ufffd")
def test_so_does_one_alone(load, character):
    assert any(f"U+{ord(character):04X}" in note for note in load(f'10 ?"{character}"\n').notes)


@pytest.mark.parametrize(
    "title", ["# My game 🎮", "Game, by José", "1985 Space game", "3D maze", "1. Type this", "迷路"]
)
@pytest.mark.parametrize("program", ['10 PRINT "♠♥"\n20 END\n', 'PRINT "♠♥"\nEND\n'])
def test_a_title_is_left_out(load, title, program):
    listing = load(f"{title}\n\n{program}")
    assert listing.lines == {10: b'PRINT "\xe8\xe9"', 20: b"END"}
    assert "row 1: left out" in listing.notes[-1]


@pytest.mark.parametrize(
    "output",
    ["RUN\n 10\n 20\nOk", "run\n10 A=5\n30 PRINT\nOk", "実行結果\n 10\n 20 \n 30  40", "RUN\n 55"],
)
def test_output_below_the_program_is_left_out(load, output):
    listing = load(f"10 PRINT 10\n20 PRINT 20\n{output}\n")
    assert listing.lines == {10: b"PRINT 10", 20: b"PRINT 20"}
    assert "left out" in listing.notes[0]


def test_a_line_typed_after_the_run_counts(load):
    assert load("10 PRINT 1\nRUN\n 1\nOk\n10 PRINT 2\n").lines == {10: b"PRINT 2"}


@pytest.mark.parametrize(
    ("text", "row"), [("10 END\n\x1a20 STOP\n", 2), ("10 END\x1a\n\n20 A=1", 3)]
)
@pytest.mark.parametrize("encoding", ["cp932", "utf-16"])
def test_a_line_after_the_end_mark_is_noted(load, text, row, encoding):
    listing = load(text.encode(encoding))
    assert listing.lines == {10: b"END"}
    assert f"row {row}: after the Ctrl-Z" in listing.notes[0]


@pytest.mark.parametrize("text", ["こんにちは", "漢字", "得点は〜", "上：下"])
@pytest.mark.parametrize("encoding", ["euc-jp", "utf-16"])
def test_other_encodings(load, text, encoding):
    listing = load(f'10 PRINT "{text}でした。もう一度"\n'.encode(encoding))
    assert listing.lines == {10: f'PRINT "{text}でした。もう一度"'.encode("cp932")}


def test_euc_jp_with_half_width_katakana(load):
    listing = load('10 PRINT "ｻｲｺﾛ ｦ ﾌﾘﾏｽ"\r\n20 INPUT "ｺﾀｴ ﾊ";A$\r\n'.encode("euc-jp"))
    assert (listing.lines[10], listing.notes) == ('PRINT "ｻｲｺﾛ ｦ ﾌﾘﾏｽ"'.encode("cp932"), [])


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("word", "shown"),
    [
        ("한국", "??"),
        ("안녕하세요", "?????"),
        ("这是测试", "?是??"),
        ("你好", "?好"),
        ("café", "cafe"),
    ],
)
def test_utf_8_in_another_language_is_still_utf_8(load, word, shown, newline):
    listing = load(f'10 PRINT "{word}"{newline}')
    assert listing.lines == {10: f'PRINT "{shown}"'.encode("cp932")}
    (note,) = listing.notes
    assert "the PC-98 has no such character" in note


@pytest.mark.parametrize("newline", ["", "\n", "\r\n"])
@pytest.mark.parametrize("text", ["ｽｽﾞｷ", "ﾐｽ", "ﾈｺ", "････", "ﾊｲ､ｿｳﾃﾞｽ", "ｹﾞｰﾑ ｽﾀｰﾄ"])
def test_a_tiny_program_in_katakana_stays_so(load, text, newline):
    line = f'PRINT "{text}"'.encode("cp932")
    assert load(b"10 " + line + newline.encode()).lines == {10: line}


@pytest.mark.parametrize("text", ["ｽﾀｰﾄ､ﾃｷ､ﾔﾏﾀﾞ", "ﾋﾀﾞﾘ･ｵﾜﾘ", "ﾉｺﾘ､ﾈｺ", "ﾊｲ ﾂｰ"])
@pytest.mark.parametrize("may_be_binary", [False, True])
def test_katakana_as_the_machine_writes_it_is_never_converted(text, may_be_binary):
    assert encodings.decode(f"{text}\r\n".encode("cp932"), None, may_be_binary).text.strip() == text


def test_the_command_line_s_option_settles_a_doubt(tmp_path):
    (tmp_path / "A").write_bytes('10 PRINT "得点"\n'.encode("euc-jp"))
    result = CliRunner().invoke(n88py, ["run", str(tmp_path / "A"), "--encoding", "euc-jp"])
    assert result.output == "得点\n"


@pytest.mark.parametrize("option", ["", ",A"])
@pytest.mark.parametrize("text", ["ﾐｽ", "ﾂｰ", "ﾃｽ", "ﾃｷ", "莉子", "°", "α", "н", "得点"])
def test_what_is_saved_reads_back_however_short(boot, text, option):
    machine = boot()
    machine.execute(f'10 A$="{text}"\nSAVE "P"{option}\nNEW\nRUN "P"')
    assert machine["A$"] == text


@pytest.mark.parametrize(
    ("data", "taken", "other", "otherwise"),
    [
        ("ﾐｽ".encode("cp932"), "ﾐｽ", "utf-8", "н"),
        ("ﾆﾀﾅﾀ".encode("cp932"), "ﾆﾀﾅﾀ", "euc-jp", "得点"),
        ("°".encode(), "°", "shift-jis", "ﾂｰ"),
    ],
)
def test_two_readings_are_named_and_the_option_settles_it(tmp_path, data, taken, other, otherwise):
    path = tmp_path / "A"
    path.write_bytes(b'10 ?"%s"\n' % data)
    listing = loading.load(path)
    assert listing.lines[10].decode("cp932") == f'?"{taken}"'
    assert all(part in listing.notes[0] for part in (taken, otherwise, f"--encoding {other}"))
    listing = loading.load(path, other)
    assert (listing.lines[10].decode("cp932"), listing.notes) == (f'?"{otherwise}"', [])


@pytest.mark.parametrize("line", ["DATA “A,B”", 'PRINT "A”;B', 'PRINT "A &amp; B"', "DATA &quot;A"])
def test_marks_that_may_have_been_ascii_are_noted(load, line):
    assert "row 2: curly quotes or HTML entities" in load(f"10 END\n20 {line}").notes[0]


@pytest.mark.parametrize(("own", "merged"), [("漢字", "♠♥"), ("♠♥", "漢字")])
def test_merging_the_other_kind_of_character_is_noted(boot, tmp_path, capsys, own, merged):
    (tmp_path / "M.BAS").write_text(f'20 PRINT "{merged}"', "utf-8")
    boot(f'10 PRINT "{own}"').execute('MERGE "M"')
    assert "here, in line 20" in capsys.readouterr().err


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
        ("DATA C9,", "3E", "DATA C9,3E"),
        ("DATA C9,", "00111100", "DATA C9,00111100"),
        ("DATA C9,", "15A", "DATA C9,15A"),
        ("A=1:" * 7 + "GOTO 1234", "5", "A=1:" * 7 + "GOTO 12345"),
        ("A=1:" * 7 + "IF AAAA=1", "0 GOTO 10", "A=1:" * 7 + "IF AAAA=10 GOTO 10"),
        ("REM " + "-" * 33, "-----", "REM " + "-" * 38),
        ("A=1:" * 18 + "B=COU", "NT+1", "A=1:" * 18 + "B=COUNT+1"),
    ],
)
def test_a_wrapped_line_is_joined_and_named(load, start, rest, whole):
    listing = load(f"10 {start}\n{rest}\n20 END\n")
    assert listing.lines == {10: whole.encode(), 20: b"END"}
    assert listing.notes[0].endswith("A.BAS:2: row 2: taken as the rest of the line above")


def test_whatever_is_left_out_or_guessed_is_named(load):
    listing = load("My game\n10 A=1\nB=2\n20 A=2\n20 A=3\nOk\nHave fun\n")
    assert listing.lines == {10: b"A=1", 11: b"B=2", 20: b"A=3"}
    (note,) = listing.notes
    assert re.findall(r"rows? ([\d, ]+):", note) == ["1, 7", "3", "5"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"10 END\n20 '" + b"x" * 1000, ":2: a line is longer than the limit of 1,000"),
        (b"65530 END", ":1: line number 65530 is above 65529"),
        (b"1 A=1\nB=1\n2 END", ":2: no line number, and none is free"),
        (b"Dear Sir,\n\nmany thanks.\nYours,\nsomeone\n", "not a BASIC listing"),
        ("10 END".encode("utf-16")[:-1], "damaged text"),
        (b"PK\x03\x04\x14\0\0\0\x08\0A.BAS", "ZIP archive"),
        (b"\xff\x7a\x12\x0a\x00\x91\x00\x00\x00", "GW-BASIC"),
        (b"\x01\x02\x03\x04" * 400, "not a BASIC program"),
    ],
)
def test_refusals_name_the_cause(load, content, cause):
    with pytest.raises(BasicError, match=cause):
        load(content)


def test_the_limits_themselves_are_allowed(load):
    assert load(b"65529 '" + b"x" * 999).lines == {65529: b"'" + b"x" * 999}


def test_a_file_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "BIG").open("wb") as file:
        file.truncate((8 << 20) + 1)
    with pytest.raises(BasicError, match="limit of 8 MB"):
        loading.load(tmp_path / "BIG")


def test_a_message_carries_no_control_codes(tmp_path):
    with pytest.raises(BasicError) as caught:
        loading.load(tmp_path / "a\x1b[2J")
    assert "a?[2J" in caught.value.detail


def test_plain_ascii_needs_no_detection(tmp_path):
    (tmp_path / "A").write_text("10 END\n")
    script = (
        "import sys, pathlib; from n88py.storage.files import loading;"
        "loading.load(pathlib.Path(sys.argv[1])); sys.exit('charset_normalizer' in sys.modules)"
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
    saved = programs.serialise(load(b"10 PRINT " + line), form, Report("B"), keywords.parser())
    assert line in saved
    (tmp_path / "B.BAS").write_bytes(saved)
    assert run('RUN "B"').text() == "██漢あ♥"
