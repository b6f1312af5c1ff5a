"""Times whole processes side by side: python -m tests.benchmarks [SECTION or PROGRAM]..."""

import argparse
import compileall
import pkgutil
from pathlib import Path

from tests.benchmarks import jobs

SECTIONS = {
    "peers": "interpreters:against_c",
    "jobs": "jobs:against_c",
    "long": "long_programs:with_and_without",
    "frames": "long_programs:longest_frame",
    "pcbasic": "interpreters:against_pc_basic",
    "start": "features:start_up",
    "interfaces": "features:interfaces",
    "web": "web:in_browser",
    "poster": "web_poster:poster",
    "page-start": "web_start:page_start",
    "rewind": "rewinding:history",
    "code-view": "code_view:costs",
    "tools": "tools:waits",
    "drawing": "features:drawing",
    "sweep": "sweep:slowest",
    "growth": "features:growth",
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("names", nargs="*", help=f"{', '.join(SECTIONS)}, or a program's name")
parser.add_argument("--seconds", type=float, default=5.2, help="for the faster C peer")
parser.add_argument("--job-seconds", type=float, default=3.2, help="likewise, for a job")
options = parser.parse_args()
compileall.compile_dir(Path(__file__).parents[2] / "n88py", quiet=1)  # Installing does this too.
options.jobs = [name for name in options.names if (jobs.JOBS / f"{name}.bas").exists()]
options.programs = [name for name in options.names if name not in (*SECTIONS, *options.jobs)]
sections = [name for name in options.names if name in SECTIONS]
for section in sections or (
    ["peers"] if options.programs else ["jobs"] if options.jobs else SECTIONS
):
    print(f"\n## {section}\n", flush=True)
    # A child starts with this process's peak memory, so nothing is imported before it is needed.
    pkgutil.resolve_name(f"tests.benchmarks.{SECTIONS[section]}")(options)
