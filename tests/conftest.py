import gc
import io
import itertools
import os

import pytest
from hypothesis import settings

from n88py.compiler import native
from n88py.frontends.headless import StreamHost
from tests import rounds
from tests.back_ends import native_everywhere, python_only, templates_everywhere
from tests.frontends.checkout import environment
from tests.open_machine import OpenMachine

pytest_plugins = ["tests.frontends.fixtures"]

# Every process that a test starts imports this checkout, whether or not n88py is installed.
os.environ.update(environment())
# Without cached bytecode, each of those processes would take a second longer to start.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def pytest_addoption(parser):
    parser.addoption(
        "--long", action="store_true", help="Add the long tests and more random inputs."
    )


def pytest_configure(config):
    rounds.is_long = config.getoption("long")
    settings.register_profile(
        "repeatable",
        derandomize=True,
        deadline=None,
        database=None,
        max_examples=rounds.rounds(100),
    )
    settings.load_profile("repeatable")


def needs_long(item):
    """A mark such as `long("native")` holds only for the cases that have that word in their ids."""
    case = item.name.partition("[")[2]
    return "browser" in item.fixturenames or any(
        not mark.args or any(word in case for word in mark.args)
        for mark in item.iter_markers("long")
    )


def pytest_collection_modifyitems(items):
    for item in items:
        if needs_long(item) and not rounds.is_long:
            item.add_marker(pytest.mark.skip(reason="this is a long test, which needs --long"))


def pytest_collection_finish():
    """With Python's own settings, collecting garbage would take a seventh of the time."""
    gc.freeze()
    gc.set_threshold(50_000, 2, 2)


@pytest.fixture(scope="session")
def new_folder(tmp_path_factory):
    """Makes an empty folder. To number one itself, pytest would list all the earlier ones."""
    numbers = itertools.count()
    return lambda: tmp_path_factory.mktemp(f"test{next(numbers)}", numbered=False)


@pytest.fixture
def tmp_path(new_folder):
    return new_folder()


@pytest.fixture(autouse=True)
def private_data_folder(new_folder, monkeypatch):
    """Recovery copies and history must not reach the real user's folders."""
    monkeypatch.setenv("N88PY_DATA", str(new_folder() / "n88py"))


@pytest.fixture(autouse=True)
def english_hints(monkeypatch):
    monkeypatch.setenv("LANGUAGE", "en")


@pytest.fixture
def boot(tmp_path, new_folder):
    """Makes a Machine with a program loaded. What it prints collects in `machine.output`."""

    def boot(text="", keys="", **options):
        output = io.StringIO()
        options = {"drives": {1: tmp_path}, **options}
        options.setdefault("host", StreamHost(io.BytesIO(keys.encode()), output))
        machine = OpenMachine(**options)
        machine.output = output
        if text:
            path = new_folder() / "TEST.BAS"
            path.write_bytes(text.encode() if isinstance(text, str) else text)
            machine.load(path)
        return machine

    return boot


@pytest.fixture
def run(boot):
    """Runs a program, whose lines need no numbers, and returns its Machine."""

    def run(text, keys="", seconds=None, **options):
        machine = boot(text, keys, **options)
        machine.run(seconds)
        return machine

    return run


@pytest.fixture(
    params=[python_only, templates_everywhere, native_everywhere],
    ids=["python", "templates", "native"],
)
def back_end(request):
    """Makes a Machine use one back end from its first statement on."""
    if request.param is native_everywhere and not native.available():
        pytest.skip("the extra `fast` is not installed")
    return request.param
