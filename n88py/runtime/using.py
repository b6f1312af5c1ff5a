"""The formats of PRINT USING."""

import re
from collections.abc import Iterator, Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import NamedTuple

from n88py.runtime.errors import BasicError, Error, illegal
from n88py.runtime.numbers import scientific
from n88py.runtime.types import Type

_FIELDS = rb"""
    _(?P<escaped>.)
  | (?P<string>[!@]|&\ *&)
  | (?P<plus>\+)? (?=\#|\.\#|\*\*|\\\\) (?P<fill>\*\*\\?|\\\\)? (?P<whole>[\#,]*)
    (?P<fraction>\.\#*)? (?P<exponent>\^\^\^\^)? (?(plus)|(?P<trailing>[-+])?)
"""
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)
_YEN = "\\"


class _Number(NamedTuple):
    plus: str
    fill: str
    whole: str
    fraction: str
    exponent: str
    trailing: str


class _String(NamedTuple):
    width: int | None


def format_using(
    form: bytes, values: Sequence[float | bytes], types: Sequence[Type], pair: bytes
) -> Iterator[bytes]:
    """The pieces of the output. `pair` matches a two-byte character, which holds no field."""
    parts = _parse(form, pair)
    if all(isinstance(part, bytes) for part in parts):
        raise illegal("the format has no field")
    pending = list(zip(values, types, strict=True))[::-1]
    while pending:
        for part in parts:
            if isinstance(part, bytes):
                yield part
            elif pending:
                yield _field(part, *pending.pop())
            elif part != _String(None):
                return


@lru_cache(maxsize=256)
def _parse(form: bytes, pair: bytes) -> tuple[bytes | _Number | _String, ...]:
    parts: list[bytes | _Number | _String] = []
    for match in re.finditer(b"%s|(?P<text>%s|.)" % (_FIELDS, pair), form, re.VERBOSE | re.DOTALL):
        if text := match["escaped"] or match["text"]:
            parts.append(text)
        elif field := match["string"]:
            parts.append(_String(None if field == b"@" else len(field)))
        else:
            parts.append(_Number(*((match[name] or b"").decode() for name in _Number._fields)))
    return tuple(parts)


def _field(field: _Number | _String, value: float | bytes, type: Type) -> bytes:
    if isinstance(field, _String) and isinstance(value, bytes):
        return value[: field.width].ljust(field.width or 0)
    if isinstance(field, _String) or isinstance(value, bytes):
        raise BasicError(Error.TYPE_MISMATCH, "a value does not suit its field")
    size = Decimal(scientific(abs(value), type, single_digits=7))
    sign = "-" if value < 0 else "+"
    before = sign if field.plus or (value < 0 and not field.trailing) else ""
    after = field.trailing and (sign if field.trailing == "+" or value < 0 else " ")
    room = len(field.plus + field.fill + field.whole)
    decimals = max(len(field.fraction) - 1, 0)
    if _YEN in field.fill:
        before += _YEN
    if field.exponent:
        signless = not (field.plus or field.trailing)
        taken = len(field.plus) + (1 if signless else 0) + (1 if _YEN in field.fill else 0)
        digits = max(room - taken, 0 if decimals else 1)
        size = Context(digits + decimals, ROUND_HALF_UP).plus(size)
        power = size.adjusted() + 1 - digits if size else 0
        size = size.scaleb(-power, _EXACT)
        after = f"{'D' if type is Type.DOUBLE else 'E'}{power:+03}{after}"
    rounded = size.quantize(Decimal(1).scaleb(-decimals), context=_EXACT)
    grouped = "," in field.whole and not field.exponent
    whole, _, fraction = format(rounded, ",f" if grouped else "f").partition(".")
    if whole == "0" and fraction and len(before) >= room:
        whole = ""
    text = (before + whole).rjust(room, "*" if "*" in field.fill else " ")
    if len(text) > room:
        text = "%" + text
    return (text + field.fraction[:1] + fraction + after).encode()
