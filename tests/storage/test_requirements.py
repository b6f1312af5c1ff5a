"""A program that needs the Z80 or N-BASIC says so, and no other program does.

N-BASIC's tokens are those of a published dump of its version 1.1 table. The programs are our own.
"""

import pytest
from click.testing import CliRunner

from n88py.cli import n88py
from n88py.commands import choosing
from n88py.frontends.shelf import Shelf, requirement
from n88py.storage.formats import programs
from n88py.storage.media.foreign import N_BASIC, Z80

CALLS_Z80 = b"10 CLEAR ,&HCFFF:POKE &HD000,&HC9\n20 A=&HD000:CALL A\n"
DRAWS_DOTS = b"10 WIDTH 80,25:CONSOLE 0,25,0,1\n20 FOR X=0 TO 159:PSET(X,50,4):NEXT\n"
TAPE = b"\xd3" * 10 + b"GAME\0\0"


def tokenised(*bodies, address=0x8021, links=None):
    data = b""
    for number, body in enumerate(map(bytes.fromhex, bodies), 1):
        link = links or address + len(data) + len(body) + 5
        data += link.to_bytes(2, "little") + (10 * number).to_bytes(2, "little") + body + b"\0"
    return data + bytes(9)


LOOP = "82 49 F1 12 D7 1A"  # FOR I=1 TO 9
POINT = "8B EF 28 12 2C 12 29 D8 81"  # IF POINT(1,1) THEN END
SAMPLES = {
    "Z.BAS": (CALLS_Z80, Z80),
    "KEY.BAS": (b"5 A$=INPUT$(1)\n" + CALLS_Z80, Z80),
    "CODE.CMT": (bytes.fromhex("3A D0 00 30  3A 01 C9 36  3A 00 00"), Z80),
    "N.BAS": (DRAWS_DOTS, N_BASIC),
    "TOKENS.BAS": (tokenised(LOOP, "83"), N_BASIC),
    "MOVED.CMT": (TAPE + tokenised(LOOP, "83", address=0x8B21), N_BASIC),
    "UNLINKED.CMT": (TAPE + tokenised(LOOP, POINT, "83", links=0x8000), N_BASIC),
}


def needs(text):
    needed = requirement(programs.parse(text.encode(), "A"))
    return needed and needed.what


def call(*arguments):
    return CliRunner().invoke(n88py, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(params=SAMPLES)
def sample(request, tmp_path):
    data, what = SAMPLES[request.param]
    (tmp_path / request.param).write_bytes(data)
    return tmp_path / request.param, what


@pytest.mark.parametrize("command", ["run", "check"])
def test_run_and_check_say_so_in_one_line(sample, command):
    path, what = sample
    lines = call(command, path).output.splitlines()
    assert sum(f"this program needs {what}" in line for line in lines) == 1
    assert command == "run" or len(lines) == 2


def test_the_survey_s_verdict_is_needs(sample):
    path, what = sample
    first = call("survey", path.parent).output.splitlines()[0]
    assert first.startswith("needs") and what in first


def test_the_picker_in_a_terminal_says_so(sample, capsys, monkeypatch):
    path, what = sample
    monkeypatch.setattr("click.prompt", lambda *arguments, **options: "")
    choosing.choose(Shelf(path.parent, None))
    assert f"(needs {what})" in capsys.readouterr().out


def test_z80_code_is_not_run_as_8086_code(tmp_path):
    (tmp_path / "Z.BAS").write_bytes(CALLS_Z80)
    result = call("run", tmp_path / "Z.BAS")
    assert result.exit_code == 1
    assert "Feature not available in 20" in result.output


def test_the_user_may_insist_on_the_pc98(boot, capsys):
    boot(CALLS_Z80, model="pc98")
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    "text",
    [
        '10 CLEAR300,&H8FFF\n20 DEFUSR0=&H9000\n30 A$=USR0("")',
        "10 CLEAR ,45055 ' ゲームのはじまり\n20 A=&HB000:CALL A",
        '10 CLEAR ,&HBFFF:BLOAD "CODE",R',
        "10 CLEAR ,&HDFFF\n20 *GO CALL A",
        "10 K=INP(9):A=&HE000:CALL A",
        "10 ' {8801}\n20 X=USR(0)",
    ],
)
def test_listings_for_the_z80(text):
    assert needs(text) == Z80


@pytest.mark.parametrize(
    "statement",
    [
        "IFA=1THENPSET(X(1,2),Y,C)",
        "LINE(0,0)-(159,99),PSET,4,BF",
        'LINE(0,0)-(79,24)," ",BF',
        "GET@A(0,0)-(1,0),A%",
        "PUT@(0,0)-(7,3),A%,PSET",
        "WIDTH 36,20",
        "POKE &HF300+X,65",
        'CSAVE "GAME"',
        "COLOR 7,0,1:PRINT CHR$(12):PSET(80,50)",
    ],
)
def test_listings_in_n_basic(statement):
    assert needs(f"10 CONSOLE 0,25,0,1\n20 {statement}\n30 REM CLS") == N_BASIC


@pytest.mark.parametrize(
    "text",
    [
        "10 CLEAR ,&H9FFF:DEF SEG=&HA000:A=0:CALL A",
        "10 CLEAR ,&HB000:DEFSEG=&HB000:A=0:CALL A",
        '10 CLEAR ,&H9F00:BLOAD "CODE":CALL A',
        "10 CLEAR ,&H9FFF:WIDTH 80:RECALL=1",
        "10 A=&HD000:CALL A",
        '10 \' {8801}\n20 CLEAR ,&HDFFF:PRINT "CALL A":REM USR(0)',
        "10 PSET(1,2,3)",
        "10 WIDTH 80,25:CLS 3:PSET(1,2,3)",
        '10 WIDTH 80:PRINT "PSET(1,2,3)":DATA GET@A(0,0)\n20 REM WIDTH 36',
        '10 WIDTH 80:PSET(A(1,2),3),4:PUT@(0,0),A%,PSET:LINE(0,0)-(9,9),7,BF,"tile"',
        "10 WIDTH 80:COLOR 7,0,1:PSET(1,1)",
        "10 WIDTH 80:MOUNT=1:UPSET(1,2,3)=4:WIDTH #1,72",
        '10 WIDTH 80:LINE INPUT "(a,b)";A$',
    ],
)
def test_a_program_that_may_be_the_pc98_s_needs_neither(text):
    assert needs(text) is None
    assert "{8801}" in text or programs.parse(text.encode(), "A").model is None


def test_n88_tokens_are_not_taken_for_n_basic_s():
    # FOR I=1 TO 9:BEEP, and IF A THEN ROLL 1.
    data = tokenised("82 49 F1 12 20 DC 1A 3A D7", "8B 41 DD D8 12", address=0x4001)
    assert programs.parse(data, "A").lines == {10: b"FOR I=1 TO 9:BEEP", 20: b"IF A THEN ROLL 1"}
