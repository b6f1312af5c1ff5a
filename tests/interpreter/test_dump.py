import subprocess
import sys

import pytest

from n88py.compiler import native
from n88py.interpreter.dump import Dump

PROGRAM = (
    "10 DEFINT I:DEF FNA(X)=X*2\n20 FOR I=1 TO 3:GOSUB 40:NEXT\n30 END\n40 PRINT FNA(I):RETURN"
)


def test_steps_follow_the_types_and_functions_above_them(boot):
    shown = boot(PROGRAM).dump("steps")
    assert "; 40 PRINT FNA(I):RETURN" in shown
    assert "I% = " in shown and "_raise" not in shown


def test_the_python_is_python(boot):
    shown = boot(PROGRAM).dump("python")
    assert "# 20 FOR" in shown
    assert compile(shown, "dump", "exec").co_names


def test_a_loop_may_pass_through_a_line_that_has_no_statement(boot):
    machine = boot("10 PRINT\n20 REM\n30 '\n40 GOTO 10")
    assert "jump      to 30:0.0" in machine.dump("steps").split("; 20")[1]
    assert "while True" in machine.dump("python")


@pytest.mark.skipif(not native.available(), reason="the extra `fast` is not installed")
def test_llvm_takes_the_llvm(boot):
    import llvmlite.binding as llvm

    llvm.parse_assembly(boot(PROGRAM).dump("llvm")).verify()


def test_the_ir_holds_the_kernels_that_the_program_calls(boot):
    shown = Dump(boot("10 A#=A#/B#").parts).ir()
    assert "function @region" in shown and "function @divide" in shown


@pytest.mark.parametrize("stage", [Dump.ir, Dump.llvm])
def test_a_dump_holds_no_address(boot, stage):
    """Two machines have their objects at different addresses."""
    first, second = boot(PROGRAM), boot(PROGRAM)
    assert stage(Dump(first.parts)) == stage(Dump(second.parts))


@pytest.mark.parametrize("stage", ["steps", "python", "llvm"])
def test_the_command_does_not_run_the_program(tmp_path, stage):
    (tmp_path / "P.BAS").write_text('10 OPEN "MADE" FOR OUTPUT AS 1\n20 PRINT (\n')
    command = [sys.executable, "-m", "n88py", "run", "P.BAS", "--dump", stage]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout and not done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["P.BAS"]
