"""The parser's tables for a page, which cannot wait for Lark to build them.

Lark's own saved form would differ from one user to the next. It names the user's cache folder, and
it numbers the states in whatever order its sets happened to have.
"""

import pickle
from io import BytesIO
from typing import Any

from n88py.syntax import grammar

_SHIFT = 0
_PROTOCOL = 5


def saved() -> bytes:
    """Returns the tables as bytes that `Lark.load` can read."""
    file = BytesIO()
    grammar.load().save(file, exclude_options=["cache"])
    lark = pickle.loads(file.getvalue())
    lark["data"]["parser"]["parser"] = _renumbered(lark["data"]["parser"]["parser"])
    file = BytesIO()
    pickler = pickle.Pickler(file, _PROTOCOL)
    pickler.fast = True  # Otherwise the bytes depend on which equal strings are one object.
    pickler.dump(lark)
    return file.getvalue()


def _renumbered(table: dict[str, Any]) -> dict[str, Any]:
    """Numbers the tokens by name, and the states in the order in which they are first reached."""
    tokens = sorted(map(str, table["tokens"].values()))
    reached = list(table["start_states"].values())
    states: dict[int, dict[int, tuple[int, object]]] = {}
    for number, state in enumerate(reached):
        actions = {table["tokens"][token]: act for token, act in table["states"][state].items()}
        states[number] = {}
        for token, (action, target) in sorted(actions.items()):
            if action == _SHIFT:
                if target not in reached:
                    reached.append(target)
                target = reached.index(target)
            states[number][tokens.index(token)] = action, target
    ends = {
        kind: {start: reached.index(state) for start, state in table[kind].items()}
        for kind in ("start_states", "end_states")
    }
    return {"tokens": dict(enumerate(tokens)), "states": states, **ends}
