"""Every attribute of every part is either saved or declared to be derived."""

import ast
import importlib
import inspect

from tests.frontends.checkout import ROOT

SOURCES = [
    "hardware/**/*.py", "runtime/*.py", "storage/files/streams/*.py", "storage/files/open_files.py",
    "workspace/workspace.py", "keywords/routines.py", "keywords/line_editing.py",
    "compiler/pacing/cues.py", "interpreter/parts.py",
]  # fmt: skip

# Another part saves or works out these classes' attributes. Whoever adds one must see to it there.
SAVED_BY_OTHERS = {
    "Parts": "pc program run state routines files workspace editing edits context evaluator",
    "Program": "parser lines current edits direct_lines _direct _references _parsed numbers "
    "derived _labels _has_split_lines _uses",
    "Stack": "depth tags addresses limits increments cells double_limits double_increments "
    "double_cells trap_events _tags _counters",
    "Holder": "cell label name type _written",
    "Variable": "cell label",
    "Array": "cell label shape _bytes_used _extents",
    "Overflow": "_run _announce",
    "Cue": "_pc _state _find _address _memory due",
    "Canvas": "vram registers view clock costs _dots _numbers _inks planes marks words rows",
    "Processor": "_pc _memory _planes _stack _flags _uc _ram _code _mapped _at_power_on _context "
    "_slice _raised _new_code_at _has_returned _was_cut _real_seconds",
    "Field": "start size overlapped shown",
    "Cursor": "data offset",
    "Reader": "_cursor",
    "Writer": "column width _pending _before_statement _failure",
    "InputFile": "_size _checksum",
    "OutputFile": "_handle _form _text _is_appending _may_have_end_mark _marked",
    "RandomFile": "_handle _remember _record _has_written _checksum _pending",
    "KeyboardFile": "_pc",
    "OutputDevice": "output",
    "Printer": "_pc _folder _handle _announced _failure _before_statement",
    "_Keystroke": "bios_word follows",
}
# These belong to a listener, a host or the debugger, or hold nothing between two statements.
NO_PARTS = {
    "Synthesizer", "Ymfm", "Instrument", "_ChipInstrument", "FmInstrument", "Speaker", "Square",
    "Ssg", "SquareFm", "Host", "Tracer", "Channel of streams", "RecordCache", "Rewrite", "Planes",
    "CodePages", "_Script", "Draw", "Turtle", "Nesting", "ByteSet", "Error",
    "Decoded", "Line", "Cursor of hardware", "Reader of sound", "Readings",
}  # fmt: skip


def attributes(definition):
    """Lists what a class's own source assigns to `self`, annotates or caches."""
    names = set()
    for node in ast.walk(definition):
        is_stored = isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        if is_stored and ast.unparse(node.value) == "self":
            names.add(node.attr)
    for node in definition.body:
        if isinstance(node, ast.AnnAssign):
            names.add(node.target.id)
        elif "cached_property" in map(ast.unparse, getattr(node, "decorator_list", ())):
            names.add(node.name)
    return names


def classes():
    for pattern in SOURCES:
        for path in sorted((ROOT / "n88py").glob(pattern)):
            name = ".".join(path.relative_to(ROOT).with_suffix("").parts)
            for node in ast.parse(path.read_text("utf-8")).body:
                if isinstance(node, ast.ClassDef) and path.stem != "saved":
                    yield name, node


def undeclared(module, definition):
    name, found = definition.name, attributes(definition)
    if not found or {name, f"{name} of {module.split('.')[-2]}"} & NO_PARTS:
        return set()
    if name in SAVED_BY_OTHERS:
        return found - set(SAVED_BY_OTHERS[name].split())
    part = getattr(importlib.import_module(module), name)
    if issubclass(part, tuple | Exception):
        return set()
    declared = [*part.SAVED.kinds, *part.SAVED.derived] if hasattr(part, "SAVED") else []
    properties = dict(inspect.getmembers_static(part, lambda each: isinstance(each, property)))
    return found - {*declared, *properties}


def test_no_field_is_forgotten():
    forgotten = {(module, node.name): undeclared(module, node) for module, node in classes()}
    assert {part: names for part, names in forgotten.items() if names} == {}


def test_a_new_field_is_noticed():
    source = "class Palette:\n def dim(self): self.brightness = 0"
    (definition,) = ast.parse(source).body
    assert undeclared("n88py.hardware.graphics.palette", definition) == {"brightness"}
