"""A survey as one web page, which needs no other file and has no script."""

from base64 import b64encode
from collections import Counter
from collections.abc import Sequence
from html import escape
from pathlib import Path

from n88py.charset import printable
from n88py.frontends.trial import Trial, Verdict
from n88py.messages import Message, translate, wants_japanese
from n88py.storage import media

_NO_PICTURE = '<div class="none"></div>'
_HEAD = """<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
:root { color-scheme: dark; background: #15171c; color: #e6e6e6 }
body { margin: 1.5rem; font: 15px/1.4 system-ui, sans-serif }
body > span { position: absolute; top: 0 }
h1 { font-size: 1.4rem; margin: 0 }
nav { position: sticky; top: 0; padding: .8rem 0; background: #15171c }
nav a { display: inline-block; padding: .3rem .6rem; color: inherit; text-decoration: none }
main { --card: minmax(min(320px, 100%), 1fr) }
main { display: grid; gap: 1.2rem; grid-template-columns: repeat(auto-fill, var(--card)) }
figure { margin: 0; background: #22252d; overflow-wrap: anywhere }
@media (min-width: 760px) { figure:has([open]) { grid-column: span 2 } }
img, .none { display: block; width: 100%; aspect-ratio: 8 / 5; background: #000 }
figcaption { padding: .5rem .7rem }
small, summary { display: block; color: #a8adb8; font-size: .85rem }
summary { display: list-item; cursor: pointer }
pre { overflow-x: auto; font-size: .8rem }
.runs b { color: #6fdc7c } .waits b { color: #63d2ea }
.needs b { color: #f0cf5a } .fails b { color: #ff8078 }
"""


def page(results: list[tuple[Path, Trial]], surveyed: Sequence[Path]) -> str:
    """Returns the HTML. Others will see it, so it does not say where the surveyed paths lie."""
    folders = [path if path.is_dir() else path.parent for path, _ in map(media.split, surveyed)]
    counts = Counter(result.verdict for _, result in results)
    # Each filter is a link to the top of the page, so that choosing it also scrolls there.
    tops = [f'<span id="{verdict}"></span>' for verdict in Verdict]
    filters = [f"#{v}:target ~ main figure:not(.{v}) {{ display: none }}" for v in Verdict]
    chosen = ["body:not(:has(:target)) .all", *(f"#{v}:target ~ nav .{v}" for v in Verdict)]
    filters.append(f"{', '.join(chosen)} {{ background: #3a3f4d; border-radius: .3rem }}")
    choices = [f'<a class="all" href="#">{translate("all {}", len(results))}</a>']
    choices += [f'<a class="{v}" href="#{v}"><b>{v.label}</b> {counts[v]}</a>' for v in Verdict]
    figures = [_figure(path, result, folders) for path, result in results]
    body = ["<h1>n88py survey</h1>", "<nav>", *choices, "</nav>", "<main>", *figures, "</main>"]
    start = f'<!DOCTYPE html>\n<html lang="{"ja" if wants_japanese() else "en"}">'
    head = [start, _HEAD, *filters, "</style>", "<title>n88py survey</title>"]
    return "\n".join([*head, *tops, *body, "</html>\n"])


def _made_relative(part: object, folder: Path) -> object:
    """Returns a message, or one of its arguments, with the paths in `folder` made relative."""
    if isinstance(part, Message):
        return Message(part.template, *(_made_relative(each, folder) for each in part.arguments))
    if isinstance(part, str | Path):
        path = Path(printable(str(part)))
        for spelling in folder.resolve(), folder.absolute(), folder:
            root = Path(printable(str(spelling)))
            if root.name and (root in path.parents or path == root.absolute()):
                return path.relative_to(root)
    return part


def _figure(path: Path, result: Trial, folders: list[Path]) -> str:
    folder = next(filter(path.is_relative_to, folders))
    # The report of an internal error is no Message, and any path may be hidden in its text.
    detail = _made_relative(result.detail, folder) if isinstance(result.detail, Message) else ""
    name, source = _text(path.name), b64encode(result.picture).decode()
    alternative = _text(Message("The screen of {}", path.name))
    picture = f'<img alt="{alternative}" src="data:image/png;base64,{source}">'
    rows = "\n".join(map(_text, result.text.split("\n")))
    summary = translate("Its text")
    text = f'<details><summary>{summary}</summary><pre lang="ja">{rows}</pre></details>'
    return (
        f'<figure class="{result.verdict}">{picture if source else _NO_PICTURE}'
        f'<figcaption><strong lang="ja">{name}</strong> <b>{result.verdict.label}</b> '
        f'{_text(detail)}<small lang="ja">{_text(path.relative_to(folder))}</small>'
        f"{text if result.text.strip() else ''}</figcaption></figure>"
    )


def _text(value: object) -> str:
    return escape(value.for_user() if isinstance(value, Message) else printable(str(value)))
