"""Each rule with a fast and a slow form gives one result.

A seeded program runs as usual, and again with the fast form switched off.
"""

import cProfile
import math
import random
from collections import defaultdict
from itertools import cycle

import pytest

from n88py.compiler import ir
from n88py.compiler.control_stack import StackEmitter
from n88py.compiler.primitives import Kind
from n88py.keywords import dots, strings
from n88py.runtime import stack, structure
from tests.back_ends import python_only
from tests.rounds import rounds

pytestmark = pytest.mark.long("native")

SEEDS = range(rounds(1))
CASES = 40
HALVES = [
    0, 0.4999999, 0.5, 0.75, 1, 1.5, 2.5, 3.4999, 4.5, 255.5, 32766.5, 32767.4, 32767.5, 32768.4,
    32768.5, 65535.4, 65535.5, 1e10,
]  # fmt: skip
LIMITS = [
    0, 1, 3, 0.1, 0.5, 4096, 8388608, 16777215, 1e19, 1e-19, 3e-20, 1.7e38, 9e37, 1.2e-38, 1.1e-38,
    3e-39, 4e-39, 6e-39,
]  # fmt: skip


def signed(rng, values):
    return f"{rng.choice(['', '-'])}{rng.choice(values)}".upper()


def lines(rng, case, start="", count=CASES):
    """Errors are printed, and the program goes on."""
    body = [start, *(case(rng) for _ in range(count))]
    return "\n".join(["ON ERROR GOTO *FAULT", *body, "END", '*FAULT:PRINT "E";ERR;ERL:RESUME NEXT'])


@pytest.fixture
def compare(boot, back_end, monkeypatch):
    def outcome(machine):
        assert machine.run(seconds=0.1) == "ended"
        graphics = machine.pc.graphics
        return machine.output.getvalue(), graphics.vram, graphics.view.last, graphics.used

    def compare(text, slow_function, force, fewest_calls=CASES // 2):
        fast = outcome(back_end(boot(text)))
        machine = python_only(boot(text))
        force(monkeypatch, machine)
        with cProfile.Profile(builtins=False) as profile:
            slow = outcome(machine)
        calls = {getattr(row.code, "co_name", ""): row.callcount for row in profile.getstats()}
        assert calls[slow_function] >= fewest_calls
        assert slow[0].splitlines() == fast[0].splitlines()
        assert slow[1:] == fast[1:]

    return compare


def failing_guards(name):
    """Every guard whose slow form has this name fails."""
    guard = ir.guard

    def failing(condition, value, otherwise, *args, **options):
        condition = ir.FALSE if otherwise.__name__ == name else condition
        return guard(condition, value, otherwise, *args, **options)

    return lambda monkeypatch, machine: monkeypatch.setattr(ir, "guard", failing)


@pytest.mark.parametrize("seed", SEEDS)
def test_rounding_to_an_integer(compare, seed):
    def case(rng):
        x = rng.choice(["X", "X#"])
        use = rng.choice(["NOT {}", "{} MOD 7", "HEX$({})", "CINT(I%+{})", "I%*I%\\1"])
        given = f"{x}={next(values)}:I%={signed(rng, [0, 1, 181, 182])}"
        return f"{given}:PRINT CINT({x}):PRINT {use.format(x)}"

    values = cycle(sign * size for size in HALVES for sign in (1, -1))
    compare(lines(random.Random(seed), case), "to_integer", failing_guards("to_integer"))


@pytest.mark.parametrize("seed", SEEDS)
def test_rounding_to_a_single(compare, seed):
    """The fast form keeps a difference that is below the range. As a double that too is 0."""

    def case(rng):
        a, b = (signed(rng, [*LIMITS, rng.random() * 10 ** rng.randint(-38, 38)]) for _ in "ab")
        sums = ["A+B", "A-B", "A*B", "A/B", "A*2", "A/4", "A*.5", "A*I%", "I%/A", "CSNG(A*B#)"]
        results = ";".join(f"CDBL({each})" for each in rng.sample(sums, 5))
        return f"A={a}:B={b}:B#=B:I%=3:PRINT {results}"

    def force(monkeypatch, machine):
        monkeypatch.setattr(ir, "to_single", lambda exact, slow: ir.call(slow, Kind.SINGLE, exact))

    compare(lines(random.Random(seed), case), "to_single", force)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("base", [0, 1])
def test_the_position_of_an_element(compare, seed, base):
    def case(rng):
        names = rng.sample(["X", "Y%", "Z#"], 3)
        near = [-0.5, -0.4, 0, 0.4, 0.5, 1, 1, 1.5, 2, 2, 2.4, 2.5, 3, 3.49, 3.5, 10.4, 10.5]
        given = ":".join(f"{name}={rng.choice(near)}" for name in names)
        array, rank = rng.choice([("A", 1), ("B", 2), ("B", 2), ("B", 1), ("C", 3), ("D", 1)])
        element = f"{array}({','.join(names[:rank])})"
        return f"{given}:N=N+1:{element}={element}*2+N:PRINT {element};B(1,2);B(2,1);C(1,2,1)"

    start = f"OPTION BASE {base}:DIM A(3),B(2,3),C(2,3,2)"
    compare(lines(random.Random(seed), case, start), "locate", failing_guards("locate"))


@pytest.mark.parametrize("seed", SEEDS)
def test_next(compare, seed):
    def case(rng):
        counter, step = rng.choice(["I", "I%", "I#"]), rng.choice([1, 2, -1, 0.7, -0.6, 1.5, 0])
        first = rng.choice([0, -2.5, 0.1, 32764, -32765])
        last = round(first + rng.choice([0, 1, 2.1, 3]) * (step or 1), 2)
        limit, increment = rng.choice([(last, step), ("L", "S"), (last, "S")])
        body = rng.choice(["", "L=0:S=9:", f"{counter}={counter}+S:"])
        body += "" if step else f"{counter}={last}+(N<2):"
        label = f"*L{rng.getrandbits(32)}"
        closing = rng.choice(["NEXT", f"NEXT {counter}", f"GOSUB *OPEN:NEXT {counter}"])
        return (
            f"N=0:L={last}:S={step}:FOR {counter}={first} TO {limit} STEP {increment}\n"
            f"PRINT {counter};:N=N+1:IF N>6 THEN {label}\n"
            f"{body}{closing}\n{label}:PRINT {counter}"
        )

    def force(monkeypatch, machine):
        monkeypatch.setattr(structure, "likely_for", lambda *args: None)

    text = lines(random.Random(seed), case, count=20) + "\n*OPEN:FOR J=1 TO 2:RETURN:NEXT J"
    compare(text, "_next_of_any_loop", force)


@pytest.mark.parametrize("seed", SEEDS)
def test_wend(compare, seed):
    def case(rng):
        label = f"*L{rng.getrandbits(32)}"
        inner = rng.choice(
            [
                "REM",
                "M=0:WHILE M<N:M=M+1:PRINT M;:WEND",
                f"FOR J=1 TO 3:IF J=N THEN {label} ELSE NEXT",
            ]
        )
        return f"N=0:WHILE N<{rng.randrange(4)}:N=N+1\n{inner}\n{label}:PRINT N;J;:WEND:PRINT"

    def force(monkeypatch, machine):
        partner = structure.partner

        def of_while_only(program, address):
            return partner(program, address) if program.statement(address).name == "WHILE" else None

        monkeypatch.setattr(structure, "partner", of_while_only)

    compare(lines(random.Random(seed), case, count=20), "_wend_of_any_loop", force)


@pytest.mark.parametrize("seed", SEEDS)
def test_return(compare, seed):
    """The slow form serves traps, so each GOSUB is made to leave a trap's frame."""
    routines = (
        '*PLAIN:PRINT "P";:RETURN\n*DEEP:D=D+1:IF D MOD 3 THEN GOSUB *DEEP\nPRINT D;:RETURN\n'
        "*LOOPS:FOR J=1 TO 3:WHILE J=2:RETURN:WEND:NEXT\n*AWAY:RETURN *PLAIN\n"
        "*TWICE:GOSUB *AWAY:PRINT 0"
    )

    def case(rng):
        call = f"GOSUB *{rng.choice(['PLAIN', 'DEEP', 'LOOPS', 'TWICE'])}"
        forms = [call, f"FOR I=1 TO 2:{call}:NEXT", f"ON 1 {call}", "RETURN"]
        return f"{rng.choice(forms)}:PRINT I"

    def force(monkeypatch, machine):
        push = StackEmitter.push

        def push_as_trap(frames, tag, address):
            push(frames, stack.TRAP if tag == stack.GOSUB else tag, address)

        monkeypatch.setattr(StackEmitter, "push", push_as_trap)
        machine.parts.state.stack.trap_events = defaultdict(lambda: "KEY1")

    text = lines(random.Random(seed), case, count=12)
    compare(f"{text}\n{routines}", "_return_from_trap", force, fewest_calls=12)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_place_of_a_dot(compare, seed):
    def case(rng):
        setting = rng.choice(
            [
                *["SCREEN 3", "SCREEN 0,0,1", "SCREEN 1,0,2", "SCREEN 2,0,1", "VIEW(2,3)-(41,22)"],
                *["WINDOW(-1,9)-(9,-1)", "COLOR ,2,,5", *["N=0"] * 7],
            ]
        )
        near = [-0.6, -0.5, 0, 0.5, 1, 2.5, 9, 19, 19.5, 39, 39.5, 199, 199.5, 399, 639, 639.5, 4e4]
        statements = (
            f"{rng.choice(['PSET', 'PRESET', 'PSET STEP'])}({rng.choice(near)},{rng.choice(near)})"
            + rng.choice(["", ",0", ",1", ",6", ",7", ",8", ",15", ",16", ",-1"])
            for _ in range(3)
        )
        return ":".join([setting, *statements, "PRINT POINT(0);POINT(1)"])

    def force(monkeypatch, machine):
        monkeypatch.setattr(dots._Screen, "shows", lambda screen, x, y: ir.FALSE)

    compare(lines(random.Random(seed), case), "_set_any_dot", force, 3 * CASES)


@pytest.mark.parametrize("seed", SEEDS)
def test_str_of_a_whole_number(compare, seed):
    def case(rng):
        sizes = [0, 1, 0.5, 10, 32767, 99999.5, 999999, 1e6, 1234567, rng.randrange(10**6)]
        value = rng.choice(["X", "-X", "I%", "I%*I%", "-I%*1001", "X*0", "INT(X)"])
        given = f"X={signed(rng, sizes)}:I%={signed(rng, [0, 9, 999, 1000, 32767])}"
        return f'{given}:PRINT "[";STR$({value});"]"'

    def force(monkeypatch, machine):
        monkeypatch.setattr(strings, "PLAIN", -1)

    compare(lines(random.Random(seed), case), "format_number", force, CASES)


@pytest.mark.parametrize("seed", SEEDS)
def test_val_of_plain_digits(compare, seed):
    def case(rng):
        digits = "".join(rng.choices("00123456789", k=rng.choice([0, 1, 2, 5, 7, 8, 9, 15, 16])))
        cut = rng.randint(0, len(digits))
        mark = rng.choice(["", "", "", ".", ".", ".", " ", "E", "#", "%", "-", "_"])
        text = rng.choice(["", "", " ", "-", " -", "+", "- "]) + digits[:cut] + mark + digits[cut:]
        return f'A$="{text}":A=VAL(A$):PRINT CDBL(A);VAL(A$);VAL(A$)/3:A%=VAL(A$):PRINT A%'

    def force(monkeypatch, machine):
        monkeypatch.setattr(ir, "from_digits", lambda text: ir.const(math.inf))

    compare(lines(random.Random(seed), case), "read_float", force, CASES)


@pytest.mark.parametrize("seed", SEEDS)
def test_read(compare, seed):
    items = ["1", "-2.5", ".1", "1D-3", "40000", "1E39", "&HFFFF", "&H12345", "", "A", '"7"', "1 2"]

    def case(rng):
        variable = rng.choice(["A", "A%", "A#", "A#", "A$", "A$", "B(1)"])
        data = f":DATA {','.join(rng.choices(items, k=3))}" if rng.random() < 0.1 else ""
        restore = "RESTORE:" if rng.random() < 0.15 else ""
        return f"{restore}READ {variable}:PRINT {variable}{data}"

    compare(lines(random.Random(seed), case, "DATA 1,.1"), "fetch", failing_guards("fetch"), CASES)
