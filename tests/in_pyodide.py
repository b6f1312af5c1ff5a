"""Runs pytest on Pyodide under Node, where native code is WebAssembly.

python -m tests.in_pyodide tests/compiler/test_back_ends_agree.py
"""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from n88py.frontends.web import runtime
from tests.frontends.checkout import ROOT

_JAVASCRIPT = """
import { loadPyodide } from "./pyodide.mjs";
const { mounts, env, code } = JSON.parse(process.argv[2]);
const python = await loadPyodide({ env });
for (const [folder, root] of Object.entries(mounts)) python.mountNodeFS(folder, root);
process.exitCode = python.runPython(code);
"""
_PYTHON = """
import os, sys
from unittest.mock import Mock

sys.path += "/checkout", "/runtime", "/packages"
os.chdir("/checkout")
# Pyodide has no threads, and it cannot load these modules, which conftest.py imports.
from n88py.frontends.blocking import BlockingHost
del BlockingHost.compute, BlockingHost.compute_aside
sys.modules |= {"hypothesis": Mock(), "tests.frontends.fixtures": type(sys)("fixtures")}

import pytest
options = "-q --tb=short --capture=sys --disable-warnings -p no:cacheprovider -p no:faulthandler"
without_xdist = "-o", "addopts=-ra --import-mode=importlib"
int(pytest.main([*options.split(), *without_xdist, *arguments]))
"""


def run_pytest(*arguments, **options):
    """The options are those of `subprocess.run`."""
    with TemporaryDirectory() as folder:
        for name, data in runtime.files(print).items():
            Path(folder, name).write_bytes(data)
        with zipfile.ZipFile(next(Path(folder).glob("numpy*.whl"))) as wheel:
            wheel.extractall(folder)
        Path(folder, "start.mjs").write_text(_JAVASCRIPT)
        packages = str(Path(pytest.__file__).parents[1])
        settings = {
            "mounts": {"/checkout": str(ROOT), "/runtime": folder, "/packages": packages},
            "env": {
                "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
                **{name: value for name, value in os.environ.items() if name == "N88PY_ROUNDS"},
            },
            "code": f"arguments = {arguments!r}{_PYTHON}",
        }
        return subprocess.run(["node", Path(folder, "start.mjs"), json.dumps(settings)], **options)


if __name__ == "__main__":
    sys.exit(run_pytest(*sys.argv[1:]).returncode)
