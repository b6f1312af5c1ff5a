"""Which keys are down, and the characters that wait to be read."""

import re
from collections import deque
from collections.abc import Callable

BUFFER_SIZE = 16

# Eight keys to a row, from bit 0. K is the keypad, and ~ is no key.
_MATRIX = r"""
    K0 K1 K2 K3 K4 K5 K6 K7             K8 K9 K* K+ K= K, K. RETURN
    @ A B C D E F G                     H I J K L M N O
    P Q R S T U V W                     X Y Z [ \ ] ^ -
    0 1 2 3 4 5 6 7                     8 9 : ; , . / _
    HOME UP RIGHT DEL GRPH KANA SHIFT CTRL      STOP F1 F2 F3 F4 F5 SPACE ESC
    TAB DOWN LEFT HELP COPY K- K/ CAPS          ROLLUP ROLLDOWN ~ ~ ~ ~ ~ ~
    F6 F7 F8 F9 F10 BS INS DEL
"""
_SCAN_CODES = r"""
    ESC 1 2 3 4 5 6 7                   8 9 0 - ^ \ BS TAB
    Q W E R T Y U I                     O P @ [ RETURN A S D
    F G H J K L ; :                     ] Z X C V B N M
    , . / _ SPACE XFER ROLLUP ROLLDOWN  INS DEL UP LEFT RIGHT DOWN HOME HELP
    K- K/ K7 K8 K9 K* K4 K5             K6 K+ K1 K2 K3 K= K0 K,
    K. NFER ~ ~ ~ ~ ~ ~                 ~ ~ ~ ~ ~ ~ ~ ~
    STOP COPY F1 F2 F3 F4 F5 F6         F7 F8 F9 F10 ~ ~ ~ ~
    SHIFT CAPS KANA GRPH CTRL
"""
_BY_MATRIX_BIT, _BY_SCAN_CODE = _MATRIX.split(), _SCAN_CODES.split()
KEYS = tuple(key for key in _BY_SCAN_CODE if key != "~")
_BIOS_COUNT, BIOS_TABLE, BIOS_SHIFTS = 0x528, 0x52A, 0x53A

CODES = {
    "HELP": 1,
    "BS": 8,
    "TAB": 9,
    "HOME": 12,
    "RETURN": 13,
    "INS": 18,
    "ESC": 27,
    "RIGHT": 28,
    "LEFT": 29,
    "UP": 30,
    "DOWN": 31,
    "DEL": 127,
    "ROLLUP": 0xF8,
    "ROLLDOWN": 0xF9,
}
_KEYPAD_TWINS = {"DOWN": "K2", "LEFT": "K4", "RIGHT": "K6", "UP": "K8"}
_GRAPHIC_RUNS = {
    0x80: "Z X C V B N M , . ; @ ^ - P L K2 K, K8 K3 K1 : K* K= / K7 K9 K0 K. Q W A S",
    0xE0: r"K+ K4 K5 K6 E R D F I O J K G H T Y U \ 5 6 7 8 9 0",
}
_GRAPHIC_CODES = {
    key: code
    for first, keys in _GRAPHIC_RUNS.items()
    for code, key in enumerate(keys.split(), first)
}
_FUNCTION_KEYS = b'load "|auto |go to |list |run\r|save "|key |print |edit .\r|cont\r'


def scan_code_of(code: int) -> tuple[int, bool]:
    """Of a key that gives this character, or 0; and whether the BIOS gives that key none."""
    named = {32: "SPACE"} | {value: key for key, value in CODES.items()}
    key = named.get(code, chr(code).upper())
    edits = key in CODES and key not in ("BS", "TAB", "RETURN", "ESC")
    return _BY_SCAN_CODE.index(key) if key in KEYS else 0, edits


class Struck(int):
    """A byte of a character that was typed by hand. A plain int was pasted or piped."""


class Command(int):
    """The code of a control key, which the editor obeys. The same code pasted is only data."""


class Keyboard:
    def __init__(self, signal: Callable[[str], bool], on_input: Callable[[], None]) -> None:
        self.buffer: deque[int] = deque()
        self.function_keys = _FUNCTION_KEYS.split(b"|")
        self.down: set[str] = set()
        self.last_scan_code = 0xFF
        self.scans = 0
        """How often a program has looked at which keys are down."""
        self._scans_at_key = self._scans_at_prompt = 0
        self._spent: set[str] = set()
        """Keys that were down when a program ended, and do not repeat."""
        self._signal, self._on_input = signal, on_input

    def type(self, data: bytes) -> None:
        """Queues pasted or piped text, however long."""
        self.buffer.extend(data)
        self._on_input()

    def strike(self, data: bytes, repeat: bool = False) -> None:
        """Queues what one keystroke gives."""
        self._queue([Command(code) if code < 0x20 else Struck(code) for code in data], repeat)

    def take(self) -> int:
        return int(self.buffer.popleft())

    def press(self, key: str, repeat: bool = False) -> None:
        """A key goes down. If that gives a plain character, the caller types it as well."""
        self.down.add(key)
        self._on_input()
        self.last_scan_code = _BY_SCAN_CODE.index(key)
        shift, control = "SHIFT" in self.down, "CTRL" in self.down
        if key == "STOP" or (control and key == "C"):
            if not self._signal("STOP"):
                self.buffer.clear()
        elif re.fullmatch(r"F\d+", key):
            number = int(key[1:])
            if shift and number <= 5:
                number += 5
            if not self._signal(f"KEY{number}"):
                self.strike(self.function_keys[number - 1], repeat)
        elif key in CODES:
            if key != "HELP" or not self._signal(key):
                code = CODES[key] - 1 if shift and key == "HOME" else CODES[key]
                self._queue([Command(code)], repeat)
        elif control and len(key) == 1 and key > "@":
            self.strike(bytes([ord(key) - ord("@")]), repeat)
        elif "GRPH" in self.down and key in _GRAPHIC_CODES:
            self.strike(bytes([_GRAPHIC_CODES[key]]), repeat)

    def release(self, key: str) -> None:
        self.down.discard(key)
        self._spent.discard(key)
        self.last_scan_code = _BY_SCAN_CODE.index(key) | 0x80

    def forget_steering(self) -> None:
        """A program has ended. The keys that played it are not meant for the editor."""
        self._spent = self.down - {"SHIFT", "CTRL", "GRPH", "CAPS", "KANA"}
        if self.scans != self._scans_at_prompt:
            pasted = [code for code in self.buffer if not isinstance(code, Struck | Command)]
            self.buffer.clear()
            self.buffer.extend(pasted)
        self._scans_at_prompt = self.scans

    def matrix_row(self, number: int) -> int:
        """A key that is down reads 0."""
        return self._scan(_BY_MATRIX_BIT, number) ^ 0xFF

    def bios_byte(self, address: int) -> int:
        """The PC-98's keyboard work area, where a key that is down reads 1."""
        if address == _BIOS_COUNT:
            return min(len(self.buffer), BUFFER_SIZE)
        shifts = _BY_SCAN_CODE.index("SHIFT") // 8
        return self._scan(_BY_SCAN_CODE, shifts if address == BIOS_SHIFTS else address - BIOS_TABLE)

    def _scan(self, keys: list[str], row: int) -> int:
        self.scans += 1
        if not self.down or row < 0:
            return 0
        down = self.down | {_KEYPAD_TWINS.get(key) for key in self.down}
        return sum(1 << bit for bit, key in enumerate(keys[row * 8 : row * 8 + 8]) if key in down)

    def _queue(self, codes: list[int], repeat: bool) -> None:
        if repeat and self._spent:
            return
        # Typing ahead is never lost. Keys that are held, or that only steer a game, would pile up.
        if len(self.buffer) < BUFFER_SIZE or not (repeat or self.scans != self._scans_at_key):
            self.buffer.extend(codes)
            self._on_input()
        self._scans_at_key = self.scans
