"""Finds the opcodes that only NEC's V30 has. A 386 would take some of them for other instructions.

A call into Python for each instruction would be too slow. So each page that holds code is searched
for their bytes, and only the addresses where those occur are watched.
"""

import re
from collections.abc import Callable
from typing import Any

import unicorn

from n88py.runtime.errors import unavailable

PAGE = 0x1000
_AFTER_0F = {
    **{code: ("TEST1", "CLR1", "SET1", "NOT1")[code >> 1 & 3] for code in range(0x10, 0x20)},
    **{0x20: "ADD4S", 0x22: "SUB4S", 0x26: "CMP4S", 0x28: "ROL4", 0x2A: "ROR4"},
    **{0x31: "INS", 0x39: "INS", 0x33: "EXT", 0x3B: "EXT", 0xFF: "BRKEM"},
}
_NAMES = {
    **{bytes([0x0F, code]): name for code, name in _AFTER_0F.items()},
    **{
        bytes([prefix, comparison]): name
        for prefix, name in ((0x64, "REPNC"), (0x65, "REPC"))
        for comparison in b"\xa6\xa7\xae\xaf"
    },
}
_OPCODE = re.compile(b"|".join(map(re.escape, _NAMES)))
_PREFIXES, _MOST_PREFIXES = b"\x26\x2e\x36\x3e\xf0\xf2\xf3", 2


class CodePages:
    """The pages that hold code. A page cannot be executed until `add` has searched it."""

    def __init__(self, uc: Any, ram: bytearray, guarded: Callable[..., Callable[..., int]]) -> None:
        self._uc, self._ram, self._hook = uc, ram, guarded(self._refuse)
        self._pages: dict[int, tuple[bytearray, list[int]]] = {}
        """Each page's address maps to its bytes at the last search, and to its hooks."""

    def add(self, address: int) -> None:
        start = address - address % PAGE
        self._uc.mem_protect(start, PAGE, unicorn.UC_PROT_ALL)
        self._search(start)

    def refresh(self) -> None:
        """Searches each page that has changed again, and has unicorn translate it again."""
        for start, (searched, hooks) in list(self._pages.items()):
            if not self._ram.startswith(searched, start):
                self._uc.ctl_remove_cache(start, start + PAGE)
                for hook in hooks:
                    self._uc.hook_del(hook)
                self._search(start)

    def _search(self, start: int) -> None:
        page = self._ram[start : start + PAGE + _MOST_PREFIXES + 1]
        found = [start + match.start() for match in _OPCODE.finditer(page)]
        hooks = [
            self._uc.hook_add(unicorn.UC_HOOK_CODE, self._hook, begin=at - _MOST_PREFIXES, end=at)
            for at in found
        ]
        self._pages[start] = page, hooks

    def _refuse(self, address: int, size: int) -> None:
        code = bytes(self._ram[address : address + _MOST_PREFIXES + 2]).lstrip(_PREFIXES)
        if name := _NAMES.get(code[:2]):
            raise unavailable("the V30's instruction {}", name)
