"""Machine code is kept on disk, so that a program's next run need not compile it again.

A key chooses one of a fixed number of files, which bounds the cache's size. Each file starts with a
digest of its key and its code. So a file that is damaged, or holds another key's code, is a miss.
"""

from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

_FILES = 512
_MOST_BYTES = 1 << 18


def cached(folder: Path | None, key: bytes, compile: Callable[[], bytes]) -> bytes:
    if folder is None:
        return compile()
    key = sha256(key).digest()
    path = folder / str(int.from_bytes(key) % _FILES)
    with suppress(OSError), path.open("rb") as file:
        digest, code = file.read(len(key)), file.read(_MOST_BYTES)
        if digest == sha256(key + code).digest():
            return code
    code = compile()
    if len(code) <= _MOST_BYTES:
        with suppress(OSError):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.write_bytes(sha256(key + code).digest() + code)
    return code
