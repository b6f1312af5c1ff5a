"""Going through an archive costs what its size does. Reads are counted, and nothing is timed."""

import zipfile
from collections import Counter

import pytest

from n88py.storage import os_files
from n88py.storage.files import catalogue
from n88py.storage.files.drives import archive, mounting
from n88py.storage.files.drives.recent import RecentArchives
from tests.storage.packing import exe_of, zip_of


def collection(count):
    """Each program has a folder of its own, with a picture."""
    programs = {f"{n}/A.BAS": f"10 'No. {n}" for n in range(count)}
    return zip_of(programs | {f"{n}/A.PIC": bytes(99) for n in range(count)})


@pytest.fixture
def work(monkeypatch):
    """Counts the reads of the host's files, of archives' directories and of archives in those."""
    counts = Counter()

    def count(owner, name, is_counted=lambda *_: True):
        def counting(*arguments, **options):
            counts[name] += is_counted(*arguments)
            return original(*arguments, **options)

        original = getattr(owner, name)
        monkeypatch.setattr(owner, name, counting)

    count(os_files, "read")
    count(archive, "unpacked")
    count(zipfile.ZipFile, "open", lambda _, member: member.filename.endswith(".ZIP"))
    return counts


@pytest.mark.parametrize(
    ("name", "packed", "archives"),
    [
        ("A.ZIP", lambda data: data, 1),
        ("A.EXE", lambda data: exe_of(b"") + data, 1),
        ("A.ZIP", lambda data: zip_of({"B.ZIP": zip_of({"C.ZIP": data})}), 3),
    ],
    ids=["plain", "self-extracting", "nested"],
)
def test_an_archive_is_read_once_for_all_its_programs(tmp_path, work, name, packed, archives):
    (path := tmp_path / name).write_bytes(packed(collection(30)))
    paths, recent = [found.path for found in catalogue.find(path)], RecentArchives()
    work.clear()
    assert len({mounting.resolve(each, None, recent).read() for each in paths}) == 30
    assert work == Counter(read=1, unpacked=archives, open=archives - 1)


def test_an_archive_that_has_changed_is_read_again(tmp_path):
    path, recent = tmp_path / "A.ZIP", RecentArchives()
    for text in (b"1 END", b"1 STOP"):
        path.write_bytes(zip_of({"A.BAS": text}))
        assert mounting.resolve(path / "A.BAS", None, recent).read() == text
