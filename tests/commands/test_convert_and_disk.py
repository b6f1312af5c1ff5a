from contextlib import chdir
from pathlib import Path

import pytest
from click.testing import CliRunner

from n88py.commands.check import check
from n88py.commands.convert import convert
from n88py.commands.disk import disk
from n88py.commands.restore import restore
from n88py.runtime.errors import BasicError
from n88py.storage.backup.journal import Journal
from n88py.storage.files import loading
from n88py.storage.files.drives.disk import Disk
from n88py.storage.media.disks import formats
from tests.storage.packing import zip_of

TEXT = '10 PRINT "漢字";1.5\n20 GOTO 10\n'.encode()


@pytest.fixture(autouse=True)
def folder(tmp_path):
    with chdir(tmp_path):
        Path("A.BAS").write_bytes(TEXT)
        yield


def call(command, line, status=0):
    result = CliRunner().invoke(command, line.split(), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


@pytest.mark.parametrize("form", ["utf8", "sjis", "jis", "pc98", "pc98-disk", "pc88"])
def test_there_and_back(form):
    call(convert, f"A.BAS B --to {form}")
    assert loading.load(Path("B")).tokenised == form.startswith("pc")
    result = call(convert, "B - --to utf8")
    assert result.stdout_bytes == TEXT
    assert ("PC-88 program" in result.stderr) == (form == "pc88")


@pytest.mark.parametrize(
    ("command", "line"),
    [
        (convert, "A.BAS B --to sjis"),
        (disk, "new B"),
        (disk, "get D A.BAS B"),
        (disk, "put D B A.BAS"),
    ],
)
def test_nothing_is_replaced_without_force(command, line):
    call(disk, "new D --type 2d")
    call(disk, "put D A.BAS")
    Path("B").write_text("precious")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    with pytest.raises(BasicError, match="--force"):
        call(command, line)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
    call(command, line + " --force")
    changed = Path("D" if "put" in line else "B")
    assert changed.read_bytes() != before[changed]
    call(restore, changed.name)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_form_that_would_lose_bytes_is_refused():
    Path("A.BAS").write_bytes(b'10 END\n20 A$="\xfd"\n')
    with pytest.raises(BasicError, match="cannot hold every byte of line 20"):
        call(convert, "A.BAS B --to utf8")
    assert not Path("B").exists()


@pytest.mark.parametrize(
    ("media", "free"), [("2d", 156 * 2048), ("2dd", 157 * 4096), ("2hd", 149 * 6656)]
)
def test_new_put_ls_get(media, free):
    call(disk, f"new D --type {media}")
    call(convert, "A.BAS T --to pc88")
    call(disk, "put D A.BAS")
    call(disk, "put D T ｹﾞｰﾑ")
    assert call(disk, "ls D").stdout.splitlines() == [
        "A.BAS              256  text or data",
        "ｹﾞｰﾑ               256  program",
        f"2 files, {free:,} bytes free",
    ]
    assert call(disk, "get D a.bas -").stdout_bytes == TEXT
    with pytest.raises(BasicError, match="no such file"):
        call(disk, "get D MISSING")


def test_names_on_an_image_stay_inside_the_folder():
    names = [b"../../X  ", b"/tmp/X   ", b"..\\X     ", b"CON      ", b"\x1b[2J     ", b"..       "]
    image = formats.blank("2d")
    Path("D").write_bytes(image)
    for index in range(len(names) + 2):
        Disk(Path("D"), Journal()).write(b"N%d" % index, b"%d\n" % index)
    image = Path("D").read_bytes()
    for index, name in enumerate([*names, b"a        ", b"A        "]):
        image = image.replace(b"N%d       " % index, name)
    Path("D").write_bytes(image)
    result = call(disk, "get D --into deep/out")
    assert sorted(path.read_text() for path in Path("deep/out").iterdir()) == [
        f"{index}\n" for index in range(8)
    ]
    assert [path.name for path in Path("deep").iterdir()] == ["out"]
    assert "\x1b" not in result.output + call(disk, "ls D").output


@pytest.mark.parametrize(
    ("line", "start", "size"),
    [
        ("D.FDI", b"\0\0\0\0\x90\0\0\0\0\x10", 4096 + 77 * 2 * 8 * 1024),
        ("d.hdm", b"\xeb", 77 * 2 * 8 * 1024),
        ("D.XDF --type 2dd", b"\xeb", 80 * 2 * 8 * 512),
        ("D.HDM --system disk-basic", b"\xff", 77 * 2 * 26 * 256),
        ("D.NFD", b"T98FDDIMAGE.R0", 68112 + 77 * 2 * 8 * 1024),
        ("D.D88 --system ms-dos", b"\0", 0x2B0 + 77 * 2 * 8 * (16 + 1024)),
    ],
)
def test_the_name_gives_the_container(line, start, size):
    call(disk, f"new {line}")
    data = Path(line.split()[0]).read_bytes()
    assert data.startswith(start) and len(data) == size


def test_folders_on_an_ms_dos_disk():
    Path("B").write_bytes(b"\n\x1a?")
    for line in ("new D.HDM", "put D.HDM A.BAS games/old/", "put D.HDM/GAMES B", "put D.HDM B"):
        call(disk, line)
    assert call(disk, "ls D.HDM").stdout.splitlines() == [
        "GAMES/",
        "GAMES/OLD/",
        f"GAMES/OLD/A.BAS{len(TEXT):10}  program",
        "GAMES/B                 3",
        "B                       3",
        f"3 files, {(1221 - 5) * 1024:,} bytes free",
    ]
    call(disk, "get D.HDM games --into out")
    assert [Path("out", name).read_bytes() for name in ("OLD/A.BAS", "B")] == [TEXT, b"\n\x1a?"]
    with pytest.raises(BasicError, match="8 characters and 3"):
        call(disk, "put D.HDM B NEW/TOOLONGNAME")


def test_an_archive_is_read_and_never_changed():
    Path("A.ZIP").write_bytes(zip_of({"D.D88": formats.blank("2d"), "X/A.BAS": TEXT}))
    assert call(convert, "A.ZIP -").stdout_bytes == call(disk, "get A.ZIP X/A.BAS -").stdout_bytes
    for image in ("A.ZIP", "A.ZIP/D.D88"):
        with pytest.raises(BasicError, match="never changes an archive"):
            call(disk, f"put {image} A.BAS")


def test_check_convert_and_put_give_the_same_warnings():
    Path("A.BAS").write_bytes(b"10 HI_SCORE=1\r\n20 PSET(HI_SCORE,1)\r\n")
    call(disk, "new D.FDI")
    *faults, totals = call(check, "--strict A.BAS", status=1).stdout.splitlines()
    assert totals == "1 program: 3 faults, 0 notes"
    for command, line in [(convert, "A.BAS B --to pc98"), (disk, "put D.FDI A.BAS")]:
        assert call(command, line).stderr.replace("warning: ", "").splitlines()[:3] == faults
    assert not call(convert, "A.BAS C --to utf8").stderr


@pytest.mark.parametrize(("image", "form"), [("D.FDI", "pc98"), ("D.D88", "pc98-disk")])
def test_put_converts(image, form):
    call(disk, f"new {image}")
    assert (
        f"cannot load UTF-8 text; convert it with --to {form}"
        in call(disk, f"put {image} A.BAS").stderr
    )
    assert "warning" not in call(disk, f"put {image} A.BAS --to {form} -f").stderr
    assert loading.load(Path(image)).form.dialect == form


def test_check_looks_everywhere_and_ends_with_totals():
    Path("sub/deep").mkdir(parents=True)
    Path("sub/deep/Z.ZIP").write_bytes(zip_of({"B.BAS": "10 GOTO 5:PRINT X", "C.BAS": "10 GOTO 5"}))
    Path("sub/BAD.LZH").write_bytes(b"?")
    result = call(check, ".", status=2)
    assert result.stdout.startswith(f"{Path('sub/deep/Z.ZIP/B.BAS')}:1:9: Undefined line")
    assert result.stdout.endswith(
        "4 programs: 2 faults in 2 of them, 1 note; 1 could not be loaded\n"
    )
