"""Text data files from elsewhere are converted. What a program wrote never is."""

import io

import pytest

from n88py import BasicError
from n88py.frontends.headless import StreamHost
from n88py.storage.backup.journal import Journal
from n88py.storage.files.drives.disk import Disk
from n88py.storage.media.disks import formats

READ = 'OPEN "T" FOR INPUT AS 1:INPUT #1,A,A$,B,B$:CLOSE'
APPEND = 'OPEN "T" FOR APPEND AS 1:PRINT #1,"300,鈴木":CLOSE'
ROWS = "100,田中\r\n200,やま：した\r\n"
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "euc-jp", "cp932"]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_spreadsheet_s_file_is_read_and_keeps_its_encoding(run, tmp_path, encoding):
    (tmp_path / "T").write_bytes(ROWS.encode(encoding))
    machine = run(f"{READ}:{APPEND}")
    assert [machine.evaluate(name) for name in ("A", "A$", "B$")] == [100, "田中", "やま：した"]
    assert (tmp_path / "T").read_bytes() == f"{ROWS}300,鈴木\r\n".encode(encoding)


@pytest.mark.parametrize("text", ["100,田中", "100,田中\r\n", "100,田\n"])
def test_even_one_short_row(run, tmp_path, text):
    (tmp_path / "T").write_bytes(text.encode())
    assert run('OPEN "T" FOR INPUT AS 1:INPUT #1,A,A$').evaluate("A$") == text[4:].strip()


@pytest.mark.parametrize(
    "data",
    [
        *(text.encode("cp932") + b"\r\n" for text in ("ﾐｽ", "ｽｽﾞｷ", "ﾂｰ", "ﾃｽ,ﾈｺ", "漢字")),
        b"\xbd\xe8\r\n",
        "ｱ､ｲ､ｳ､\r\n".encode("cp932"),
        b"\xeb\xeb\xeb\xeb\r\n",
        b"\xff\xfed\0002\0F\0",
        b"A\0B\0\n\0C\0",
        b"\xff\xfe\x01\x02",
        bytes(40),
        bytes(code for code in range(1, 256) if code != 26),
    ],
)
def test_what_a_program_can_write_reads_back_unchanged(run, tmp_path, data):
    (tmp_path / "T").write_bytes(data)
    run(f'OPEN "T" FOR INPUT AS 1:OPEN "U" FOR OUTPUT AS 2:PRINT #2,INPUT$({len(data)},1);:CLOSE')
    assert (tmp_path / "U").read_bytes() == data


def test_a_random_file_is_never_converted(run, tmp_path):
    (tmp_path / "T").write_bytes("田中さん\n".encode().ljust(256))
    assert run('OPEN "T" AS 1:FIELD 1,3 AS A$:GET 1').evaluate("ASC(A$)") == 0xE7


def test_the_option_settles_a_doubt_but_spares_the_program_s_own_file(run, tmp_path, capsys):
    (tmp_path / "T").write_bytes("得点\r\n".encode("euc-jp"))
    read = 'OPEN "T" FOR INPUT AS 1:INPUT #1,A$:CLOSE'
    assert run(f"{read}:{read}").evaluate("A$") == "ﾆﾀﾅﾀ"
    assert capsys.readouterr().err.count("could be EUC-JP (得点)") == 1
    assert run(read, encoding="euc-jp").evaluate("A$") == "得点"
    write = 'OPEN "T" FOR OUTPUT AS 1:PRINT #1,"ｽｽﾞｷ":CLOSE'
    assert run(f"{write}:{read}", encoding="euc-jp").evaluate("A$") == "ｽｽﾞｷ"


def test_bytes_that_the_file_s_encoding_lacks_are_refused(run, tmp_path):
    (tmp_path / "T").write_bytes(ROWS.encode())
    with pytest.raises(BasicError) as caught:
        run('OPEN "T" FOR APPEND AS 1:PRINT #1,CHR$(&HEB)+CHR$(&H40)')
    assert "UTF-8" in caught.value.detail
    assert (tmp_path / "T").read_bytes() == ROWS.encode()


@pytest.mark.parametrize(
    ("stored", "added"),
    [
        (b'1,\x1bK4A;z\x1bH,2,"\x1bK$"\x1bH"\r\n', b"300,\x1bKNkLZ\x1bH\r\n"),
        ("1,漢字,2,あ\r\n".encode(), "300,鈴木\r\n".encode()),
    ],
    ids=["jis", "utf-8"],
)
def test_on_a_disk_image(run, tmp_path, stored, added):
    path = tmp_path / "D.D88"
    path.write_bytes(formats.blank("2d"))
    Disk(path, Journal()).write(b"T", stored)
    machine = run(f"{READ}:{APPEND}", drives={1: path})
    assert machine.evaluate('A$="漢字" AND B$="あ"') == -1
    assert Disk(path, Journal()).read(b"T").startswith(stored + added + b"\x1a")


@pytest.mark.parametrize("name", ["佐藤", "吉田", "森", "男", "名前", "得点", "薔薇", "澤田"])
def test_one_word_of_utf_8_is_enough(run, tmp_path, name):
    (tmp_path / "T").write_bytes(f"100,{name}\r\n".encode())
    assert run(f'OPEN "T" FOR INPUT AS 1:INPUT #1,A,A$:CLOSE:{APPEND}').evaluate("A$") == name
    assert (tmp_path / "T").read_text("utf-8") == f"100,{name}\n300,鈴木\n"


def test_accents_are_no_katakana(run, tmp_path):
    (tmp_path / "T").write_bytes("José,100\r\n".encode())
    assert run('OPEN "T" FOR INPUT AS 1:INPUT #1,A$').evaluate("LEN(A$)") == 4


def test_a_byte_with_no_character_is_not_appended_as_a_space(run, tmp_path):
    (tmp_path / "T").write_bytes(ROWS.encode())
    with pytest.raises(BasicError):
        run('OPEN "T" FOR APPEND AS 1:PRINT #1,CHR$(255)')


def test_the_option_keeps_ki_and_ko_on_a_disk_image(run, tmp_path):
    path = tmp_path / "D.D88"
    path.write_bytes(formats.blank("2d"))
    Disk(path, Journal()).write(b"T", b"\x1bK4A;z\x1bH\r\n")
    machine = run('OPEN "T" FOR INPUT AS 1:INPUT #1,A$', drives={1: path}, encoding="shift-jis")
    assert machine.evaluate("LEN(A$)") == 8


@pytest.mark.parametrize("line", ["ab", "上田"])
@pytest.mark.parametrize("codec", ["utf-16-le", "utf-16-be"])
def test_a_long_pipe_in_utf_16(run, line, codec):
    host = StreamHost(io.BytesIO(("\ufeff" + f"{line}\r\n" * 9000).encode(codec)), io.StringIO())
    machine = run(f'FOR I=1 TO 9000:INPUT A$:N=N-(A$="{line}"):NEXT', host=host)
    assert machine.evaluate("N") == 9000


@pytest.mark.parametrize("change", ['KILL "PRINTER.TXT"', 'NAME "PRINTER.TXT" AS "OLD"'])
def test_the_printer_starts_a_new_file_when_its_own_is_gone(run, tmp_path, change):
    run(f'LPRINT "a":{change}:LPRINT "b"')
    assert (tmp_path / "PRINTER.TXT").read_text("utf-8") == "b\n"


def test_euc_jp_with_no_kana_and_the_machine_s_line_ends(run, tmp_path):
    rows = "".join(f"{name},1\r\n" for name in ("北海道", "青森県", "岩手県", "宮城県", "秋田県"))
    (tmp_path / "T").write_bytes(rows.encode("euc-jp"))
    assert run('OPEN "T" FOR INPUT AS 1:INPUT #1,A$')["A$"] == "北海道"


def test_shift_jis_from_elsewhere_that_is_also_utf_8_gets_a_note(run, tmp_path, capsys):
    (tmp_path / "T").write_bytes("莉子\r\n".encode("cp932"))
    read = 'OPEN "T" FOR INPUT AS 1:INPUT #1,A$'
    run(read)
    assert "could be Shift-JIS (莉子)" in capsys.readouterr().err
    assert run(read, encoding="shift-jis")["A$"] == "莉子"
