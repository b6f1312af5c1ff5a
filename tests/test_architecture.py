"""The layers of docs/architecture.md."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = [
    "folders", "charset", "messages", "demos", "syntax", "runtime", "hardware", "storage",
    "workspace", "compiler", "keywords", "artwork", "interpreter", "machine", "frontends",
    "commands", "cli", "__main__",
]  # fmt: skip
STORAGE = ["backup", "media", "formats", "files"]
WAIT_FOR_FILES = ["n88py.storage.retries"]
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        path.read_text("utf-8")
    )
    for path in ROOT.glob("n88py/**/*.py")
}
del MODULES["n88py"]  # It only passes on the public names.


def imports(module):
    """Those inside functions and behind TYPE_CHECKING too."""
    found = set()
    for node in ast.walk(MODULES[module]):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            inner = (f"{node.module}.{alias.name}" for alias in node.names)
            found |= {name if name in MODULES else node.module for name in inner}
    return found


def layer(module):
    return LAYERS.index(module.split(".")[1])


def test_a_layer_imports_only_those_below_it():
    pairs = [(module, used) for module in MODULES for used in imports(module) & MODULES.keys()]
    assert [(module, used) for module, used in pairs if layer(used) > layer(module)] == []


def test_a_folder_of_storage_imports_only_those_before_it():
    def rank(module):
        folder = [*module.split("."), ""][2]
        return STORAGE.index(folder) if folder in STORAGE else -1

    modules = {module for module in MODULES if module.startswith("n88py.storage")}
    pairs = [(module, used) for module in modules for used in imports(module) & modules]
    assert [(module, used) for module, used in pairs if rank(used) > rank(module)] == []


def test_there_is_no_import_circle():
    graph = {module: imports(module) & MODULES.keys() for module in MODULES}
    assert len(list(TopologicalSorter(graph).static_order())) == len(MODULES)


def test_the_core_starts_no_thread_and_never_sleeps():
    for module, tree in MODULES.items():
        if layer(module) <= LAYERS.index("machine"):
            assert not imports(module) & {"threading", "concurrent.futures", "asyncio"}, module
            assert "time.sleep" not in ast.unparse(tree) or module in WAIT_FOR_FILES, module


def test_only_the_fine_clock_is_used():
    """On Windows, time.monotonic ticks every 15.6 ms before Python 3.13."""
    assert [name for name, tree in MODULES.items() if "monotonic" in ast.unparse(tree)] == []


@pytest.mark.parametrize("module", [m for m in MODULES if layer(m) > LAYERS.index("machine")])
def test_a_front_end_stays_outside_the_machine(module):
    inner = (
        "n88py.compiler",
        "n88py.runtime.state",
        "n88py.interpreter.core",
        "n88py.interpreter.parts",
    )
    assert [name for name in imports(module) if name.startswith(inner)] == []
    private = [
        ast.unparse(node)
        for node in ast.walk(MODULES[module])
        if isinstance(node, ast.Attribute)
        and node.attr.startswith("_")
        and ast.unparse(node.value).endswith("machine")
    ]
    assert private == []
