"""The keyboard: the keys that are down, and the characters that wait to be read."""

import re
from collections import deque
from collections.abc import Callable, Iterable
from functools import cache
from itertools import chain, islice

from n88py.runtime import saved

BUFFER_SIZE = 16

# Each row of the matrix has eight keys, from bit 0. K marks the keypad, and ~ is no key.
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
_CHARACTERS_OF_KEYS = r"""
    1!ﾇ 2"ﾌ 3#ｱｧ 4$ｳｩ 5%ｴｪ 6&ｵｫ 7'ﾔｬ 8(ﾕｭ 9)ﾖｮ 0ﾜｦ -=ﾎ ^`ﾍ \|ｰ
    Qqﾀ Wwﾃ Eeｲｨ Rrｽ Ttｶ Yyﾝ Uuﾅ Iiﾆ Ooﾗ Ppｾ @~ﾞ [{ﾟ｢
    Aaﾁ Ssﾄ Ddｼ Ffﾊ Ggｷ Hhｸ Jjﾏ Kkﾉ Llﾘ ;+ﾚ :*ｹ ]}ﾑ｣
    Zzﾂｯ Xxｻ Ccｿ Vvﾋ Bbｺ Nnﾐ Mmﾓ ,<ﾈ､ .>ﾙ｡ /?ﾒ･ _ﾛ
"""
"""Each group starts with the name of a key, and has all that it types with SHIFT and KANA."""
_WITH_SHIFT_AND_CTRL = {
    "HOME": (0xAE, 0x3E),
    "XFER": (0xA5, 0xB5),
    "NFER": (0xA1, 0xB1),
    **{f"F{number}": (0x81 + number, 0x91 + number) for number in range(1, 11)},
}
"""The BIOS gives these keys other scan codes while SHIFT or CTRL is down."""


def _bios_word(key: str, code: int) -> int:
    """Returns the scan code as a high byte and the character as a low one, or 0 for an edit key."""
    edits = key in CODES and key not in ("BS", "TAB", "RETURN", "ESC")
    return _BY_SCAN_CODE.index(key) << 8 | (0 if edits else code)


@cache
def _usual_keys() -> dict[int, str]:
    """Returns the key that each character most likely came from."""
    groups = _CHARACTERS_OF_KEYS.split()
    printed = {code: group[0] for group in groups for code in group.encode("cp932")}
    controls = {code: chr(code + ord("@")) for code in range(0x20)}
    named = {code: key for keys in (_GRAPHIC_CODES, CODES) for key, code in keys.items()}
    return controls | printed | named | {ord(" "): "SPACE"}


class _Keystroke(int):
    bios_word: int | None = None
    """The BIOS reports this for the key, where the character alone does not identify it."""
    follows = False
    """This marks the bytes after the first in a function key's text, which the BIOS skips."""


class Struck(_Keystroke):
    """A byte of a character that was typed by hand. A plain int was pasted or piped."""


class Command(_Keystroke):
    """The code of a control key, which the editor obeys. The same code pasted is only data."""


def _keystrokes(data: bytes) -> list[_Keystroke]:
    return [Command(code) if code < 0x20 else Struck(code) for code in data]


def _follows(code: int) -> bool:
    return isinstance(code, _Keystroke) and code.follows


_ORIGINS: dict[str, type[int]] = {"pasted": int, "struck": Struck, "command": Command}
_ORIGIN_NAMES = {kind: name for name, kind in _ORIGINS.items()}


def _described(key: int) -> tuple[int, str, int | None, bool]:
    return int(key), _ORIGIN_NAMES[type(key)], getattr(key, "bios_word", None), _follows(key)


def _key(described: tuple[int, str, int | None, bool]) -> int:
    code, origin, bios_word, follows = described
    saved.require(origin != "command" or code < 0x20 or code in CODES.values())
    if isinstance(key := _ORIGINS[origin](code), _Keystroke):
        key.bios_word, key.follows = bios_word, follows
    return key


_KEY = saved.Row(saved.BYTE, saved.OneOf(*_ORIGINS), saved.Maybe(saved.WORD), saved.FLAG)


class Keyboard:
    SAVED = saved.Fields(
        buffer=saved.Many(saved.Converted(_KEY, _described, _key)),
        _textless=saved.Many(saved.WORD, BUFFER_SIZE),
        function_keys=saved.Many(saved.Bytes(15), 10, 10),
        last_scan_code=saved.BYTE,
        scans=saved.COUNT,
        _scans_at_key=saved.COUNT,
        _scans_at_prompt=saved.COUNT,
        derived="_signal _on_input down _stale_keys has_foreign_keys",
    )

    def __init__(self, signal: Callable[[str], bool], on_input: Callable[[], None]) -> None:
        self.buffer: deque[int] = deque()
        self.function_keys = _FUNCTION_KEYS.split(b"|")
        self.down: set[str] = set()
        self.last_scan_code = 0xFF
        self.scans = 0
        """This counts the times that a program has looked at which keys are down."""
        self._scans_at_key = self._scans_at_prompt = 0
        self._stale_keys: set[str] = set()
        """These keys were down when a program ended, so they do not repeat."""
        self._textless: deque[int] = deque(maxlen=BUFFER_SIZE)
        """These BIOS words are for keys that type nothing. They come before all of `buffer`."""
        self.has_foreign_keys = False
        """The keys came from a state's file, so they must never reach the prompt."""
        self._signal, self._on_input = signal, on_input

    def type(self, data: bytes) -> None:
        """Queues pasted or piped text, however long."""
        self._add(data)

    def strike(self, data: bytes, repeat: bool = False) -> None:
        """Queues the bytes of one keystroke."""
        keypad = f"K{data.decode('latin-1')}"
        word = _bios_word(keypad, data[0]) if keypad in self.down and len(data) == 1 else None
        self._queue(_keystrokes(data), repeat, word)

    def take(self) -> int:
        self._textless.clear()
        return int(self.buffer.popleft())

    def bios_key(self, take: bool = False) -> int | None:
        """Returns the next key as INT 18h does, with its scan code above its character."""
        if self._textless:
            return self._textless.popleft() if take else self._textless[0]
        buffer = self.buffer
        at = next((at for at, code in enumerate(buffer) if not _follows(code)), None)
        if at is None:
            return None
        code = buffer[at]
        if take:
            del buffer[at]
            while at < len(buffer) and _follows(buffer[at]):
                del buffer[at]
        if isinstance(code, _Keystroke) and code.bios_word is not None:
            return code.bios_word
        return _bios_word(_usual_keys()[code], code) if code in _usual_keys() else int(code)

    def press(self, key: str, repeat: bool = False) -> None:
        """Handles a key going down. If it gives a plain character, the caller types that too."""
        self.down.add(key)
        self._on_input()
        self.last_scan_code = _BY_SCAN_CODE.index(key)
        shift, control = "SHIFT" in self.down, "CTRL" in self.down
        word = _bios_word(key, CODES.get(key, 0))
        if key in _WITH_SHIFT_AND_CTRL and (shift or control):
            word = _WITH_SHIFT_AND_CTRL[key][control] << 8
        if key == "STOP" or (control and key == "C"):
            if not self._signal("STOP"):
                self.buffer.clear()
        elif re.fullmatch(r"F\d+", key):
            number = int(key[1:])
            if shift and number <= 5:
                number += 5
            if not self._signal(f"KEY{number}"):
                self._queue(_keystrokes(self.function_keys[number - 1]), repeat, word)
        elif key in CODES:
            if key != "HELP" or not self._signal(key):
                code = CODES[key] - 1 if shift and key == "HOME" else CODES[key]
                self._queue([Command(code)], repeat, word)
        elif control and len(key) == 1 and key > "@":
            code = ord(key) - ord("@")
            self._queue([Command(code)], repeat, word | code)
        elif "GRPH" in self.down and key in _GRAPHIC_CODES:
            self.strike(bytes([_GRAPHIC_CODES[key]]), repeat)
        elif key in ("XFER", "NFER"):
            self._queue([], repeat, word)

    def release(self, key: str) -> None:
        self.down.discard(key)
        self._stale_keys.discard(key)
        self._on_input()
        self.last_scan_code = _BY_SCAN_CODE.index(key) | 0x80

    def forget_steering(self) -> None:
        """Drops the keys that played a program that has ended, so the editor does not get them."""
        self._stale_keys = self.down - {"SHIFT", "CTRL", "GRPH", "CAPS", "KANA"}
        self._textless.clear()
        if self.has_foreign_keys:
            self.buffer.clear()
        if self.scans != self._scans_at_prompt:
            pasted = [code for code in self.buffer if not isinstance(code, Struck | Command)]
            self.buffer.clear()
            self.buffer.extend(pasted)
        self._scans_at_prompt = self.scans

    def matrix_row(self, number: int) -> int:
        """Returns a row of the key matrix, in which a key that is down reads 0."""
        return self._scan(_BY_MATRIX_BIT, number) ^ 0xFF

    def bios_byte(self, address: int) -> int:
        """Reads the PC-98's keyboard work area, in which a key that is down reads 1."""
        if address == _BIOS_COUNT:
            keys = (code for code in self.buffer if not _follows(code))
            return len(list(islice(chain(self._textless, keys), BUFFER_SIZE)))
        shifts = _BY_SCAN_CODE.index("SHIFT") // 8
        return self._scan(_BY_SCAN_CODE, shifts if address == BIOS_SHIFTS else address - BIOS_TABLE)

    def _scan(self, keys: list[str], row: int) -> int:
        self.scans += 1
        if not self.down or row < 0:
            return 0
        down = self.down | {_KEYPAD_TWINS.get(key) for key in self.down}
        return sum(1 << bit for bit, key in enumerate(keys[row * 8 : row * 8 + 8]) if key in down)

    def _queue(self, codes: list[_Keystroke], repeat: bool, bios_word: int | None) -> None:
        """Adds codes to the buffer. With `bios_word`, the BIOS sees them all as that one key."""
        if repeat and self._stale_keys:
            return
        if bios_word is not None:
            for index, code in enumerate(codes):
                code.bios_word, code.follows = bios_word, index > 0
            if not (codes or self.buffer):
                self._textless.append(bios_word)
        # Typing ahead is never lost. Keys that are held, or that only steer a game, would pile up.
        if len(self.buffer) < BUFFER_SIZE or not (repeat or self.scans != self._scans_at_key):
            self._add(codes)
        self._scans_at_key = self.scans

    def _add(self, codes: Iterable[int]) -> None:
        self.has_foreign_keys &= bool(self.buffer)
        self.buffer.extend(codes)
        self._on_input()
