"""Pyodide, which is Python for the browser. For an offline page it is fetched once and kept."""

import json
import subprocess
import sys
import tarfile
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from shutil import which
from tempfile import TemporaryDirectory

from n88py import folders
from n88py.messages import Message, translate
from n88py.runtime.errors import BasicError, Error
from n88py.storage.errors import unreadable

VERSION = "314.0.8"
CDN = f"https://cdn.jsdelivr.net/pyodide/v{VERSION}/full/"

_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip")
_LOCK = "pyodide-lock.json"
_NUMPY, _PYTHON, _PLATFORM = "2.6.0", "3.14", "pyemscripten_2026_0_wasm32"


def files(announce: Callable[[str], None]) -> dict[str, bytes]:
    """Returns Pyodide's files under the CDN's names, although pip's numpy is a later version."""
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
        raise unreadable(package, "it is damaged; delete it and try again") from None
    name = json.loads(found[_LOCK])["packages"]["numpy"]["file_name"]
    return found | {name: wheel.read_bytes()}


def _cached(
    pattern: str, client: str, arguments: list[str], announce: Callable[[str], None]
) -> Path:
    """Returns the cached file that matches `pattern`, which npm or pip fetches the first time."""
    folder, name = folders.cache() / "web", arguments[1]
    if not any(folder.glob(pattern)):
        command = [sys.executable, "-m", client] if find_spec(client) else [which(client) or ""]
        if not command[0]:
            cause = Message("--offline needs {} to fetch {}, and it is not installed", client, name)
            raise BasicError(Error.DISK_IO, cause)
        announce(translate("Fetching {} with {}", name, client))
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder) as scratch:
            done = subprocess.run([*command, *arguments], cwd=scratch, capture_output=True)
            if done.returncode or not (fetched := next(Path(scratch).glob(pattern), None)):
                said = done.stderr.decode(errors="replace").strip().partition("\n")[0]
                raise BasicError(Error.DISK_IO, "{} could not fetch {}: {}", client, name, said)
            fetched.replace(folder / fetched.name)
    return next(folder.glob(pattern))
