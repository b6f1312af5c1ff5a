"""Writes the page: this interpreter, the libraries that it needs, and the user's files."""

import base64
import gzip
import html
import json
import zipfile
from collections.abc import Iterator, Mapping
from importlib.metadata import distribution
from io import BytesIO
from pathlib import Path
from string import Template

from n88py import demos
from n88py.frontends.web import runtime, tables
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
    "frontends/web/page",
    "frontends/web/tables",
    "programs",
)


def page(
    files: Mapping[str, bytes], settings: Mapping[str, object], inside: Mapping[str, bytes] | None
) -> str:
    """Returns the HTML, with `settings` for `host.py`. Pyodide is `inside`, or else on the CDN."""
    contents = {
        **{f"library/{name}": data for name, data in (*_interpreter(), *_libraries())},
        **{f"files/{name}": data for name, data in files.items()},
        "boot.py": (_HERE / "boot.py").read_bytes(),
        "settings.json": json.dumps(settings).encode(),
    }
    parts = {"contents.zip": _zip(contents), **(inside or {})}
    packed = {name: base64.b64encode(_gzip(data)).decode() for name, data in parts.items()}
    return Template(_text("page.html")).substitute(
        title=html.escape(str(settings["program"] or "n88py")),
        run="Restart" if settings["program"] else "Demos",
        origin="'none'" if inside else runtime.CDN,
        style=_text("page.css"),
        script=_text("page.js"),
        parts=json.dumps({"cdn": "" if inside else runtime.CDN, "inside": packed}),
    )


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


def _gzip(data: bytes) -> bytes:
    """Compresses without `gzip.compress`, which would name the operating system in the header."""
    packed = BytesIO()
    with gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=6, mtime=0) as file:
        file.write(data)
    return packed.getvalue()


def _text(name: str) -> str:
    return (_HERE / name).read_text("utf-8")
