"""The tests of native code also pass on Pyodide, where that code is WebAssembly."""

import ctypes
import gc
import os
import shutil
import sys
import tracemalloc

import pytest

from n88py.compiler.native.wasm import module
from tests.back_ends import eager, native_everywhere, python_only
from tests.compiler.random_jobs import job

SUM = "10 FOR I=1 TO 30000:S#=S#+I:A$=STR$(I):NEXT:PRINT S#;A$"
ON_PYODIDE = {
    "language": ["tests/language", "-k", "native"],
    "compiler": [
        f"tests/compiler/test_{name}.py"
        for name in ("back_ends_agree", "subset", "control_flow", "webassembly")
    ],
}
on_pyodide = pytest.mark.skipif(sys.platform != "emscripten", reason="it runs on Pyodide")


@pytest.mark.skipif(not all(map(shutil.which, ("node", "npm"))), reason="needs node and npm")
@pytest.mark.long
@pytest.mark.parametrize("tests", ON_PYODIDE)
def test_on_pyodide(monkeypatch, tests):
    from tests.in_pyodide import run_pytest

    monkeypatch.setenv("N88PY_ROUNDS", os.environ.get("N88PY_ROUNDS", "0.4"))
    done = run_pytest(*ON_PYODIDE[tests], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count("SKIPPED") == (tests == "compiler"), "only this test may be skipped"


@on_pyodide
def test_a_program_carries_on_if_the_browser_refuses_a_module(boot, monkeypatch, capsys):
    refused = []
    monkeypatch.setattr(module.Module, "binary", lambda self: refused.append(self) or b"\0asm")
    machine = eager(boot(SUM))
    machine.engine.policy.is_strict = False
    machine.run()
    assert machine.text() == f" {30000 * 30001 // 2}  30000"
    assert refused and not machine.engine.unit.native and not any(capsys.readouterr())
    with pytest.raises(Exception, match="CompileError"):
        eager(boot(SUM)).run()


@on_pyodide
def test_code_that_is_dropped_gives_its_place_in_the_table_back(boot):
    import pyodide_js

    def size_after_a_run():
        native_everywhere(boot(SUM)).run()
        gc.collect()
        return pyodide_js._module.wasmTable.length

    assert size_after_a_run() == size_after_a_run() == size_after_a_run()


@on_pyodide
def test_strings_are_released(boot):
    machine = native_everywhere(boot('10 A$=STR$(I)+"x":B$=A$:C$=DATE$:I=I+1:GOTO 10'))
    machine.run(0.1)
    tracemalloc.start()
    machine.run(0.1)
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert 0 < kept < machine["I"] / 2, "less than a byte is kept for each pass"


@on_pyodide
def test_memory_may_grow_past_2_gb_while_native_code_runs(boot, tmp_path):
    """An address is then negative, if it is taken as a signed number."""
    malloc = ctypes.CFUNCTYPE(ctypes.c_size_t, ctypes.c_size_t)(("malloc", ctypes.pythonapi))

    def use_up_low_memory():
        for size in 2**27, 2**20, 2**12:
            while 0 < malloc(size) < 2**31:
                pass

    def output(back_end):
        (tmp_path / "CARDS").unlink(missing_ok=True)
        machine = back_end(boot(job(1)))
        machine.run()
        return machine.output.getvalue(), bytes(machine.pc.graphics.vram)

    running, expected = native_everywhere(boot(SUM)), output(python_only)
    running.pc.clock.at(0.01, use_up_low_memory)
    running.run()
    assert running.text() == f" {30000 * 30001 // 2}  30000"
    assert malloc(2**12) > 2**31 and output(native_everywhere) == expected
