"""These sections time n88py beside other interpreters, on the same programs."""

import math
import sys
from statistics import geometric_mean

from tests.benchmarks import processes as p

STRING_PROGRAMS = {"letters", "names"}
# PC-BASIC gets through these sizes in seconds. These programs take time in proportion to N.
SMALL_SIZES = {"mandelbrot": 0.0025, "orbit": 0.004, "simpson": 0.004, "letters": 0.004}
# The peers count in doubles, and each has its own random numbers.
TOLERANCE = 0.005


def agree(name, *runs):
    results = [run.result for run in runs]
    if not all(math.isclose(result, results[0], rel_tol=TOLERANCE) for result in results):
        sys.exit(f"{name}: the results differ: {results}")


def size_for(name, seconds):
    """Returns the size at which the faster C peer takes about this long."""
    small, large = (
        min(peer(p.program(name, n)).seconds for peer in (p.brandy, p.yabasic)) for n in (1, 3)
    )
    return math.ceil(seconds / ((large - small) / 2))


def against_c(options):
    names = options.programs or sorted(path.stem for path in p.PROGRAMS.glob("*.bas"))
    p.header(
        "Program",
        "Brandy s",
        "yabasic s",
        "n88py s",
        "Times the faster peer",
        "Second run",
        "Without `fast`",
        "MB",
        "MB without",
    )
    fast, again, plain = {}, {}, {}
    for name in names:
        text = p.program(name, size_for(name, options.seconds))
        runs = [run(text) for run in (p.brandy, p.yabasic, p.n88py, p.n88py_without_fast)]
        agree(name, *runs)
        if runs[2].output != runs[3].output:
            sys.exit(f"{name}: the two back ends differ")
        peer = min(runs[0].seconds, runs[1].seconds)
        fast[name], plain[name] = peer / runs[2].seconds, peer / runs[3].seconds
        again[name] = peer / p.n88py_again(text).seconds
        times = [run.seconds for run in runs[:3]]
        p.row(
            name, *times, fast[name], again[name], plain[name], runs[2].megabytes, runs[3].megabytes
        )
    for title, ratios in ("first", fast), ("second", again):
        numeric = [ratio for name, ratio in ratios.items() if name not in STRING_PROGRAMS] or [1]
        print(
            f"\nNumeric programs, {title} run, geometric mean: {geometric_mean(numeric):.1f} times"
        )
    print(f"Worst program: {min(fast.values()):.1f} times")
    print(f"Without `fast`, geometric mean: {geometric_mean(plain.values()):.2f} times")


def against_pc_basic(options):
    start_up = p.pc_basic("10 PRINT 1\n").seconds
    p.header("Program", "PC-BASIC s, scaled up", "Without `fast` s", "Times PC-BASIC")
    for name, small in SMALL_SIZES.items():
        size = 10
        theirs = p.pc_basic(p.program(name, small))
        agree(name, theirs, p.n88py(p.program(name, small)))
        scaled = (theirs.seconds - start_up) * size / small
        ours = p.n88py_without_fast(p.program(name, size)).seconds
        p.row(name, round(scaled), ours, round(scaled / ours))
