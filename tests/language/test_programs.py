"""Each NAME.bas must print NAME.out, on both back ends. NAME.in holds any keys.

A NAME.typed is a sequence of lines for the prompt instead of a program.
"""

from pathlib import Path

import pytest

from n88py import BasicError

HERE = Path(__file__).parent


def cases(pattern):
    paths = sorted(HERE.glob(f"*/{pattern}"))
    return pytest.mark.parametrize("path", paths, ids=[f"{p.parent.name}/{p.stem}" for p in paths])


def trimmed(text):
    return [line.rstrip() for line in text.rstrip().splitlines()]


def expected(path):
    return trimmed(path.with_suffix(".out").read_text("utf-8"))


@cases("*.bas")
def test_program(boot, path, back_end):
    keys = path.with_suffix(".in")
    machine = back_end(boot(path.read_bytes(), keys.read_text("utf-8") if keys.exists() else ""))
    try:
        assert machine.run(seconds=600) in ("ended", "stopped")
    except BasicError as error:
        machine.pc.text.say(str(error).encode())
    assert trimmed(machine.output.getvalue()) == expected(path)


@cases("*.typed")
def test_typed(boot, path, back_end):
    typed = path.read_text("utf-8")
    machine = back_end(boot(keys=typed))
    machine.prompt().converse()
    banner, *shown = trimmed(machine.output.getvalue())
    assert "n88py" in banner
    echoes = trimmed(typed)
    replies = [line for line in shown if not (echoes[:1] == [line] and echoes.pop(0))]
    assert [line for line in replies if line != "Ok"] == expected(path)
