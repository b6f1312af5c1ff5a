"""These seeded programs loop, jump and fail, so that the back ends can be compared."""

import random

NUMBERS = ["0", "1", "2", "3", "7", "-1", ".5", "2.5", ".1", "255", "256", "32767", "-32768"]
NUMBERS += ["4097", "1E10", "1E-20", "1E37", "1.5#", "1D-30", "1D30", "16777217", "&HFFFF"]
SCALARS = ["A", "B", "I%", "J%", "D#", "E#"]
OPERATORS = [*"++--**/^\\=<>", "<=", "<>", " MOD ", " AND ", " OR ", " XOR ", " IMP ", " EQV "]
FUNCTIONS = ["ABS", "SGN", "INT", "FIX", "CINT", "CSNG", "CDBL", "SQR", "SIN", "COS", "TAN", "ATN"]
FUNCTIONS += ["EXP", "LOG", "FNF", "RND", "-", "NOT"]


class Writer(random.Random):
    def one(self, *makers):
        made = self.choice(makers)
        return made() if callable(made) else made

    def small(self, depth=1):
        return self.one("1", "2", "K%", "L", lambda: self.number(depth - 1))

    def variable(self, depth=1):
        return self.one(
            *SCALARS,
            lambda: f"{self.choice(['V', 'W%', 'X#'])}({self.small(depth)})",
            lambda: f"M({self.small(depth)},{self.small(depth)})",
        )

    def string_variable(self, depth=1):
        return self.one("S$", "T$", lambda: f"U$({self.small(depth)})")

    def number(self, depth=3):
        if depth <= 0:
            return self.choice([*NUMBERS, *SCALARS * 3, "K%", "L"])
        inner, text = (
            lambda: self.number(depth - self.randint(1, 2)),
            lambda: self.string(depth - 1),
        )
        return self.one(
            *[lambda: f"({inner()}{self.choice(OPERATORS)}{inner()})"] * 6,
            *[lambda: f"({self.choice(FUNCTIONS)}({inner()}))"] * 2,
            lambda: self.variable(depth),
            lambda: f"{self.choice(['LEN', 'ASC', 'VAL', 'KLEN'])}({text()})",
            lambda: f"INSTR({self.one('', f'{self.small(depth)},')}{text()},{text()})",
            lambda: f"({text()}{self.choice('=<>')}{text()})",
            lambda: f"POINT({self.small(depth)},{self.small(depth)})",
        )

    def string(self, depth=2):
        if depth <= 0:
            return self.choice(
                [
                    '""',
                    '"A"',
                    '"AB"',
                    '" 12"',
                    '"1.5D3"',
                    '"12345678"',
                    '"-.25"',
                    '"1.2.3"',
                    "S$",
                    "T$",
                ]
            )
        inner, number = lambda: self.string(depth - 1), lambda: self.number(depth - 1)
        return self.one(
            inner,
            *[lambda: f"{inner()}+{inner()}"] * 2,
            lambda: self.string_variable(depth),
            lambda: f"{self.choice(['LEFT$', 'RIGHT$', 'MID$'])}({inner()},{self.small(depth)})",
            lambda: f"MID$({inner()},{self.small(depth)},{self.small(depth)})",
            lambda: (
                f"{self.choice(['STR$', 'CHR$', 'HEX$', 'OCT$', 'SPACE$', 'MKI$'])}({number()})"
            ),
            lambda: f"STRING$({self.small(depth)},{self.one(inner, number)})",
        )

    def simple(self):
        return self.one(
            *[lambda: f"{self.variable()}={self.number()}"] * 6,
            *[lambda: f"{self.string_variable()}={self.string()}"] * 2,
            lambda: f"MID$({self.string_variable()},{self.small()})={self.string(1)}",
            lambda: f"PRINT {self.number(2)};HEX$(LEN({self.string(1)}))",
            lambda: f"SWAP {self.one('A,V(K%)', 'S$,U$(L)', 'W%(I%),J%')}",
            lambda: f"PSET({self.small()},{self.small()}),{self.small()}",
            lambda: f"READ {self.variable()}",
            "RESTORE",
            "GOSUB 500",
            "FOR Z=1 TO 40:NEXT",
        )

    def line(self, number):
        def ahead():
            return min(number + 10 * self.randint(1, 3), 300)

        return self.one(
            *[lambda: ":".join(self.simple() for _ in range(self.randint(1, 2)))] * 4,
            lambda: f"IF {self.number(2)} THEN {self.simple()} ELSE {self.simple()}",
            lambda: f"IF {self.number(2)} THEN {ahead()}",
            lambda: f"ON {self.small()} GOTO {ahead()},{ahead()}",
            lambda: (
                f"FOR N%=1 TO K% STEP {self.choice('12')}:{self.simple()}:IF {self.number(1)} "
                f"THEN {ahead()} ELSE NEXT"
            ),
            lambda: f"C=0:WHILE C<L:C=C+1:{self.simple()}:WEND",
            lambda: f"C=C+1:IF C<3 THEN {number}",
        )


def program(seed):
    w = Writer(seed)
    trap = w.choice(["RESUME NEXT", "RESUME NEXT", "RESUME 300", "IF ERR=6 THEN RESUME NEXT"])
    lines = [
        f"10 {w.one('', 'DEFDBL F:', 'OPTION BASE 1:')}DIM V(5),W%(5),M(3,3),U$(4)",
        f"20 DEF FNF(A)=A*{w.choice(NUMBERS)}+B:DATA 1,2.5,40000,X",
        "30 ON ERROR GOTO 600" if w.random() < 0.9 else "30 REM",
        "40 FOR K%=1 TO 4:FOR L=1 TO 3",
        *(f"{number} {w.line(number)}" for number in range(100, 300, 10)),
        "300 NEXT L,K%:END",
        f"500 {w.variable()}={w.number()}:RETURN",
        "600 PRINT ERR;ERL;:Q=Q+1:IF Q>300 THEN END",
        f"605 {trap}",
        "610 RESUME 300",
    ]
    return "\n".join(lines)
