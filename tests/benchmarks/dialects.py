"""This module rewrites the benchmark's programs for the peers. It handles no other programs."""

import re


def without_screen(text):
    return re.sub(r"(?m)^(\d+) (PSET|IF INKEY\$).*$", r"\1 REM", text)


def plain(text):
    """Drops comments and drawing, and gives every number the peer's one float type."""
    text = re.sub(r"(?m)^(\d+) '.*$", r"\1 REM", without_screen(text)).replace("#", "")
    return re.sub(r"MID\$\(STR\$\((\w+)\),2\)", r"STR$(\1)", text)


def for_pc_basic(text):
    return without_screen(text)


def for_brandy(text, result_path):
    text = plain(text).replace("LOG(", "LN(").replace("WEND", "ENDWHILE")
    # Brandy wants each variable set before it is read, and has no standard output here.
    names = set(re.findall(r"\b([A-Z])=\1\+", text)) | {"C"}
    start = "1 @%=&A0A:" + ":".join(f"{name}=0" for name in sorted(names))
    report = rf'Z%=OPENOUT("{result_path}"):BPUT#Z%,STR$(\1):CLOSE#Z%'
    return f"{start}\n" + re.sub(r"PRINT (.*)", report, text)


def for_wwwbasic(text):
    """It has no DEF FN and no ON GOTO, and it misreads a constant such as .001#."""
    text = re.sub(r"(?m)^(\d+) ('|DEF ).*$", r"\1 REM", without_screen(text))
    text = re.sub(r"FNF\((.*?)\)", r"(4/(1+(\1)*(\1)))", text)
    text = re.sub(r"ON (.*) GOTO 110,90", r"IF \1=1 THEN 110", text)
    return re.sub(r"(\d)#", r"\1", text).replace("=.", "=0.")


def for_yabasic(text):
    text = plain(text).replace("%", "_I").replace("RND(1)", "RAN()")
    text = text.replace("SQR(", "SQRT(").replace("ATN(", "ATAN(")
    while " MOD " in text:
        text = _prefix_mod(text)
    text = re.sub(r"THEN (\d+)", r"THEN GOTO \1", text)
    text = re.sub(r"WHILE (.*)", r"WHILE(\1)", text)
    text = re.sub(r"(?m)^\d+ DEF (FN\w)\((\w)\)=(.*)", r"SUB \1(\2):RETURN \3:END SUB", text)
    text = re.sub(r"PRINT (.*)", r'PRINT STR$(\1,"%.10g")', text)
    return "".join(line + ":FI" * line.count("THEN") + "\n" for line in text.splitlines())


def _prefix_mod(text):
    """Rewrites (a MOD b) as MOD(a,b)."""
    middle = text.index(" MOD ")
    start, depth = middle, 0
    while depth >= 0:
        start -= 1
        depth += (text[start] == ")") - (text[start] == "(")
    return f"{text[:start]}MOD{text[start:middle]},{text[middle + 5 :]}"
