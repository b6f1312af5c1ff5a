"""Damaged files of every form give a program or a clear error, and nothing else."""

import random
import struct

import pytest

from n88py import keywords
from n88py.runtime.errors import BasicError
from n88py.storage.files import loading
from n88py.storage.formats import programs
from n88py.storage.formats.listing import Listing, Report, TextForm, TokenForm
from tests.rounds import rounds

ROUNDS = rounds(150)
LISTING = Listing(
    {
        10: 'PRINT "漢字 ｶﾅ";1.5;2.5#;&HFF;300 \' {8801}'.encode("cp932"),
        20: b"*L:IF A$<>B$ THEN 10 ELSE GOSUB *L",
        30: b'DATA 1,"a:b":WHILE X:REM end',
    }
)
FORMS = [
    *(TextForm(encoding) for encoding in ("sjis", "jis", "utf_8", "utf_16_le")),
    *(TokenForm(dialect) for dialect in ("pc98", "pc98-disk", "pc88")),
    *(TokenForm(dialect, protected=True) for dialect in ("pc98-disk", "pc88")),
]
PROGRAMS = [programs.serialise(LISTING, form, Report(""), keywords.parser()) for form in FORMS]
CMT = b"\xd3" * 10 + b"NAME\0\0" + PROGRAMS[6] + bytes(9)
T88 = b"PC-8801 Tape Image(T88)\0" + struct.pack("<HH8xHH", 0x101, len(CMT) + 12, len(CMT), 0) + CMT


def damaged(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 5)):
        start = chance.randrange(len(data) + 1)
        length = chance.choice([0, 1, 1, 1, 1, 2, 9, 999])
        data[start : start + length] = chance.randbytes(chance.choice([0, 1, 1, 1, 2]))
    return bytes(data)


@pytest.mark.parametrize("index", range(len(PROGRAMS) + 2))
def test_programs_and_tapes(index, tmp_path):
    chance = random.Random(index)
    path = tmp_path / "A"
    for _ in range(ROUNDS):
        path.write_bytes(damaged([*PROGRAMS, CMT, T88][index], chance))
        try:
            listing = loading.load(path)
        except BasicError as error:
            assert error.detail.startswith(str(path)) and error.detail.isprintable()
        else:
            data, _ = programs.serialise_somehow(
                listing, listing.form, Report(""), keywords.parser()
            )
            assert len(programs.parse(data, "").lines) == len(listing.lines)
