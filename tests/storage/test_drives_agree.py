"""A folder, an archive and an MS-DOS disk end up with the same files, and refuse the same."""

import random

import pytest

from n88py.runtime.errors import BasicError
from n88py.storage.files.drives import mounting
from tests.rounds import rounds
from tests.storage.packing import zip_of
from tests.storage.test_archives import disk_of

NAMES = [
    "A",
    "B",
    "表",
    "D",
    "D\\A",
    "D\\表",
    "表\\B",
    "..\\A",
    "\\B",
    "\\D",
    "..",
    "D\\E",
    "D\\E\\A",
]
STATEMENTS = [
    'OPEN "{0}" FOR OUTPUT AS 1:PRINT #1,{2}',
    'OPEN "{0}" FOR APPEND AS 1:PRINT #1,{2}',
    'OPEN "{0}" FOR INPUT AS 1',
    'NAME "{0}" AS "{1}"',
    *(f'{word} "{{0}}"' for word in ("KILL", "MKDIR", "RMDIR", "CHDIR")),
]


def tree(drive_path):
    return {c.path.name: c.read() if c.file else tree(c) for c in drive_path.children()}


def outcome(machine, statement):
    try:
        machine.execute(f"CLOSE:{statement}:CLOSE")
    except BasicError:
        return "refused"


@pytest.mark.parametrize("seed", range(rounds(4)))
def test_random_statements(boot, tmp_path, seed):
    files = {"A": b"1\r\n", "D/A": b"2\r\n"}
    paths = [tmp_path / name for name in ("folder", "A.ZIP", "D.FDI")]
    (paths[0] / "D").mkdir(parents=True)
    paths[1].write_bytes(zip_of(files))
    paths[2].write_bytes(disk_of({}))
    machines = [boot(drives={1: path}) for path in paths]
    machines[2].execute('MKDIR "D"')
    for name, data in files.items():
        for machine in machines[::2]:
            machine.parts.files.mounts.drive(1).write(name.encode(), data)
    chance = random.Random(seed)
    for step in range(150):
        statement = chance.choice(STATEMENTS).format(*chance.choices(NAMES, k=2), step)
        assert len({outcome(machine, statement) for machine in machines}) == 1, statement
    folder, *others = (tree(mounting.resolve(path)) for path in paths)
    assert others == [folder, folder]
