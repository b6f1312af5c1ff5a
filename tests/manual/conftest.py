import os
import shlex
import shutil
import subprocess

import pytest

from tests.frontends.checkout import N88PY, ROOT, environment

PATIENCE = 120


@pytest.fixture
def shell(tmp_path, tmp_path_factory):
    """Runs a command line in the test's folder, checks its status, and gives the ended process."""
    if os.name != "posix":
        pytest.skip("needs a POSIX shell")
    script = tmp_path_factory.mktemp("bin") / "n88py"
    script.write_text(f'#!/bin/sh\nexec {shlex.join(N88PY)} "$@"\n')
    script.chmod(0o755)

    def shell(command, status=0, keys=""):
        done = subprocess.run(
            command,
            shell=True,
            cwd=tmp_path,
            env=environment() | {"PATH": f"{script.parent}:{os.environ['PATH']}"},
            input=keys,
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return shell


@pytest.fixture
def write(tmp_path):
    """Puts a file of text or bytes in the test's folder."""

    def write(name, contents):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    return write


@pytest.fixture
def clone(tmp_path):
    """Gives the test's folder the bundled programs, as a clone of the project has them."""
    shutil.copytree(ROOT / "programs", tmp_path / "programs")
