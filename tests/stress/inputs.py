"""Hostile programs: from the grammar, from keywords with extreme arguments, or by damage."""

import random
from collections import defaultdict
from functools import cache
from pathlib import Path

from n88py import charset, keywords
from n88py.syntax import grammar

NUMBERS = "0 1 2 3 7 8 15 16 80 255 256 399 640 32767 32768 65535 65536 .5 1E38 1E39 1D-38 1E-39"
NUMBERS = [*NUMBERS.split(), "&HFFFF", "&H10000", "&HA000", "&HE9", "99999999999", "40000%"]
STRINGS = ['""', '"A"', '"##.#^^^^"', '"1:X"', '"../X"', '"SCRN:"', '"KYBD:"', '"漢字"', '"X=A$;"']
STRINGS += ['"12:00:00"', '"O4L64CDE"', '"R999D-9"', '"3441"', '"1E999"', '"&H"', '"."']
VALUES = [*NUMBERS, *(f"-{n}" for n in NUMBERS[:18]), *STRINGS, "A", "A$", "A%", "B%(1)", "B%", ""]
VALUES += ["STRING$(255,255)", "STRING$(255,35)", "CHR$(0)", "CHR$(&H81)", "#1", "B", "BF", "F"]
NAMES = ["A", "A$", "A%", "B%", "C#", "I", "R", "B", "BF", "F", "ALL", "OUTPUT", "APPEND"]
SETUP = '1 DIM B%(99):A$="X=A$;":DEF FNA(A)=A*2:OPEN "F" FOR OUTPUT AS #1:OPEN "R" AS #2'


@cache
def declared():
    known = [keyword for keyword in keywords.all_keywords().values() if keyword.kind != "command"]
    return sorted(known, key=lambda keyword: (keyword.kind, keyword.name))


@cache
def productions():
    lark = grammar.load()
    rules = defaultdict(list)
    for rule in lark.rules:
        rules[rule.origin.name].append([symbol.name for symbol in rule.expansion])
    words = {terminal.name: [terminal.pattern.value] for terminal in lark.terminals}
    functions = [keyword for keyword in declared() if keyword.kind == "function"]
    return rules, words | {
        "COMMAND": [keyword.name for keyword in declared() if keyword.kind == "statement"],
        "FUNCTION": [keyword.name for keyword in functions if "(" in keyword.syntax],
        "CONSTANT": [keyword.name for keyword in functions if "(" not in keyword.syntax],
        "EVENT": ["KEY", "STOP", "HELP", "TIME$", "MOUSE", "PLAY"],
        "NAME": NAMES,
        "LABEL": ["*L", "*M"],
        "NUMBER": [*NUMBERS, *["10", "20", "30"] * 3],
        "STRING": STRINGS,
        "DATA_ITEMS": ["1,A", '"', ""],
        "RELATION": ["<", "<>", ">="],
        "TOPIC": ["PRINT", "X"],
    }


@cache
def valid_programs():
    listings = sorted(Path(__file__).parents[1].glob("language/*/*.bas"))
    examples = [keyword.example for keyword in declared() if keyword.example]
    return [path.read_text("utf-8") for path in listings] + examples


def derive(chance, symbol="start", depth=0):
    rules, words = productions()
    if symbol in words:
        return chance.choice(words[symbol])
    choices = rules[symbol]
    if symbol == "start" and chance.random() < 0.3:
        choices = [choice for choice in choices if choice[0] == "COMMAND"]
    # The shortest choice leads down to a value, so the deeper it is, the likelier.
    if symbol != "start" and chance.random() < (0.3 if symbol == "atom" else 0.85) + depth / 100:
        choices = [choice for choice in choices if len(choice) == min(map(len, choices))]
    return " ".join(derive(chance, part, depth + 1) for part in chance.choice(choices))


def extreme(chance):
    keyword = chance.choice(declared())
    values = [chance.choice(VALUES) for _ in range(chance.randint(0, 6))]
    if keyword.kind == "function":
        return f"PRINT {keyword.name}({','.join(values[:3])})"
    points = "-".join(
        f"({chance.choice(VALUES[:46])},{chance.choice(VALUES[:46])})"
        for _ in range(keyword.syntax.splitlines()[0].count("(x"))
    )
    return f"{keyword.name} {','.join([points, *values] if points else values)}"


def generated(chance):
    def statement():
        text = chance.choice([derive, extreme])(chance)
        return f"{text} THEN {statement()}" if text.startswith("IF ") else text

    lines = [":".join(statement() for _ in range(chance.randint(1, 2))) for _ in range(4)]
    if chance.random() < 0.3:
        return [SETUP, "RUN", *lines]
    trap = ["5 ON ERROR GOTO 99", "99 Q=Q+1:IF Q<9 THEN RESUME NEXT"]
    numbered = [f"{10 * n} {'*L:' * (n == 2)}{line}" for n, line in enumerate(lines, 1)]
    return [SETUP, *trap, *numbered, "RUN", "CONT"]


def damaged(chance):
    text = chance.choice(valid_programs())
    for _ in range(chance.randint(1, 4)):
        at, other = chance.randrange(len(text) + 1), chance.choice(valid_programs())
        start = chance.randrange(len(other))
        patch = [
            chance.choice(VALUES),
            other[start : start + 12],
            chance.choice("():,;\"'*=\0\x1b"),
            "",
        ]
        text = text[:at] + chance.choice(patch) + text[at + chance.choice([0, 1, 1, 5]) :]
    return [*text.splitlines(), "RUN", chance.choice(["LIST", "RENUM", "CONT"])]


def lines_for(seed):
    """What is typed at the prompt. Even seeds are generated, and odd ones damaged."""
    lines = (damaged if seed % 2 else generated)(random.Random(seed))
    return [charset.encode_lossy(line) for line in lines]
