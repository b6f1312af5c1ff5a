"""The ciphers of SAVE with the P option."""

from functools import cache

from n88py.storage.formats.tokens.dialects import PC88, Dialect

_PC88_KEY = bytes.fromhex("""
    C0 CF CC 85 62 81 0C 42 C3 04 E5 E6 CD  11 75 B6 90 E4 97 35 ED B2 FC 6E 37 77
    6B 60 30 86 DD 38 44 15 39 2D D4 4D 62  ED 76 09 29 AC C0 CF C4 83 57 C1 CB 74
    D4 D9 78 D1 27 11 75 BE 96 D1 D7 F2 DB  A5 21 F3 00 9D 6B 60 38 80 E8 78 83 23
    2E F0 49 7A 88 ED 76 01 2F 99 80 08 F2  94 8A 5C FC 9E D4 D9 70 D7 12 51 B2 88
    81 0C 4A C5 31 A5 21 FB 06 A8 2B A7 0E  97 35 E5 B4 C9 2E F0 41 7C BD AD B1 37
    38 44 1D 3F 18 94 8A 54 FA AB 94 1E 46
""")
_BYTES = bytes(range(256))


def decipher(data: bytes, dialect: Dialect) -> bytes:
    return _substitute(data, _tables(dialect is PC88))


def encipher(data: bytes, dialect: Dialect) -> bytes:
    return _substitute(data, [bytes.maketrans(table, _BYTES) for table in _tables(dialect is PC88)])


@cache
def _tables(pc88: bool) -> list[bytes]:
    """Returns a table that deciphers a byte, for each place in the repeating key."""
    if not pc88:
        return [bytes((byte << 1 | byte >> 7) & 255 for byte in _BYTES)]
    return [
        bytes((((byte - (11 - i % 11)) ^ key) + 13 - i % 13) & 255 for byte in _BYTES)
        for i, key in enumerate(_PC88_KEY)
    ]


def _substitute(data: bytes, tables: list[bytes]) -> bytes:
    result, period = bytearray(len(data)), len(tables)
    for place, table in enumerate(tables):
        result[place::period] = data[place::period].translate(table)
    return bytes(result)
