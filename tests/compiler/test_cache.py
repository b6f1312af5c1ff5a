"""Machine code is kept on disk, and nothing that happens to it there can change a result."""

import pytest

from n88py import BasicError, Machine, folders
from n88py.compiler import native
from n88py.compiler.native.llvm.cache import cached
from n88py.compiler.tiers import Policy
from tests.back_ends import native_everywhere

needs_llvm = pytest.mark.skipif(not native.available(), reason="the extra `fast` is not installed")


def test_code_is_compiled_once_for_each_key(tmp_path):
    assert cached(tmp_path, b"key", lambda: b"first") == b"first"
    assert cached(tmp_path, b"key", lambda: b"second") == b"first"


def test_keys_that_share_a_file_never_get_each_other_s_code(tmp_path):
    keys = [b"%d" % number for number in range(700)]
    for _ in range(2):
        assert [cached(tmp_path, key, lambda key=key: key) for key in keys] == keys
    assert len(list(tmp_path.iterdir())) <= 512


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-1], lambda data: data + b"!", bytes.swapcase],
    ids=["empty", "cut", "longer", "changed"],
)
def test_a_damaged_file_is_replaced(tmp_path, damage):
    cached(tmp_path, b"key", lambda: b"first")
    (path,) = tmp_path.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert cached(tmp_path, b"key", lambda: b"second") == b"second"
    assert cached(tmp_path, b"key", lambda: b"third") == b"second"


def test_a_cache_that_cannot_be_written_does_no_harm(tmp_path):
    (tmp_path / "file").touch()
    assert cached(tmp_path / "file", b"key", lambda: b"code") == b"code"


@needs_llvm
def test_cached_code_works_on_the_objects_of_another_machine(boot, tmp_path, monkeypatch):
    from n88py.compiler.native.llvm import jit

    def output(word):
        machine = native_everywhere(boot(f'10 A$="{word}":FOR I=1 TO 2:PRINT A$;I/4#;:NEXT'))
        machine.engine.policy.cache = tmp_path / "cache"
        machine.run()
        return machine.text()

    assert output("ONE") == "ONE .25 ONE .5"
    monkeypatch.delattr(jit, "_object_code")
    assert output("TWO") == "TWO .25 TWO .5"


def test_a_program_cannot_reach_the_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "cache", lambda: tmp_path / "cache")
    Policy().cache.mkdir(parents=True)
    with pytest.raises(BasicError):
        Machine(drives={1: tmp_path}).execute('OPEN "cache/native/7" FOR OUTPUT AS #1')
    assert list(Policy().cache.iterdir()) == []
