"""Writes the page: this interpreter, the libraries that it needs, and the user's files."""

import base64
import gzip
import html
import json
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from string import Template

from n88py.frontends.web import contents, runtime

_HERE = Path(__file__).parent


def page(
    files: Mapping[str, bytes], settings: Mapping[str, object], inside: Mapping[str, bytes] | None
) -> str:
    """Returns the HTML, with `settings` for `host.py`. Pyodide is `inside`, or else on the CDN."""
    parts = {**contents.parts(files, settings), **(inside or {})}
    packed = {name: base64.b64encode(_gzip(data)).decode() for name, data in parts.items()}
    return Template(_text("page.html")).substitute(
        title=html.escape(str(settings["program"] or "n88py")),
        run="Restart" if settings["program"] else "Demos",
        origin="'none'" if inside else runtime.CDN,
        style=_text("page.css") + _text("files.css"),
        files=_text("files.html"),
        modules=json.dumps({"imports": _modules()}),
        parts=json.dumps({"cdn": "" if inside else runtime.CDN, "inside": packed}),
    )


def _modules() -> dict[str, str]:
    """Returns each script as a URL that holds it, so that the scripts can import one another."""
    scripts = {path.name: _text(path.name).encode() for path in sorted(_HERE.glob("[!.]*.js"))}
    return {
        name: f"data:text/javascript;base64,{base64.b64encode(script).decode()}"
        for name, script in scripts.items()
    }


def _gzip(data: bytes) -> bytes:
    """Compresses without `gzip.compress`, which would name the operating system in the header."""
    packed = BytesIO()
    with gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=6, mtime=0) as file:
        file.write(data)
    return packed.getvalue()


def _text(name: str) -> str:
    return (_HERE / name).read_text("utf-8")
