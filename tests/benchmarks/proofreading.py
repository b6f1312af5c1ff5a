"""Measures the proofreader: how many seeded slips it points at, and what it says of clean listings.

    python -m tests.benchmarks.proofreading tune|test CACHE FOLDER...

A hash of its name puts each listing in one of two halves. Tune on one, and only measure the other.
The runs are kept in the file CACHE, since they do not depend on the proofreader.
"""

import hashlib
import itertools
import random
import shelve
import sys
import tempfile
from collections import Counter, defaultdict
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from n88py import BasicError, Machine, charset, keywords
from n88py.hardware import picture
from n88py.interpreter.checking import check
from n88py.interpreter.frontend import Frontend
from n88py.runtime.program import Program
from n88py.storage.files import loading
from n88py.syntax import tree

SEED = 2
"""Change this, and start a new cache, to measure with other slips."""
SECONDS = 60
"""A run lasts this long at the original's speed, and gets these answers in turn."""
ANSWERS = [b"1\r", b"Y\r", b"2\r", b" ", b"N\r", b"3,4\r", b"YES\r", b"5\r", b"NO\r", b"1,2,3\r"]
SCRIPTED = {"PLAY", "CMD PLAY", "CMD SING", "DRAW", "CMD TURTLE"}
PAIRS = ["0O", "0D", "1I", "1l", "17", "2Z", "38", "5S", "6G", "68", "8B", "08", "CG", "EF", "UV"]
KEY_ROWS = ["1234567890-", "QWERTYUIOP@", "ASDFGHJKL;:", "ZXCVBNM,./"]


def look_alikes(character):
    return [pair.replace(character, "") for pair in PAIRS if character in pair]


def neighbours(character):
    """Returns the keys beside this one, and those that touch it from above and below."""
    keys = {(y, x): key for y, row in enumerate(KEY_ROWS) for x, key in enumerate(row)}
    steps = [(0, -1), (0, 1), (-1, 0), (-1, 1), (1, -1), (1, 0)]
    places = [place for place, key in keys.items() if key == character.upper()]
    near = [keys.get((y + down, x + right)) for y, x in places for down, right in steps]
    return [key.lower() if character.islower() else key for key in near if key]


def items_at(text, at):
    """Returns the item that starts here with its comma, in a list, or an empty list."""
    starts = at == 0 or text[at - 1] == ","
    return [text[at : text.index(",", at) + 1]] if starts and "," in text[at:] else []


def replacing(choices):
    return lambda text, at: [(1, new) for new in choices(text[at])]


# Each kind takes a text and a place, and lists its slips as a count to remove and a text to put in.
KINDS = {
    "look-alike character": replacing(look_alikes),
    "neighbouring key": replacing(neighbours),
    "dropped character": replacing(lambda old: [""] * (old not in ", ")),
    "doubled character": replacing(lambda old: [old * 2] * (old not in ", ")),
    "swapped characters": lambda text, at: [(2, text[at : at + 2][::-1])] * (at + 1 < len(text)),
    "dropped comma": replacing(lambda old: [""] * (old == ",")),
    "doubled comma": replacing(lambda old: [",,"] * (old == ",")),
    "full stop for a comma": replacing(lambda old: ["."] * (old == ",")),
    "dropped item": lambda text, at: [(len(item), "") for item in items_at(text, at)],
    "doubled item": lambda text, at: [(0, item) for item in items_at(text, at)],
    "skipped line": lambda text, at: [(0, None)] * (at == 0),
}


class Slip(NamedTuple):
    kind: str
    statement: str
    line: int
    text: bytes | None


def stretches(listing):
    """Yields the text of each DATA, and of each constant that PLAY or DRAW is given or names."""
    program = Program(keywords.parser(), listing.lines)
    statements = [(n, s) for n in program.numbers for s in program.line(n).statements]
    scripts = [s for _, s in statements if s.name in SCRIPTED]
    users = {
        node.name: script.name
        for script in scripts
        for node in tree.walk(script.arguments)
        if isinstance(node, tree.Variable) and node.name.endswith("$")
    }
    for number, statement in statements:
        name = statement.name
        if name == "LET" and statement.arguments:
            name = users.get(statement.arguments[0].name)
        for node in tree.walk(statement.arguments) if name in {"DATA", *SCRIPTED} else ():
            if isinstance(node, tree.String) and node.value.strip():
                start = listing.lines[number].find(node.value.strip(), node.offset)
                yield name, number, start, node.value.strip().decode("latin-1")


def slips(listing, name):
    """Yields one slip of each kind, at a place that is drawn from all those where it could be."""
    chance, found = random.Random(f"{SEED} {name}"), list(stretches(listing))
    for kind, ways in KINDS.items():
        places = [
            (statement, number, start + at, choices)
            for statement, number, start, text in found
            for at in range(len(text))
            if start >= 0 and text[at : at + 2].isascii() and (choices := ways(text, at))
        ]
        if places:
            statement, number, at, choices = chance.choice(places)
            (removed, new), old = chance.choice(choices), listing.lines[number]
            text = new if new is None else old[:at] + new.encode("latin-1") + old[at + removed :]
            yield Slip(kind, "DATA" if statement == "DATA" else "PLAY or DRAW", number, text)


def with_slip(listing, slip):
    lines = listing.lines | {slip.line: slip.text}
    return listing._replace(lines={n: text for n, text in lines.items() if text is not None})


class Player(Frontend):
    takes = "text"

    def __init__(self, scratch):
        self.scratch, self.seen = scratch, []
        self._answers = itertools.islice(itertools.cycle(ANSWERS), 100)

    def supply_keys(self, wait):
        self.pc.keyboard.type(answer := next(self._answers, b""))
        return bool(answer)

    def text_printed(self, text):
        self.seen += text


def behaviour(listing):
    """Runs a listing, and returns a digest of its text, its music, its error and its picture."""
    with tempfile.TemporaryDirectory() as scratch:
        host = Player(Path(scratch))
        machine = Machine(speed="period", clock=datetime(1990, 4, 1), host=host)
        machine.replace_program(listing, "")
        music, heard = host.pc.sound.music, []
        play = music.play
        music.play = lambda parts, dialect: (heard.append(parts), play(parts, dialect))
        try:
            ending = machine.run(SECONDS)
        except BasicError as error:
            ending = str(error)
        machine.close_files()
        shown = repr((host.seen, heard, ending)).encode() + picture.image(host.pc).tobytes()
        return hashlib.sha256(shown).hexdigest()


def harmful_slips(listing, name):
    candidates = list(slips(listing, name))
    if not candidates or (clean := behaviour(listing)) != behaviour(listing):
        return []
    return [tuple(slip) for slip in candidates if behaviour(with_slip(listing, slip)) != clean]


def listings(half, folders):
    for folder in folders:
        for path in sorted(Path(folder).rglob("*.[Bb][Aa][Ss]")):
            if hashlib.sha256(path.stem.upper().encode()).digest()[0] % 2 == (half == "test"):
                try:
                    yield Path(folder).name, path, loading.load(path)
                except BasicError:
                    continue


def points_at(finding, listing, slip):
    """A finding must be on the slip's line, or on a line beside one that was skipped."""
    if slip.text is not None:
        return finding.line == slip.line
    low, high = sorted([finding.line, slip.line])
    return not any(low < number < high for number in listing.lines)


def main(half, cache, *folders):
    totals = defaultdict(Counter)
    with shelve.open(cache) as runs:
        for source, path, listing in listings(half, folders):
            clean = check(listing)
            groups = [source] + ["with DATA, PLAY or DRAW"] * any(stretches(listing))
            for group in groups:
                totals[f"clean: {group}"].update(all=1, noted=any(f.is_note for f in clean))
            for finding in filter(lambda finding: finding.is_note, clean):
                print(f"clean {path}:{finding.line}:{finding.column}: {finding.message}")
            if str(path) not in runs:
                runs[str(path)] = harmful_slips(listing, path.name)
            known = {(finding.line, finding.message) for finding in clean}
            for slip in map(Slip._make, runs[str(path)]):
                new = [
                    f for f in check(with_slip(listing, slip)) if (f.line, f.message) not in known
                ]
                hit = any(points_at(finding, listing, slip) for finding in new)
                for key in ("all", f"from {source}", f"in {slip.statement}", f"of {slip.kind}"):
                    totals[f"slips {key}"].update(all=1, pointed=hit, noticed=bool(new))
                if not hit:
                    old, typed = (
                        charset.decode(t or b"") for t in (listing.lines[slip.line], slip.text)
                    )
                    print(f"missed {path}:{slip.line}: {slip.kind}\n  {old}\n  {typed}")
                    print(*(f"  {f.line}: {f.message}\n" for f in new), sep="", end="")
    for name, counts in sorted(totals.items()):
        count = counts.pop("all")
        shares = (f"{key} {value:4} ({value / count:4.0%})" for key, value in counts.items())
        print(f"{name:36}{count:5}", *shares, sep="  ")


if __name__ == "__main__":
    main(*sys.argv[1:])
