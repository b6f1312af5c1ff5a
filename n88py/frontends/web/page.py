"""Writes the page: this interpreter, the libraries that it needs, and the user's files."""

import base64
import gzip
import html
import json
from collections.abc import Mapping, Sequence
from io import BytesIO
from pathlib import Path
from string import Template

from n88py.frontends.graphical.pad import key_label
from n88py.frontends.web import contents, runtime, words
from n88py.frontends.web.poster import Poster
from n88py.messages import Message

_HERE = Path(__file__).parent
_STYLES = ("page", "menu", "pad", "layout", "code", "files")
_USUAL_KEYS = ("ESC", "RETURN", "SPACE")
_SUBTITLE = Message("N88-BASIC(86) in your browser")
_NO_SCRIPT = Message("This page needs JavaScript.")


def page(
    files: Mapping[str, bytes],
    settings: Mapping[str, object],
    inside: Mapping[str, bytes] | None,
    poster: Poster | None,
    pad: Sequence[str],
) -> str:
    """Returns the HTML, with `settings` for `host.py`. Pyodide is `inside`, or else on the CDN.

    A page with no program has no poster. `pad` names keys for a touch screen, beyond the usual.
    """
    parts = {**contents.parts(files, settings), **(inside or {})}
    packed = {name: _base64(_gzip(data)) for name, data in parts.items()}
    heading, subtitle, png = poster or Poster("n88py", _SUBTITLE, b"")
    restart, keys = Message("Restart") if poster else Message("Demos"), _keys(pad)
    return Template(_text("page.html")).substitute(
        title=html.escape(str(settings["program"] or heading)),
        heading=html.escape(heading),
        subtitle=html.escape(subtitle),
        translates_subtitle="no" if poster else "yes",
        no_script=f'{_NO_SCRIPT} <span lang="ja">{_NO_SCRIPT.in_japanese()}</span>',
        picture=f'<img alt="" src="data:image/png;base64,{_base64(png)}">' if png else "",
        play="autofocus" if poster else "hidden",
        restart=restart,
        keys="".join(map(_button, keys)),
        japanese=_japanese(_SUBTITLE, restart, *map(key_label, keys)),
        origin="'none'" if inside else runtime.CDN,
        style="".join(_text(f"{name}.css") for name in _STYLES),
        files=_text("files.html"),
        modules=json.dumps({"imports": _modules()}),
        parts=json.dumps({"cdn": "" if inside else runtime.CDN, "inside": packed}),
    )


def _japanese(*filled_in: Message) -> str:
    """Returns the table for `words.js`. Every page has it, whatever its author's language."""
    messages = dict.fromkeys([*(Message(text) for _, text in words.in_files()), *filled_in])
    return json.dumps([(message, message.in_japanese()) for message in messages])


def _keys(pad: Sequence[str]) -> list[str]:
    """The first key is furthest from the thumb."""
    escape, *nearest = _USUAL_KEYS
    return [escape, *(key for key in dict.fromkeys(pad) if key not in _USUAL_KEYS), *nearest]


def _button(key: str) -> str:
    return f'<button value="{html.escape(key)}">{html.escape(key_label(key))}</button>'


def _modules() -> dict[str, str]:
    """Returns each script as a URL that holds it, so that the scripts can import one another."""
    scripts = {path.name: _text(path.name).encode() for path in sorted(_HERE.glob("[!.]*.js"))}
    return {
        name: f"data:text/javascript;base64,{_base64(script)}" for name, script in scripts.items()
    }


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _gzip(data: bytes) -> bytes:
    """Compresses without `gzip.compress`, which would name the operating system in the header."""
    packed = BytesIO()
    with gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=6, mtime=0) as file:
        file.write(data)
    return packed.getvalue()


def _text(name: str) -> str:
    return (_HERE / name).read_text("utf-8")
