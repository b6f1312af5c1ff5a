"""The first Python that a page runs. It is `sitecustomize` there, so it runs before Pyodide's own.

Most of a start is spent in compiling source, as a page can hold no bytecode for a Python that its
author lacks. So the browser keeps what has been compiled, for the next visit.
"""

import gc
import marshal
import sys
import zipimport
from _imp import source_hash
from importlib.machinery import SourceFileLoader
from types import CodeType

_CONTENTS = "/page"
_LIBRARY = f"{_CONTENTS}/library"
_UNUSED = ("/tests/", "/f2py/", "/random/", "/testing/", "/distutils/")


class Bytecode:
    """Holds the compiled form of each module, with a hash of the source that it was made from."""

    def __init__(self, path: str) -> None:
        self._is_changed = False
        self._modules: dict[str, tuple[bytes, bytes]] = {}
        try:
            with open(path, "rb") as file:  # noqa: PTH123 (pathlib would be compiled twice)
                self._modules = marshal.loads(file.read())
        except (OSError, EOFError, ValueError):
            pass

    def compile(self, path: str, source: bytes) -> CodeType:
        digest = source_hash(sys.hexversion, source)
        known, packed = self._modules.get(path, (b"", b""))
        if known == digest:
            code: CodeType = marshal.loads(packed)
        else:
            code = compile(source, path, "exec", dont_inherit=True)
            self._modules[path], self._is_changed = (digest, marshal.dumps(code)), True
        return code

    def news(self) -> bytes | None:
        """Returns all that is to be kept, if anything has been compiled since the last call."""
        is_changed, self._is_changed = self._is_changed, False
        return marshal.dumps(self._modules) if is_changed else None


def unpack() -> None:
    """Makes n88py and its libraries importable."""
    from pathlib import Path
    from zipfile import ZipFile

    with ZipFile("/contents.zip") as contents, ZipFile("/numpy.whl") as wheel:
        contents.extractall(_CONTENTS)
        # Installing the whole of numpy would take a second longer.
        code = (name for name in wheel.namelist() if name.endswith((".py", ".so")))
        wheel.extractall(_LIBRARY, [n for n in code if not any(map(n.__contains__, _UNUSED))])
    Path("/contents.zip").unlink()
    Path("/numpy.whl").unlink()
    # The current folder is a drive, so nothing may be imported from it.
    sys.path[:] = _LIBRARY, *filter(None, sys.path), "/seldom.zip"


if __name__ == "sitecustomize":
    gc.disable()  # Importing makes no garbage. The host enables the collector once it has started.
    bytecode = Bytecode("/bytecode")
    # Left alone, zipimport would compile each module of the standard library twice.
    zipimport._compile_source = bytecode.compile  # type: ignore[attr-defined]
    SourceFileLoader.source_to_code = lambda _, data, path, *__: bytecode.compile(path, data)  # type: ignore[method-assign]
