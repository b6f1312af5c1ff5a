"""These seeded programs print, draw and use files, so that the back ends can be compared."""

from tests.compiler.random_programs import Writer

FORMATS = ["###.##", "+#,###.#", "**#.#^^^^", "\\\\##-", "#_# ##"]
FIELDS = ["F$", "G$", "H$", "E$(1)"]


class JobWriter(Writer):
    def near(self, limit):
        """The value is mostly below the limit, and differs in each round."""
        return f"(K%*{self.randint(1, 97)}+{self.randrange(limit)}) MOD {limit + 2}"

    def dot(self):
        return f"({self.near(700)}-30,{self.near(240)}-20)"

    def value(self):
        return self.one("K%", "K%/7", "K%/3#", "-K%*1E5", lambda: self.number(1))

    def text(self):
        return self.one('"漢字Aｱ"', 'STRING$(K%,"x")', "STR$(K%/9)", "CHR$(K%+31)", self.string)

    def items(self):
        count = self.randint(1, 3)
        tab = f"TAB({self.near(80)})"
        items = [self.one(self.value, self.text, tab, "SPC(3)") for _ in range(count)]
        return self.choice(";,").join(items) + self.choice(["", "", ";"])

    def simple(self):
        colour = self.near(7)
        return self.one(
            lambda: f"LINE{self.dot()}-{self.dot()},{colour}{self.one('', ',B', ',BF', ',,&HF0C')}",
            lambda: f"CIRCLE{self.dot()},{self.near(60)},{colour}{self.one('', ',1,-4', ',,,,F')}",
            lambda: f"PAINT{self.dot()},{colour},{self.near(7)}",
            lambda: f"PUT@{self.dot()},G%{self.one('', ',PSET', ',AND', ',OR', ',PRESET')}",
            lambda: f"G%({self.near(30)}+2)=K%*99",
            lambda: f"LOCATE {self.near(80)},{self.near(20)}:COLOR {colour}",
            lambda: f"PRINT {self.items()}",
            lambda: f"PRINT #1,{self.items()}",
            lambda: f'PRINT {self.one("", "#1,")}USING "{self.choice(FORMATS)}";{self.value()}',
            lambda: f"{self.one('INPUT #2,A,S$', 'LINE INPUT #2,T$', 'B=EOF(2)')}",
            lambda: f"DEF SEG=&H{self.choice(['6000', 'A000', 'A800'])}:POKE {self.near(99)},K%",
            lambda: f"A=A+PEEK({self.near(99)})+POS(0)+CSRLIN+VAL(STR$({self.value()}))",
            lambda: (
                f"{self.choice('LR')}SET {self.choice(FIELDS)}={self.one('MKS$(K%/7)', self.text)}"
            ),
            lambda: f"{self.choice(['GET', 'PUT'])} #3{self.one('', ',' + self.near(150))}",
            lambda: f"PRINT #1,{self.choice(FIELDS)};CVS(F$);CVD(G$);CVI(F$);LOC(3)",
            lambda: f"S$=KMID$({self.text()},{self.small()},2):B=KINSTR({self.text()},S$)",
        )


def job(seed):
    """The job has enough rounds for its files to be written in batches."""
    w = JobWriter(seed)
    lines = [
        "10 DIM G%(99):CIRCLE(8,8),7,6,,,,F:GET@(0,0)-(15,15),G%",
        '20 OPEN "IN" FOR OUTPUT AS #2:FOR L=1 TO 150:WRITE #2,L/8,"A,"+STR$(L):NEXT:CLOSE',
        '30 OPEN "OUT" FOR OUTPUT AS #1:OPEN "IN" FOR INPUT AS #2:ON ERROR GOTO 600',
        '35 OPEN "CARDS" AS #3:FIELD #3,4 AS F$,8 AS G$,3 AS H$',
        f"36 {w.one('REM', 'FIELD #3,2 AS D$,5 AS H$', 'FIELD #3,20 AS D$,5 AS E$(1)')}",
        "40 FOR K%=1 TO 120:PRINT #1,K%:LSET G$=MKD$(K%/3#):PUT #3,K%",
        *(f"{number} {w.simple()}" for number in range(100, 200, 10)),
        "300 NEXT:CLOSE:END",
        "600 PRINT ERR;ERL;:RESUME NEXT",
    ]
    return "\n".join(lines)
