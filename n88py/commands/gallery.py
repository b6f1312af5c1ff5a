"""A survey as one web page, which needs no other file and has no script."""

import os
from base64 import b64encode
from collections import Counter
from collections.abc import Sequence
from html import escape
from pathlib import Path

from n88py.charset import printable
from n88py.frontends.trial import Trial, Verdict
from n88py.storage import media

_HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>n88py survey</title>
<style>
:root { color-scheme: dark; background: #15171c; color: #e6e6e6 }
body { margin: 1.5rem; font: 15px/1.4 system-ui, sans-serif }
h1 { font-size: 1.4rem; margin: 0 }
nav { position: sticky; top: 0; padding: .8rem 0; background: #15171c }
label { margin-right: 1.2rem; white-space: nowrap; cursor: pointer }
main { display: grid; gap: 1.2rem; grid-template-columns: repeat(auto-fill, minmax(320px, 1fr)) }
figure { margin: 0; background: #22252d; overflow-wrap: anywhere }
figure:has([open]) { grid-column: span 2; }
img, .none { display: block; width: 100%; aspect-ratio: 8 / 5; background: #000 }
figcaption { padding: .5rem .7rem }
small, summary { display: block; color: #a8adb8; font-size: .85rem }
summary { display: list-item; cursor: pointer }
pre { overflow-x: auto; font-size: .8rem }
.runs b { color: #6fdc7c } .waits b { color: #63d2ea }
.needs b { color: #f0cf5a } .fails b { color: #ff8078 }
"""


def page(results: list[tuple[Path, Trial]], surveyed: Sequence[Path]) -> str:
    """The page is for others to see, so it does not say where the `surveyed` paths lie."""
    folders = [path if path.is_dir() else path.parent for path, _ in map(media.split, surveyed)]
    counts = Counter(result.verdict for _, result in results)
    filters = [f"body:has(#{v}:checked) figure:not(.{v}) {{ display: none }}" for v in Verdict]
    choices = [
        f'<label><input type="radio" name="show" checked> all {len(results)}</label>',
        *(
            f'<label class="{v}"><input type="radio" name="show" id="{v}"> '
            f"<b>{v}</b> {counts[v]}</label>"
            for v in Verdict
        ),
    ]
    figures = [_figure(*_made_relative(path, result, folders)) for path, result in results]
    body = ["<h1>n88py survey</h1>", "<nav>", *choices, "</nav>", "<main>", *figures, "</main>"]
    return "\n".join([_HEAD, *filters, "</style>", *body, "</html>\n"])


def _made_relative(path: Path, result: Trial, folders: list[Path]) -> tuple[Path, Trial]:
    folder = next(filter(path.is_relative_to, folders))
    detail = result.detail
    for spelling in folder.resolve(), folder.absolute(), folder:
        if spelling.name:
            detail = detail.replace(printable(f"{spelling}{os.sep}"), "")
            detail = detail.replace(printable(str(spelling.absolute())), ".")
    return path.relative_to(folder), result._replace(detail=detail)


def _figure(path: Path, result: Trial) -> str:
    name, source = _text(path.name), b64encode(result.picture).decode()
    picture = f'<img alt="The screen of {name}" src="data:image/png;base64,{source}">'
    rows = "\n".join(map(_text, result.text.split("\n")))
    text = f'<details><summary>Its text</summary><pre lang="ja">{rows}</pre></details>'
    return "".join(
        [
            f'<figure class="{result.verdict}">',
            picture if source else '<div class="none"></div>',
            f'<figcaption><strong lang="ja">{name}</strong> <b>{result.verdict}</b> ',
            f'{_text(result.detail)}<small lang="ja">{_text(str(path))}</small>',
            text if result.text.strip() else "",
            "</figcaption></figure>",
        ]
    )


def _text(text: str) -> str:
    return escape(printable(text))
