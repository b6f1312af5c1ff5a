"""Routines of our own, assembled by nasm. The results are plain arithmetic."""

import itertools
import random
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from n88py import BasicError
from n88py.runtime.errors import Break
from tests.rounds import rounds

pytest.importorskip("unicorn")
ROOT = Path(__file__).parents[2]


def values(machine, *expressions):
    machine.run()
    return [machine.evaluate(expression) for expression in expressions]


def test_call_passes_the_last_argument_first(with_routine, back_end):
    subtract = "les di,[bx] / mov ax,[es:di] / les di,[bx+4] / sub [es:di],ax / iret"
    machine = with_routine(subtract, "A%=500:B%=3:FOR I=1 TO 100:CALL R(A%,B%):NEXT")
    assert values(back_end(machine), "A%", "B%") == [200, 3]


def test_an_element_gives_its_whole_array(with_routine):
    running_sums = "lds si,[bx] / xor dx,dx / mov cx,100 / L: lodsw / add dx,ax"
    running_sums += " / mov [si-2],dx / loop L / iret"
    machine = with_routine(running_sums, "DIM A%(99):FOR I=0 TO 99:A%(I)=I:NEXT:CALL R(A%(0))")
    assert values(machine, "A%(3)", "A%(99)") == [6, 4950]


UPPER = (
    "mov cl,[bx] / mov ch,0 / mov si,[bx+2] / mov ds,dx / L: and byte [si],0DFh / inc si / loop L"
)


def test_a_string_is_changed_in_place(with_routine):
    assert values(with_routine(f"lds bx,[bx] / {UPPER} / iret", 'A$="abc":CALL R(A$)'), "A$") == [
        "ABC"
    ]
    assert values(with_routine(f"{UPPER} / iret", 'A$="ab":B$=USR3(A$)'), "A$+B$") == ["abAB"]


def test_usr_is_told_the_type_and_gives_the_same(with_routine, back_end):
    """A float's exponent is at BX+3, for a double too."""
    double = "cmp al,2 / jne F / shl word [bx],1 / iret / F: inc byte [bx+3] / iret"
    machine = with_routine(double, "A=USR3(21):B=USR3(1.25):C#=USR3(1#/3)*3")
    assert values(back_end(machine), "A", "B", "C#") == [42, 2.5, 2]


def test_a_routine_may_lie_in_an_array(run):
    """inc word [bx], iret; and then dec."""
    text = "DIM C%(1):C%(0)=&H7FF:C%(1)=&HCF:DEF SEG=VARPTR(C%(0),1):DEF USR=VARPTR(C%(0))\n"
    machine = run(text + "A=USR(5):C%(0)=&HFFF:B=USR(5)")
    assert (machine.evaluate("A"), machine.evaluate("B")) == (6, 4)


def test_basic_may_undo_what_a_routine_has_done_to_its_own_code(with_routine):
    """The MOV's operand is at offset 2. The routine runs it, makes it 2, and runs it again."""
    source = "A: mov word [bx],1 / dec byte [cs:2000h] / jz B / mov byte [cs:2],2 / jmp A / B: iret"
    text = "POKE &H2000,2:A=USR3(0):POKE 2,1:POKE &H2000,1:B=USR3(0)"
    assert values(with_routine(source, text), "A", "B") == [2, 1]


@pytest.mark.parametrize("start", [0xFFC, 0xFFD, 0xFFE, 0xFFF])
def test_an_instruction_may_lie_across_two_pages(with_routine, start):
    source = f"jmp L / times {start}-($-$$) nop / L: mov word [bx],1234 / iret"
    assert values(with_routine(source, "A=USR3(0)"), "A") == [1234]


def test_a_routine_scrolls_the_screen(with_routine):
    up_a_row = (
        "mov ax,0B000h / mov ds,ax / mov es,ax / mov si,80 / xor di,di / mov cx,15960 / cld"
        " / rep movsw / iret"
    )
    machine = with_routine(up_a_row, "PSET(13,9),3:CALL R:PSET(99,9),2:CALL R")
    assert values(machine, "POINT(13,7)", "POINT(13,9)", "POINT(99,8)") == [2, 1, 2]


def test_a_routine_shares_the_text_and_the_banks(with_routine):
    source = (
        "push 0A000h / pop es / mov word [es:4],'Q' / push 0A800h / pop es / mov byte [es:0],80h"
        " / mov al,1 / out 0A6h,al / mov byte [es:0],40h / mov al,0 / out 0A6h,al / iret"
    )
    machine = with_routine(source, "CLS:CALL R:A=POINT(0,0)+2*POINT(1,0):SCREEN ,,1")
    assert values(machine, "A", "POINT(0,0)+2*POINT(1,0)") == [1, 2]
    assert machine.text() == "  Q"


GRCG = "OUT &H7C,{}:OUT &H7E,255:OUT &H7E,0:OUT &H7E,255:OUT &H7E,0"


@pytest.mark.parametrize(("mode", "dots"), [(0xC0, [5, 2]), (0x80, [5, 5]), (0xC2, [7, 2])])
def test_the_grcg_serves_basic_and_routines_alike(run, with_routine, back_end, boot, mode, dots):
    """Source: NP2kai's mem/memvram.c. The tile is colour 5, and the dots were 2."""
    before = "LINE(0,0)-(7,0),2"
    poked = boot(f"{before}:{GRCG.format(mode)}:DEF SEG=&HB800:POKE 0,&H80")
    source = (
        f"push 0A800h / pop es / mov al,[es:0] / mov al,{mode} / out 7Ch,al / mov ax,0FFh"
        + " / out 7Eh,al / xchg al,ah" * 4
        + " / mov byte [es:0],80h / mov al,0 / out 7Ch,al / iret"
    )
    for machine in back_end(poked), with_routine(source, f"{before}:CALL R"):
        assert values(machine, "POINT(0,0)", "POINT(1,0)") == dots


def test_the_grcg_compares_with_its_tile(run):
    machine = run(f"PSET(1,0),5:PSET(2,0),4:{GRCG.format(0x80)}:DEF SEG=&HA800:A=PEEK(0)")
    assert machine.evaluate("A") == 0b01000000


def test_the_bios_waits_for_a_key(with_routine):
    """Source for the key's code: NP2kai's keyboard table."""
    machine = with_routine("mov ah,0 / int 18h / mov [bx],ax / iret", "K=USR3(0)", host=None)
    assert machine.run() == "waiting"
    machine.type("a")
    assert values(machine, "K") == [0x1D61]


def test_the_bios_fills_the_text_and_reads_a_glyph(with_routine):
    source = (
        "mov ah,16h / mov dx,0E12Ah / int 18h / mov ah,14h / mov bx,cs / mov cx,100h"
        " / mov dx,3441h / int 18h / iret"
    )
    machine = with_routine(source, "CALL R:DIM G%(60):PUT@(0,0),KANJI(&H3441)")
    rows = values(machine, *(f"PEEK({0x102 + 2 * row})" for row in range(16)))
    drawn = [
        sum(bool(machine.evaluate(f"POINT({x},{y})")) << 7 - x for x in range(8)) for y in range(16)
    ]
    assert rows == drawn and any(rows)
    assert machine.text().startswith("*" * 80)


COUNT = "lds si,[bx] / mov dx,20 / A: xor cx,cx / B: loop B / inc word [si] / dec dx / jnz A / iret"


def test_a_routine_is_charged_time(with_routine):
    machine = with_routine(COUNT, "CALL R(N%)", speed="period")
    machine.run()
    assert machine.pc.clock.elapsed() == pytest.approx(20 * 65536 / 1e6, rel=0.25)


def test_a_routine_is_stopped_and_continued(with_routine):
    machine = with_routine(COUNT, "CALL R(N%):DONE=1")
    assert machine.run(0.03) == "paused"
    machine.pc.clock.at(0.06, lambda: machine.pc.interrupt(Break()))
    assert machine.run() == "broken"
    assert 0 < machine.evaluate("N%") < 20
    machine.execute("CONT")
    assert (machine.evaluate("N%"), machine.evaluate("DONE")) == (20, 1)


@pytest.mark.parametrize(
    ("source", "named"),
    [
        ("nop / int 21h", "interrupt 21h.*9000:0003"),
        ("mov ah,47h / int 18h", "service 47h"),
        ("nop / out 32h,al", "port 32h.*9000:000"),
        ("jmp 0FD80h:0", "the ROM at FD800h"),
        ("push 0F000h / pop ds / mov al,[5]", "the ROM at F0005h"),
        ("nop / db 0Fh,0Bh", "0F 0B.*9000:0001"),
        ("nop / db 0FFh,0DBh", "FF DB.*9000:0001"),
        ("xor ax,ax / mov ds,ax / mov [20h],ax", "interrupts"),
        # Source for the V30's opcodes: MAME's NEC core.
        ("nop / db 0Fh,1Ch,0C0h,3 / iret", "V30's instruction SET1.*9000:0001"),
        ("nop / db 0Fh,14h,0C0h / iret", "V30's instruction SET1"),
        ("nop / db 2Eh,0Fh,1Ah,7,0 / iret", "V30's instruction CLR1"),
        ("db 65h / cmpsb / iret", "V30's instruction REPC"),
        ("jmp 9200h:0 / times 2000h-($-$$) nop / db 0Fh,20h,0C0h / iret", "ADD4S.*9200:0000"),
        ("nop", "no routine at 9000:.*only zeros"),
    ],
)
def test_what_we_lack_is_an_error_that_names_it(with_routine, source, named):
    machine = with_routine(source, "CALL R")
    with pytest.raises(BasicError) as raised:
        machine.run()
    assert re.search(named, raised.value.detail)


def test_a_v30_opcode_counts_only_where_an_instruction_starts(with_routine):
    """The second call finds the same bytes, but the POKE has made the MOV a NOP."""
    machine = with_routine("mov ax,1C0Fh / iret", "CALL R:DONE=1:POKE 0,&H90:CALL R")
    with pytest.raises(BasicError) as raised:
        machine.run()
    assert machine["DONE"] == 1 and "SET1" in raised.value.detail


def test_z80_code_that_runs_wild_on_the_pc98_ends_at_once(boot):
    with pytest.raises(BasicError) as raised:
        boot("10 CLEAR ,&HCFFF:POKE &HD000,&HC9\n20 A=&HD000:CALL A", model="pc98").run(1)
    assert "only zeros" in raised.value.detail


@pytest.mark.parametrize(
    "loop", ["inc byte [cs:L+20]", "push 0A000h / pop es / mov [es:0],al", "out 5Fh,al"]
)
def test_a_time_limit_ends_a_routine_that_is_slow_to_emulate(with_routine, monkeypatch, loop):
    """Each slice seems to take 0.1 s, so half a second and then the limit are 15 of them."""
    readings = itertools.count()
    clock = SimpleNamespace(process_time=lambda: next(readings) / 10)
    monkeypatch.setattr("n88py.hardware.cpu.processor.time", clock)
    assert with_routine(f"L: {loop} / jmp L", "CALL R").run(1) == "paused"
    assert next(readings) <= 2 * 17


def test_the_option_seconds_ends_an_endless_routine(tmp_path):
    (tmp_path / "L.BAS").write_text("10 DEF SEG=&H9000:POKE 0,&HEB:POKE 1,&HFE:CALL R\n")
    command = [sys.executable, "-m", "n88py", "run", tmp_path / "L.BAS", "--seconds", "0.1"]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, cwd=ROOT, timeout=60, check=False)
    assert done.returncode == 0


@pytest.mark.long("native", "templates")
def test_random_bytes_end_in_a_basic_error_or_go_on(boot):
    machine, dice = boot("10 DEF SEG=&H9000:CALL R(A%,B$)", host=None), random.Random(1)
    outcomes = set()
    for _ in range(max(rounds(300), 300)):  # Fewer would include no endless loop.
        machine.pc.memory.write(0x90000, dice.randbytes(256))
        machine.execute("CLEAR")
        try:
            outcomes.add(machine.run(0.002))
        except BasicError as error:
            outcomes.add(error.number)
    assert {"paused", 33} <= outcomes <= {"paused", "ended", "waiting", 5, 33}


def test_without_the_extra_the_error_says_what_to_install(boot, monkeypatch):
    monkeypatch.setitem(sys.modules, "unicorn", None)
    with pytest.raises(BasicError) as raised:
        boot("CALL R").run()
    assert "pip install unicorn" in raised.value.detail


@pytest.mark.parametrize("text", ["DEF USR=0", "CALL R", "A=USR(0)"])
def test_the_pc88_has_no_processor(run, text):
    with pytest.raises(BasicError, match="Feature not available"):
        run(text, model="pc88")


def test_the_bundled_programs_comments_are_its_code(assemble):
    listing = (ROOT / "programs/RIVER.BAS").read_text("utf-8")
    rows = re.findall(r"DATA ([0-9A-F,]+) *:' *(.*)", listing)
    code = bytes.fromhex("".join(data.replace(",", "") for data, _ in rows))
    assert assemble("\n".join(source for _, source in rows)) == code
