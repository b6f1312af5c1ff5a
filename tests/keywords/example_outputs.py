"""What each example of the reference prints, by arithmetic or by the keyword's own description.

Spaces are evened out. A keyword that is not listed prints nothing, and INPUT is answered with 1.
"""

import re

_FOLDER = "Drive 1 is not a disk image"
_HANDLED = "ERROR 5 IN 20"

STATEMENTS = {
    "CALL": "42", "DEF USR": "42", "END IF": "YES",
    "CHAIN": "5", "CLEAR": "0", "COLOR": "YELLOW ON BLUE", "COLOR@": "RED",
    "COMMON": "5", "CONT": "BEFORE Break in 10 AFTER", "DATA": "PEAR 3", "DATE=": "85/04/01",
    "DEF FN": "4.5", "DEFDBL": ".3333333333333333", "DEFINT": "3", "DEFSNG": ".333333",
    "DEFSTR": "TEXT", "DSKO$": _FOLDER, "ELSE": "NO", "END": "LAST", "ERROR": _HANDLED,
    "FOR": "1 3 5 7 9", "GET": "FIRST", "GOSUB": "HERE", "GOTO": "HERE", "IF": "YES",
    "INPUT": "AGE? 1 12", "INPUT WAIT": "QUICK? 1 IN TIME", "KINPUT": "1 1", "LET": "2 TWO",
    "LINE INPUT": "NAME: 1", "LINE INPUT WAIT": "QUICK: 1", "LIST": '10 PRINT "ONE" 20 GOTO 10',
    "LOCATE": "HERE", "LSET": "[LEFT ]", "MID=": "PC-98", "NEXT": "1 1 1 2 2 1 2 2",
    "ON ERROR GOTO": _HANDLED, "ON GOSUB": "ONE", "ON GOTO": "TWO", "ON TIME GOSUB": "NOON",
    "OPEN": "HELLO", "PRINT": "A 1 B SUM 1,234.50", "PUT": "3", "READ": "PEAR 3", "RESTORE": "7 7",
    "RESUME": _HANDLED, "RETURN": "HERE", "RSET": "[ RIGHT]", "RUN": "HELLO", "SET": "P",
    "SWAP": "2 1", "TIME=": "00:00:00", "TROFF": "[20][30]", "TRON": "[20][30]", "WEND": "1 2 3",
    "WHILE": "1 2 3", "WIDTH": "WIDE", "WRITE": '"A",1,-2.5',
    "CHDIR": re.compile(r".*SUB.*"),
    "FILES": re.compile(r".*NOTE.*"),
    "HELP": re.compile(r"LINE \[\[STEP\].*Example:.*"),
    "KEY LIST": re.compile(r'load ".*run.*cont.*'),
    "MKDIR": re.compile(r".*SUB.*"),
    "NAME": re.compile(r"(?!.*NOTE).*MEMO.*"),
    "RANDOMIZE": re.compile(r"\.\d+|\d\.\d+E-0\d"),
    "STOP": re.compile(r"Break in \d+"),
}  # fmt: skip
FUNCTIONS = {
    "ABS": "3", "AKCNV$": "Ｎ８８", "ASC": "65", "ATN": "3.141592653589793", "ATTR$": "[ ]",
    "CDBL": ".3333333333333333", "CHR$": "A", "CINT": "3", "COS": ".540302", "CSNG": ".333333",
    "CSRLIN": "7", "CVD": "1.5", "CVI": "300", "CVS": "1.5", "DSKF": "-1", "DSKI$": _FOLDER,
    "EOF": "HELLO", "ERL": _HANDLED, "ERR": _HANDLED, "EXP": "2.71828", "FIX": "-2", "FPOS": "5",
    "FRE": "65535", "HEX$": "FF", "INKEY$": "NO KEY", "INPUT$": "49", "INSTR": "4", "INT": "-3",
    "JIS$": "3441", "KACNV$": "N88", "KEXT$": "漢字", "KINSTR": "3", "KLEN": "5", "KMID$": "本",
    "KNJ$": "漢", "KPOS": "3", "KTYPE": "1", "LEFT$": "PC", "LEN": "5", "LOC": "5", "LOF": "5",
    "LOG": "2.30259", "LPOS": "0", "MAP": "320", "MID$": "98", "MKD$": "1.5", "MKI$": "300",
    "MKS$": "1.5", "OCT$": "10", "PEEK": "A 65", "POINT": "4 9", "POS": "ABC 3", "RIGHT$": "98",
    "SEARCH": "4", "SGN": "-1", "SIN": ".841471", "SPACE$": "A B", "SQR": "1.41421",
    "STR$": "[ 1.5]", "STRING$": "-" * 20, "TAN": "1.55741", "VAL": "17.5", "VARPTR": "2",
    "USR": "42", "VIEW": "639 399", "WINDOW": "639 399",
    "DATE$": re.compile(r"\d\d/\d\d/\d\d"),
    "MOUSE": re.compile(r"\d+ \d+ 0"),
    "RND": re.compile(r"[1-6]"),
    "TIME$": re.compile(r"\d\d:\d\d:\d\d"),
}  # fmt: skip
OUTPUTS = {"statement": STATEMENTS, "function": FUNCTIONS}
