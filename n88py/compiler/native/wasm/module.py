"""A module holds some exported functions, and all that they call but do not inline."""

from collections.abc import Collection

from n88py.compiler.native.lir import Function, with_callees
from n88py.compiler.native.slices import Sliced
from n88py.compiler.native.wasm import encoding
from n88py.compiler.native.wasm.encoding import OPCODES, TYPES, sized, unsigned, vector
from n88py.compiler.native.wasm.values import Frame
from n88py.compiler.native.wasm.writer import Writer

_HEADER = "\0asm\1\0\0\0"
_CUSTOM, _TYPE, _IMPORT, _FUNCTION, _EXPORT, _CODE = "\0\1\2\3\7\x0a"
_IS_FUNCTION, _IS_TABLE, _IS_MEMORY = "\0\1\2"
_OF_FUNCTIONS, _ANY_SIZE = "\x70", "\0\0"


class Module:
    """A module imports under Emscripten's names, and exports each function under its number."""

    def __init__(self, exported: Collection[Function]) -> None:
        self.owners: list[object] = []
        """The code points into these objects, so they must live as long as it does."""
        self._signatures: dict[str, str] = {}
        functions = with_callees(exported)
        self._imported = [each for each in functions if not each.blocks]
        self._defined = [
            each for each in functions if each in exported or (each.blocks and not each.is_inline)
        ]
        self._indices = {f: unsigned(n) for n, f in enumerate([*self._imported, *self._defined])}
        self.exported = exported
        self._bodies: list[str] = []

    def write(self) -> Sliced[None]:
        for function in self._defined:
            frame = Frame(self.owners)
            code = yield from Writer(function, frame, self._call, {}).body()
            locals = ["\1" + TYPES[type] for type in frame.types[len(function.parameters) :]]
            self._bodies.append(vector(locals) + code + OPCODES["unreachable"] + OPCODES["end"])

    def binary(self) -> bytes:
        imports = [
            ("memory", _IS_MEMORY + _ANY_SIZE),
            ("wasmTable", _IS_TABLE + _OF_FUNCTIONS + _ANY_SIZE),
            *((f"_{each.name}", _IS_FUNCTION + self._signature(each)) for each in self._imported),
        ]
        exports = [
            sized(str(number)) + _IS_FUNCTION + self._indices[function]
            for number, function in enumerate(self.exported)
        ]
        hints = [
            self._indices[function] + vector([*encoding.hints_in(body)])
            for function, body in zip(self._defined, self._bodies, strict=True)
        ]
        signatures = [*map(self._signature, self._defined)]
        sections = {
            _TYPE: vector(self._signatures),
            _IMPORT: vector([sized("env") + sized(name) + kind for name, kind in imports]),
            _FUNCTION: vector(signatures),
            _EXPORT: vector(exports),
            _CUSTOM: sized("metadata.code.branch_hint") + vector(hints),
            _CODE: vector([sized(encoding.without_hints(body)) for body in self._bodies]),
        }
        return (_HEADER + "".join(id + sized(text) for id, text in sections.items())).encode("l1")

    def _call(self, function: Function, is_direct: bool) -> str:
        if is_direct:
            return OPCODES["call"] + self._indices[function]
        return OPCODES["call_indirect"] + self._signature(function) + "\0"

    def _signature(self, function: Function) -> str:
        text = encoding.signature((each.type for each in function.parameters), function.results)
        return self._signatures.setdefault(text, unsigned(len(self._signatures)))
