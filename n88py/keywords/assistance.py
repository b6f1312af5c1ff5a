"""HELP and TRON."""

from n88py import charset
from n88py.compiler.declarations import NextAddress, statement
from n88py.hardware.computer import Computer
from n88py.keywords import manual
from n88py.keywords.line_editing import LineEditing
from n88py.runtime.state import State


@statement("HELP", "HELP [keyword]", example="HELP LINE", cost=500)
def help_(pc: Computer, editing: LineEditing, topic: str = "") -> None:
    """Explains a keyword. After an error, HELP alone puts the cursor on the fault."""
    if topic or not editing.offer_fault():
        try:
            text = manual.explain(topic, pc.text.width - 1, pc.text.graphic)
        except LookupError as unknown:
            text = str(unknown)
        for line in text.splitlines():
            pc.text.say(charset.encode_lossy(line, pc.text.graphic))


@statement("TRON", "TRON", example="10 TRON\n20 A=1\n30 TROFF")
def tron(state: State) -> NextAddress:
    """Prints the number of each line as the line starts."""
    state.tracer.shows_lines = True
    state.sync_tracing()
    return None


@statement("TROFF", "TROFF", example="10 TRON\n20 A=1\n30 TROFF")
def troff(state: State) -> NextAddress:
    """Ends TRON."""
    state.tracer.shows_lines = False
    state.sync_tracing()
    return None
