"""HELP and TRON."""

from n88py import charset
from n88py.compiler.declarations import Onward, statement
from n88py.keywords import manual
from n88py.keywords.basic import Basic


@statement("HELP", "HELP [keyword]", example="HELP LINE", cost=500)
def help_(basic: Basic, topic: str = "") -> None:
    """Explains a keyword. Alone, after an error, it puts the cursor on the fault."""
    if topic or not basic.offer_fault():
        for line in manual.explain(topic, basic.pc.text.width - 1).splitlines():
            basic.say(charset.encode_lossy(line, basic.pc.text.graphic))


@statement("TRON", "TRON", example="10 TRON\n20 A=1\n30 TROFF")
def tron(basic: Basic) -> Onward:
    """Prints the number of each line as it starts."""
    basic.watcher.tracing = True
    basic.watch()
    return None


@statement("TROFF", "TROFF", example="10 TRON\n20 A=1\n30 TROFF")
def troff(basic: Basic) -> Onward:
    """Ends TRON."""
    basic.watcher.tracing = False
    basic.watch()
    return None
