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
from n88py.frontends.web import runtime
from n88py.syntax import grammar

_HERE = Path(__file__).parent
_PACKAGE = _HERE.parents[1]
_LIBRARIES = ("charset-normalizer", "lark", "platformdirs")
_SAYS_NO = "compiler/native/__init__.py"
_LEFT_OUT = (
    "commands",
    "compiler/native/",
    "frontends/terminal",
    "frontends/window",
    "frontends/web/page",
    "programs",
)


def page(
    files: Mapping[str, bytes], settings: Mapping[str, object], inside: Mapping[str, bytes] | None
) -> str:
    """`settings` are those that `host.py` reads. Without the runtime `inside`, it uses the CDN."""
    contents = {
        **{f"library/{name}": data for name, data in (*_interpreter(), *_libraries())},
        **{f"files/{name}": data for name, data in files.items()},
        "boot.py": (_HERE / "boot.py").read_bytes(),
        "settings.json": json.dumps(settings).encode(),
    }
    parts = {"contents.zip": _zip(contents), **(inside or {})}
    packed = {
        name: base64.b64encode(gzip.compress(data, 6, mtime=0)).decode()
        for name, data in parts.items()
    }
    return Template(_text("page.html")).substitute(
        title=html.escape(str(settings["program"] or "n88py")),
        run="Restart" if settings["program"] else "Demos",
        origin="'none'" if inside else runtime.CDN,
        style=_text("page.css"),
        script=_text("page.js"),
        parts=json.dumps({"cdn": "" if inside else runtime.CDN, "inside": packed}),
    )


def _interpreter() -> Iterator[tuple[str, bytes]]:
    for path in sorted(filter(Path.is_file, _PACKAGE.rglob("*"))):
        name = path.relative_to(_PACKAGE).as_posix()
        if name == _SAYS_NO or not (name.startswith(_LEFT_OUT) or path.suffix == ".pyc"):
            yield f"n88py/{name}", path.read_bytes()
    for path in sorted(demos.folder().glob("*.BAS")):
        yield f"n88py/programs/{path.name}", path.read_bytes()
    tables = BytesIO()
    grammar.load().save(tables)
    yield f"n88py/syntax/{grammar.TABLES.name}", tables.getvalue()


def _libraries() -> Iterator[tuple[str, bytes]]:
    """Their source, with their licences."""
    for name in _LIBRARIES:
        for file in distribution(name).files or ():
            if file.suffix == ".py" or file.name.startswith("LICENSE"):
                yield file.as_posix(), file.read_binary()


def _zip(contents: Mapping[str, bytes]) -> bytes:
    """With no dates. It is compressed as a whole, which the browser undoes sooner than Python."""
    data = BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, member in contents.items():
            archive.writestr(zipfile.ZipInfo(name), member)
    return data.getvalue()


def _text(name: str) -> str:
    return (_HERE / name).read_text("utf-8")
