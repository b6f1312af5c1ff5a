import shutil
import subprocess

import pytest


@pytest.fixture
def boot(boot, back_end):
    """Every test here runs three times: as Python code, through templates and as native code."""
    return lambda *args, **options: back_end(boot(*args, **options))


@pytest.fixture
def assemble(tmp_path):
    """Makes R.BIN from assembly whose lines are separated by " / "."""
    if not shutil.which("nasm"):
        pytest.skip("nasm is not installed")

    def assemble(source):
        (tmp_path / "r.asm").write_text("bits 16\ncpu 186\n" + source.replace(" / ", "\n"))
        subprocess.run(["nasm", "r.asm", "-o", "R.BIN"], cwd=tmp_path, check=True)
        return (tmp_path / "R.BIN").read_bytes()

    return assemble


@pytest.fixture
def with_routine(boot, assemble):
    """Makes a Machine whose program first loads a routine to 9000:0000."""
    pytest.importorskip("unicorn")

    def with_routine(source, text, **options):
        assemble(source)
        return boot(f'DEF SEG=&H9000:BLOAD "R.BIN",0:DEF USR3=0\n{text}', **options)

    return with_routine
