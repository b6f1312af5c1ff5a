"""Code is compiled again as it gets hot, and dropped when that does not pay."""

import pytest

from n88py import BasicError
from n88py.compiler import native
from n88py.compiler.native import lir, region
from n88py.compiler.native.regions import primitives
from n88py.compiler.primitives import Op
from n88py.compiler.python import writer
from tests import back_ends

needs_llvm = pytest.mark.skipif(not native.available(), reason="the extra `fast` is not installed")
SUM = "10 FOR I=1 TO 30000:S#=S#+I:NEXT:PRINT S#"


@pytest.fixture
def regions(monkeypatch):
    """Collects every native region that is made."""
    made = []

    class Recorded(region.NativeRegion):
        def compile(self):
            yield from super().compile()
            made.append(self)

    monkeypatch.setattr(region, "NativeRegion", Recorded)
    return made


@pytest.fixture
def eager(boot):
    return lambda text, **options: back_ends.eager(boot(text, **options))


@pytest.mark.parametrize("back_end", [writer, primitives])
def test_a_back_end_has_every_primitive(back_end):
    assert set(back_end.PRIMITIVES) == set(Op)


def test_a_short_program_stays_cold(run):
    unit = run("FOR I=1 TO 10:PRINT I:NEXT").engine.unit
    assert not (unit.is_warm or unit.native)


@needs_llvm
def test_a_hot_loop_becomes_native(eager, regions):
    machine = eager(SUM)
    machine.run()
    assert machine.text() == f" {30000 * 30001 // 2}"
    assert machine.engine.unit.is_warm and regions[0].is_optimised and machine.engine.unit.native


@needs_llvm
def test_a_large_region_is_optimised_once_it_has_run_long_enough(eager, regions):
    machine = eager("10 FOR J=1 TO 100:FOR I=1 TO 30000:S#=S#+I:NEXT I,J:PRINT S#")
    machine.engine.policy.optimise_at_once = 0
    machine.engine.policy.work_per_instruction = 2000
    machine.run(0.01)
    assert [made.is_optimised for made in regions] == [False]
    machine.run()
    assert machine.text() == f" {100 * 30000 * 30001 // 2}"
    assert any(made.is_optimised for made in regions)


@needs_llvm
def test_a_region_that_keeps_being_left_is_compiled_again_with_more_in_it(eager, regions):
    machine = eager(
        "10 FOR I=1 TO 30000:IF I>10000 THEN GOSUB 30\n20 NEXT:PRINT A:END\n30 A=A+1:RETURN"
    )
    machine.run()
    assert machine.text() == " 20000"
    assert len(regions) > 1 and machine.engine.unit.native
    assert regions[0] not in {entry.region for entry in machine.engine.unit.native.values()}


@needs_llvm
def test_a_region_that_keeps_exiting_is_retired(eager, regions):
    machine = eager("10 FOR I=1 TO 9000:DIM A(1):S=S+(I AND 255):ERASE A:NEXT:PRINT CDBL(S)")
    machine.run()
    assert machine.text() == f" {sum(i & 255 for i in range(1, 9001))}"
    assert regions and not machine.engine.unit.native


@pytest.fixture(params=[None, lambda out, node: lir.NULL], ids=["absent", "wrong"])
def broken_compiler(request, monkeypatch):
    monkeypatch.setitem(primitives.PRIMITIVES, Op.GT, request.param)


@needs_llvm
def test_a_user_s_program_carries_on_if_compiling_fails(eager, regions, broken_compiler):
    machine = eager(SUM)
    machine.engine.policy.is_strict = False
    machine.run()
    assert (machine.text(), regions) == (f" {30000 * 30001 // 2}", [])


@needs_llvm
def test_under_test_a_fault_in_the_compiler_is_raised(eager, broken_compiler):
    with pytest.raises((TypeError, RuntimeError)):
        eager(SUM).run()


def test_code_is_not_kept_over_a_power_cycle(boot, back_end):
    machine = back_end(boot('PSET(3,4),5:PRINT "HELLO"'))
    machine.run()
    machine.pc.power_on(machine.pc.model)
    machine.run()
    assert (machine.text(), machine.evaluate("POINT(3,4)")) == ("HELLO", 5)


@pytest.mark.parametrize(
    ("line", "culprit"),
    [
        ("A=1+SQR(-1)*2", "SQR"),
        ("PRINT 1;LEFT$(A$,-1)", "-1"),
        ('A=1:B=2+("X"*3)', '"X"'),
        ("A=B(1)+C(11)+D(1)", "C(11"),
        ("A%=1+40000", "1+"),
        ('PRINT "A";KNJ$("Z");1', "KNJ$"),
        ("LOCATE 1,-5", "-5"),
        ("DEF FNA(X)=LOG(X):PRINT 1+FNA(0)", "FNA(0"),
        ("ON 2 GOTO 10,999", "999"),
        ("A=1:KEY 1,2", "2"),
    ],
)
def test_an_error_points_at_the_expression(boot, back_end, line, culprit):
    with pytest.raises(BasicError) as caught:
        back_end(boot(f"10 {line}")).run()
    assert caught.value.source[caught.value.column :].startswith(culprit)


@pytest.mark.parametrize(
    ("loops", "passes"),
    [
        ("FOR I=1 TO 101:FOR J%=50 TO 0 STEP -5", [100, 10]),
        ("FOR I=1 TO 8:GOSUB 20\n20 WHILE 1:FOR J=1 TO 1", [7, 0]),
        ("FOR I=1 TO 2 STEP 0:FOR D#=1 TO 9", [8]),
    ],
)
def test_each_open_loop_says_how_many_passes_are_left(run, loops, passes):
    state = run(f"10 {loops}:STOP\n30 NEXT:{'WEND:' * ('WHILE' in loops)}NEXT").parts.state
    assert [left for _, left in state.stack.passes_left(state.variables)] == passes


@needs_llvm
def test_the_copy_for_doubles_is_compiled_once_it_is_needed(eager, regions):
    machine = eager(
        '10 A$="1":FOR I=1 TO 30000:S#=S#+VAL(A$):IF I=10000 THEN A$="123456789"\n20 NEXT:PRINT S#'
    )
    machine.run()
    assert machine.text() == f" {10000 + 20000 * 123456789}"
    assert len(regions) > 1 and machine.engine.unit.native


@needs_llvm
def test_a_cycle_through_a_loop_that_never_runs_becomes_native(eager, regions):
    never = "".join(f"{line} A=A+1\n" for line in range(20, 400))
    machine = eager(f"10 FOR I=1 TO 9000:FOR J=1 TO A\n{never}500 NEXT J\n510 S=S+1:NEXT I:PRINT S")
    machine.run()
    assert machine.text() == " 9000" and machine.engine.unit.native
