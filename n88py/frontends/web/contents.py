"""Packs what Python needs in the page: this interpreter, its libraries, and the user's files."""

import json
import zipfile
from collections.abc import Iterator, Mapping
from importlib.metadata import distribution
from io import BytesIO
from pathlib import Path

from n88py import demos
from n88py.frontends.web import tables
from n88py.syntax import grammar

_HERE = Path(__file__).parent
_PACKAGE = _HERE.parents[1]
_LIBRARIES = ("charset-normalizer", "lark", "platformdirs")
_SUFFIXES = (".py", ".lark", ".txt", ".mo", ".zlib")
_NOTICE = "hardware/font/NOTICE"
_NATIVE_STUB = "compiler/native/__init__.py"
_LEFT_OUT = (
    "commands",
    "compiler/native/",
    "frontends/terminal",
    "frontends/window",
    "frontends/web/contents",
    "frontends/web/page",
    "frontends/web/tables",
    "programs",
)


def parts(files: Mapping[str, bytes], settings: Mapping[str, object]) -> dict[str, bytes]:
    contents = {
        **{f"library/{name}": data for name, data in (*_interpreter(), *_libraries())},
        **{f"files/{name}": data for name, data in files.items()},
        "boot.py": (_HERE / "boot.py").read_bytes(),
        "settings.json": json.dumps(settings).encode(),
    }
    return {"contents.zip": _zip(contents)}


def _interpreter() -> Iterator[tuple[str, bytes]]:
    """Yields this package's files, but not those that an editor has left beside them."""
    for path in _PACKAGE.rglob("[!.]*"):
        name = path.relative_to(_PACKAGE).as_posix()
        is_wanted = path.suffix in _SUFFIXES and not name.startswith(_LEFT_OUT)
        if is_wanted or name in (_NATIVE_STUB, _NOTICE):
            yield f"n88py/{name}", path.read_bytes()
    for path in demos.folder().glob("*.BAS"):
        yield f"n88py/programs/{path.name}", path.read_bytes()
    yield f"n88py/syntax/{grammar.TABLES.name}", tables.saved()


def _libraries() -> Iterator[tuple[str, bytes]]:
    """Yields the source files and the licences of the libraries."""
    for name in _LIBRARIES:
        for file in distribution(name).files or ():
            if file.suffix == ".py" or file.name.startswith("LICENSE"):
                yield file.as_posix(), file.read_binary()


def _zip(contents: Mapping[str, bytes]) -> bytes:
    """Returns an archive that holds no dates, and is the same on every system.

    It is compressed later, as a whole, because the browser undoes that sooner than Python would.
    """
    data = BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, member in sorted(contents.items()):
            header = zipfile.ZipInfo(name)
            header.create_system = 0
            archive.writestr(header, member)
    return data.getvalue()
