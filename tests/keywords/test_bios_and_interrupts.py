"""INT 18h's keys and cursor, and the interrupt of the vertical sync.

Sources: NP2kai's bios/bios09.c, bios/keytable.res, bios/bios18.c, io/pic.c and io/gdc.c.
"""

import pytest

from n88py import BasicError
from n88py.frontends import typist
from n88py.hardware.pace import FRAMES_PER_SECOND
from n88py.runtime.errors import Break

READ_KEY = "mov ah,0 / int 18h / mov [bx],ax / iret"


def strike(machine, keys, text=""):
    typist.press(machine.pc, keys.split(), text)
    for key in keys.split():
        machine.pc.keyboard.release(key)


@pytest.mark.parametrize(
    ("keys", "text", "word"),
    [
        ("K4", "4", "4634"),
        ("K8", "8", "4338"),
        ("SHIFT 1", "!", "121"),
        ("F1", "", "6200"),
        ("4", "4", "434"),
        ("", "?", "323F"),
        ("", "ｱ", "3B1"),
        ("SHIFT F1", "", "8200"),
        ("CTRL F10", "", "9B00"),
        ("F2", "", "6300"),
        ("CTRL A", "", "1D01"),
        ("HELP", "", "3F00"),
        ("SHIFT HOME", "", "AE00"),
        ("XFER", "", "3500"),
    ],
)
def test_the_bios_gives_the_key_that_was_struck(with_routine, keys, text, word):
    """F2 has been given no text. The second key shows that the first left nothing behind."""
    program = 'KEY 2,"":A$=HEX$(USR3(0)):B$=HEX$(USR3(0))'
    machine = with_routine(READ_KEY, program, host=None)
    assert machine.run() == "waiting"
    strike(machine, keys, text)
    strike(machine, "RETURN")
    machine.run()
    assert (machine["A$"], machine["B$"]) == (word, "1C0D")


def test_a_function_key_that_the_bios_has_only_looked_at_is_expanded_for_basic(with_routine):
    look = "push bx / mov ah,1 / int 18h / pop bx / mov [bx],ax / iret"
    machine = with_routine(look, "K=USR3(0):DEF SEG=0:N=PEEK(&H528):A$=INPUT$(4)", host=None)
    strike(machine, "F1")
    machine.run()
    assert (machine["K"], machine["N"], machine["A$"]) == (0x6200, 1, "load")


def test_the_bios_moves_only_the_cursor_that_is_shown(with_routine):
    source = "mov ah,13h / mov dx,5*160+7*2 / int 18h / mov ah,11h / int 18h / iret"
    machine = with_routine(source, 'CLS:PRINT "A";:CALL R:PRINT "B";:A$=INPUT$(1)', host=None)
    machine.run()
    assert (machine.text(), machine.pc.cursor) == ("AB", (7, 5))


def test_input_shows_the_cursor_that_the_bios_has_hidden(with_routine):
    machine = with_routine("mov ah,12h / int 18h / iret", "CLS:CALL R:INPUT A", host=None)
    machine.run()
    assert machine.pc.cursor == (2, 0)


def hook(main="", handler="", mask="and al,0FBh", end="mov al,20h / out 0,al / out 64h,al"):
    """The routine at 0 hooks the sync, and its handler counts frames in the word at 2."""
    return (
        "jmp short start / frames: dw 0 / old: dd 0 / argument: dd 0"
        " / start: les ax,[bx] / mov [cs:argument],ax / mov [cs:argument+2],es"
        " / xor ax,ax / mov ds,ax / cli / les ax,[28h] / mov [cs:old],ax / mov [cs:old+2],es"
        " / mov word [28h],sync / mov [2Ah],cs"
        f" / in al,2 / {mask} / out 2,al / sti / out 64h,al / {main} / iret"
        f" / sync: push ax / inc word [cs:frames] / {handler} / {end} / pop ax / iret"
    )


@pytest.mark.parametrize("speed", ["auto", "period"])
@pytest.mark.parametrize(
    ("main", "program"),
    [
        ("", "CALL R:WHILE 1:A=A+1:WEND"),
        ("", "CALL R:A$=INPUT$(1)"),
        ("", "CALL R:WHILE 1:WAIT &HA0,&H20:WEND"),
        ("L: jmp L", "CALL R"),
        ("mov ah,0 / int 18h", "CALL R"),
    ],
)
def test_a_handler_runs_at_each_vertical_sync(with_routine, monkeypatch, main, program, speed):
    machine = with_routine(hook(main), program, host=None, speed=speed)
    monkeypatch.setattr(machine.pc.host, "supply_keys", lambda wait: True)
    machine.run(0.25)
    assert machine.evaluate("PEEK(2)") == pytest.approx(0.25 * FRAMES_PER_SECOND, abs=1.2)


@pytest.mark.parametrize(
    ("source", "frames"),
    [
        (hook(mask="or al,4"), 0),
        (hook("cli / L: jmp L"), 0),
        (hook(end="mov al,20h / out 0,al"), 1),
        (hook(end="out 64h,al"), 1),
    ],
    ids=["masked", "after CLI", "not asked for again", "never ended"],
)
def test_the_interrupt_needs_all_of_its_steps(with_routine, source, frames):
    machine = with_routine(source, "CALL R:WHILE 1:WEND")
    machine.run(0.1)
    assert machine.evaluate("PEEK(2)") == frames


def test_a_handler_may_pass_the_interrupt_on_and_be_unhooked(with_routine):
    wait_and_unhook = (
        "L: cmp word [cs:frames],3 / jb L / cli / les ax,[cs:old] / mov [28h],ax / mov [2Ah],es"
    )
    source = hook(wait_and_unhook, end="out 64h,al / pushf / call far [cs:old]")
    machine = with_routine(source, "CALL R:WHILE 1:WEND")
    machine.run(0.2)
    assert machine.evaluate("PEEK(2)") == 3


def test_a_handler_shares_a_variable_with_basic(with_routine):
    count = "push ds / push si / lds si,[cs:argument] / inc word [si] / pop si / pop ds"
    program = "CALL R(N%):FOR I=1 TO 3:N%=0:WHILE N%<2:WEND:NEXT"
    machine = with_routine(hook(handler=count), program)
    assert (machine.run(1), machine.evaluate("PEEK(2)")) == ("ended", 6)


def test_basic_hooks_the_sync_with_poke_and_out(with_routine):
    source = "inc byte [cs:100h] / push ax / mov al,20h / out 0,al / out 64h,al / pop ax / iret"
    program = "DEF SEG=0:POKE 40,0:POKE 41,0:POKE 42,0:POKE 43,&H90:DEF SEG=&H9000\n"
    program += "OUT 2,INP(2) AND &HFB:OUT &H64,0:WHILE PEEK(&H100)<3:WEND"
    assert with_routine(source, program, model="pc98").run(1) == "ended"


def test_an_endless_handler_is_paused_and_broken(with_routine):
    machine = with_routine(hook(handler="L: jmp L"), "CALL R:WHILE 1:N=N+1:WEND")
    assert machine.run(0.03) == "paused"
    passes = machine["N"]
    machine.pc.clock.at(0.05, lambda: machine.pc.interrupt(Break()))
    assert (machine.run(), machine["N"]) == ("broken", passes)
    assert machine.execute("N=0") == "ended"


def test_8086_code_is_not_sent_to_the_other_machine(with_routine):
    with pytest.raises(BasicError) as raised:
        with_routine("out 51h,al", "CALL R").run()
    assert "port 51h" in raised.value.detail and "pc88" not in raised.value.detail
