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
_SELDOM_USED = ("prompt_toolkit", "wcwidth")
"""Only the code view imports these, so they stay in an archive and cost the start nothing."""
_UNUSED = ("prompt_toolkit/contrib/", "wcwidth/table_grapheme_overrides/_known")
_SUFFIXES = (".py", ".lark", ".txt", ".mo", ".zlib")
_NOTICE = "hardware/font/NOTICE"
_LEFT_OUT = (
    "commands",
    "compiler/native/llvm/",
    "frontends/terminal",
    "frontends/window",
    "frontends/web/boot",
    "frontends/web/contents",
    "frontends/web/page",
    "frontends/web/poster",
    "frontends/web/tables",
    "frontends/web/words",
    "programs",
)


def parts(files: Mapping[str, bytes], settings: Mapping[str, object]) -> dict[str, bytes]:
    contents = {
        **{f"library/{name}": data for name, data in (*_interpreter(), *_libraries(_LIBRARIES))},
        **{f"files/{name}": data for name, data in files.items()},
        "settings.json": json.dumps(settings).encode(),
    }
    return {
        "boot.py": (_HERE / "boot.py").read_bytes(),
        "contents.zip": _zip(contents),
        "seldom.zip": _zip(dict(_libraries(_SELDOM_USED))),
    }


def _interpreter() -> Iterator[tuple[str, bytes]]:
    """Yields this package's files, but not those that an editor has left beside them."""
    for path in _PACKAGE.rglob("[!.]*"):
        name = path.relative_to(_PACKAGE).as_posix()
        is_wanted = path.suffix in _SUFFIXES and not name.startswith(_LEFT_OUT)
        if is_wanted or name == _NOTICE:
            yield f"n88py/{name}", path.read_bytes()
    for path in demos.folder().glob("*.BAS"):
        yield f"n88py/programs/{path.name}", path.read_bytes()
    yield f"n88py/syntax/{grammar.TABLES.name}", tables.saved()


def _libraries(names: tuple[str, ...]) -> Iterator[tuple[str, bytes]]:
    """Yields the source files, the licences and the version numbers of the libraries."""
    for name in names:
        for file in distribution(name).files or ():
            is_code = file.suffix == ".py" and not file.as_posix().startswith(_UNUSED)
            if is_code or file.name.startswith(("LICENSE", "METADATA")):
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
