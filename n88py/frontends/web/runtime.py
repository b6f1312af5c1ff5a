"""Pyodide, which is Python for the browser. For an offline page it is fetched once and kept."""

import json
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from n88py import folders

VERSION = "314.0.8"
CDN = f"https://cdn.jsdelivr.net/pyodide/v{VERSION}/full/"

_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip")
_LOCK = "pyodide-lock.json"
_NUMPY, _PYTHON, _PLATFORM = "2.6.0", "3.14", "pyemscripten_2026_0_wasm32"


class CannotFetch(Exception):
    """It says why, in one line."""


def files(announce: Callable[[str], None]) -> dict[str, bytes]:
    """By the names that the CDN has them under, although pip's numpy is a later one."""
    npm = ["pack", f"pyodide@{VERSION}"]
    pip = ["download", f"numpy=={_NUMPY}", "--no-deps", "--only-binary=:all:"]
    pip += ["--python-version", _PYTHON, "--platform", _PLATFORM]
    package = _cached(f"pyodide-{VERSION}.tgz", "npm", npm, announce)
    wheel = _cached(f"numpy-{_NUMPY}-*-{_PLATFORM}.whl", "pip", pip, announce)
    try:
        with tarfile.open(package) as archive:
            members = ((name, archive.extractfile(f"package/{name}")) for name in (*_FILES, _LOCK))
            found = {name: member.read() for name, member in members if member}
    except (tarfile.TarError, EOFError, KeyError):
        raise CannotFetch(f"{package} is damaged; delete it and try again") from None
    name = json.loads(found[_LOCK])["packages"]["numpy"]["file_name"]
    return found | {name: wheel.read_bytes()}


def _cached(
    pattern: str, client: str, arguments: list[str], announce: Callable[[str], None]
) -> Path:
    folder = folders.cache() / "web"
    if not any(folder.glob(pattern)):
        command = (
            [sys.executable, "-m", client] if find_spec(client) else [shutil.which(client) or ""]
        )
        if not command[0]:
            raise CannotFetch(
                f"--offline needs {client} to fetch {arguments[1]}, and it is not installed"
            )
        announce(f"Fetching {arguments[1]} with {client}")
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder) as scratch:
            done = subprocess.run(
                [*command, *arguments], cwd=scratch, capture_output=True, check=False
            )
            if done.returncode or not (fetched := next(Path(scratch).glob(pattern), None)):
                said = done.stderr.decode(errors="replace").strip().partition("\n")[0]
                raise CannotFetch(f"{client} could not fetch {arguments[1]}: {said}")
            fetched.replace(folder / fetched.name)
    return next(folder.glob(pattern))
