"""Variables as PEEK, POKE, BLOAD, BSAVE, CALL and USR see them.

Sources: mzisland.com/club/varptr for the descriptor and the word at 0060:1410, and NEC's manual for
CLEAR. The PC-8801's descriptor of three bytes is that of Microsoft's Z80 BASIC.
"""

import random

import pytest

from n88py import BasicError

pytestmark = pytest.mark.long("native")

both_models = pytest.mark.parametrize("model", ["pc98", "pc88"])
SIZES = {"pc98": 4, "pc88": 3}
RECORD = 'OPEN "D" AS 1:FIELD 1,2 AS E$,4 AS F$:LSET E$="ee":LSET F$="zzzz"\n'
FIRST_LETTER = "lds si,[bx] / mov si,[si+2] / mov ds,dx / mov byte [si],'A' / iret"
SWAP = (
    "les di,[bx+4] / lds si,[bx] / mov cx,2"
    " / L: mov ax,[es:di] / xchg ax,[si] / stosw / add si,2 / loop L / iret"
)


def text_address(model):
    """Defines FNT, which gives the address of the text from that of a descriptor."""
    return f"DEF FNT(P)=PEEK(P+{SIZES[model] - 2})+256*PEEK(P+{SIZES[model] - 1})\n"


def results(machine, expressions):
    machine.run()
    return [machine.evaluate(expression) for expression in expressions.split()]


def failure(machine):
    with pytest.raises(BasicError) as raised:
        machine.run()
    return raised.value


def test_all_text_is_in_the_segment_in_dx(with_routine):
    add_first_byte = (
        "les di,[bx] / lds si,[bx+4] / mov si,[si+2] / mov ds,dx / lodsb / cbw"
        " / add [es:di],ax / iret"
    )
    text = 'DIM A$(300):K$="K":FOR I=1 TO 300:A$(I)=STR$(I):CALL R(A$(I),K$,N%):NEXT'
    assert results(with_routine(add_first_byte, text), "N%") == [300 * ord("K")]


def test_the_word_at_0060_1410_is_the_segment_of_the_text(boot):
    text = 'DIM B%(32000),A$(9000):P=VARPTR(B%(0)):A$(9000)="Q":DEF SEG=VARPTR(A$(9000),1)\n'
    text += "T=FNT(VARPTR(A$(9000))):DEF SEG=&H60:DEF SEG=PEEK(&H1410)+256*PEEK(&H1411)"
    assert results(boot(text_address("pc98") + text), "PEEK(T)") == [ord("Q")]


@both_models
def test_an_array_of_strings_is_a_run_of_descriptors(boot, model):
    machine = boot('DIM A$(2000):A$(2000)="ABC":P=VARPTR(A$(0))', model=model)
    found = results(machine, f"VARPTR(A$(1))-P PEEK(P+2000*{SIZES[model]})")
    assert found == [SIZES[model], 3]


def test_variables_do_not_grow_over_a_routine_above_the_limit(boot, assemble):
    pytest.importorskip("unicorn")
    assemble("les di,[bx] / inc word [es:di] / iret")
    text = 'CLEAR ,&H1F00:DEF SEG=&H1F00:BLOAD "R.BIN",0:DIM A$(300)\n'
    text += "FOR I=1 TO 300:A$(I)=SPACE$(190):CALL R(A$(I),K$,N%):NEXT"
    assert results(boot(text), "N%") == [300]


@pytest.mark.parametrize(
    ("model", "limit", "grow"),
    [
        ("pc98", "&H1F00", "A$(I)=SPACE$(250):P=PEEK(VARPTR(A$(I)))"),
        ("pc98", "&H1F00", "DIM B%(I*100):P=VARPTR(B%(0)):ERASE B%"),
        ("pc88", "&HCFFF", "A$(I)=SPACE$(250):P=PEEK(VARPTR(A$(I)))"),
    ],
)
def test_what_does_not_fit_below_the_limit_is_out_of_memory(boot, model, limit, grow):
    machine = boot(f"CLEAR ,{limit}:DIM A$(320):FOR I=0 TO 320:{grow}:NEXT", model=model)
    above = {"pc98": 0x1F000, "pc88": 0xD000}[model]
    machine.pc.memory.write(above, b"mine" * 1000)
    assert failure(machine).number == 7
    assert machine.evaluate("I") > 60
    assert machine.pc.memory.read(above, 4000) == b"mine" * 1000


def test_the_limit_lasts_and_fre_counts_it(boot):
    machine = boot("CLEAR ,&H1800:CLEAR:DIM A%(20000):F=FRE(0):P=VARPTR(A%(0))")
    assert failure(machine).number == 7
    assert 32700 < machine.evaluate("F") < 32768


def test_an_array_that_does_not_fit_leaves_other_addresses_alone(boot):
    text = 'DIM A$(300):K$="K":P=VARPTR(K$):FOR I=0 TO 300:A$(I)=SPACE$(255):NEXT:Q=VARPTR(A$(0))'
    machine = boot(text)
    assert failure(machine).number == 7
    assert machine.evaluate("PEEK(P)") == 1


def test_a_routine_swaps_two_descriptors(with_routine):
    text = 'A$(0)="one":A$(1)="three":CALL R(A$(0),A$(1)):B$=A$(0):A$(0)="x":CALL R(A$(0),B$)'
    assert results(with_routine(SWAP, text), "A$(0) A$(1) B$") == ["three", "one", "x"]


@both_models
def test_poke_swaps_two_descriptors_a_byte_at_a_time(boot, model):
    text = RECORD + 'A$="one":L$=SPACE$(255):B$="three":P=VARPTR(A$):Q=VARPTR(L$):Q=VARPTR(B$)\n'
    text += "GOSUB *EXCHANGE:P=VARPTR(C$):Q=VARPTR(F$):GOSUB *EXCHANGE:END\n*EXCHANGE\n"
    text += f"FOR I=0 TO {SIZES[model] - 1}:B=PEEK(P+I):POKE P+I,PEEK(Q+I):POKE Q+I,B:NEXT:RETURN"
    assert results(boot(text, model=model), "A$ B$ C$ F$") == ["three", "one", "zzzz", ""]


def test_usr_gives_a_part_of_its_argument(with_routine):
    machine = with_routine(
        "sub byte [bx],2 / inc word [bx+2] / iret", 'A$=USR3("<in>")+USR3("(t)")'
    )
    assert results(machine, "A$") == ["int"]


def test_strings_that_share_their_text_part_when_one_is_assigned(with_routine):
    copy = "les di,[bx+4] / lds si,[bx] / movsw / movsw / iret"
    text = 'A$="abc":CALL R(B$,A$):MID$(A$,1)="X":C$=B$:A$="new":CALL R(D$,B$)'
    assert results(with_routine(copy, text), "A$ B$ C$ D$") == ["new", "Xbc", "Xbc", "Xbc"]


def test_a_descriptor_may_point_at_memory_above_the_limit(boot):
    text = "CLEAR ,&HDFFF:P=VARPTR(A$):POKE P,3:POKE P+1,0:POKE P+2,&HE0\n"
    text += 'LSET A$="abc":POKE &HE001,66:B$=A$:A$="xyz":P=PEEK(P)'
    assert results(boot(text, model="pc88"), "B$ PEEK(&HE000)") == ["aBc", ord("a")]


@pytest.mark.parametrize(
    ("model", "poke"),
    [("pc88", "P+2,&HF4"), ("pc98", "P+1,1"), ("pc98", "P+2,Q MOD 256:POKE P+3,Q\\256")],
)
def test_a_descriptor_that_cannot_be_followed_is_refused(boot, model, poke):
    machine = boot(f'A$="A":P=VARPTR(A$):Q=VARPTR(N%):POKE {poke}', model=model)
    assert "a string whose text is" in failure(machine).detail
    assert machine.evaluate("PEEK(P)") == 1


@both_models
def test_poke_changes_a_field_in_its_record(boot, tmp_path, model):
    text = RECORD + 'PUT 1,1:POKE FNT(VARPTR(F$)),65:A$=F$:PUT 1,2:GET 1,1:B$=F$:LSET E$="Q"\n'
    text += "T=FNT(VARPTR(F$)):D=T-FNT(VARPTR(E$)):Q=PEEK(T-2):CLOSE"
    machine = boot(text_address(model) + text, model=model)
    assert results(machine, "A$ B$ D Q") == ["Azzz", "zzzz", 2, ord("Q")]
    assert (tmp_path / "D").read_bytes()[256:262] == b"eeAzzz"


def test_call_changes_a_field_in_its_record(with_routine, tmp_path):
    text = RECORD + "FIELD 1,6 AS W$:PUT 1,1:CALL R(F$):A$=W$:PUT 1,2:GET 1,1:B$=F$\n"
    text += 'F$="own":CALL R(F$):CLOSE'
    machine = with_routine(FIRST_LETTER, text)
    assert results(machine, "A$ B$ F$ W$") == ["eeAzzz", "zzzz", "Awn", "eezzzz"]
    assert (tmp_path / "D").read_bytes()[256:262] == b"eeAzzz"


def test_a_swapped_descriptor_takes_its_field_along(with_routine):
    text = RECORD + 'PUT 1,1:A$="mine":CALL R(A$,F$):LSET A$="next":PUT 1,2:GET 1,1:B$=A$:GET 1,2'
    assert results(with_routine(SWAP, text), "A$ B$ F$") == ["next", "zzzz", "mine"]


def test_bsave_and_bload_reach_text_and_records(boot):
    text = RECORD + 'A$="text":BSAVE "T",FNT(VARPTR(A$)),4:BLOAD "T",FNT(VARPTR(F$)):PUT 1,1\n'
    text += 'LSET F$="":GET 1,1:B$="......":BLOAD "T",FNT(VARPTR(B$))+1'
    assert results(boot(text_address("pc98") + text), "F$ B$") == ["text", ".text."]


def test_strings_change_length_between_calls_without_filling_memory(with_routine):
    text = 'DIM A$(9),B$(199):K$="keep":FOR I=1 TO 600:J=I MOD 10:A$(J)=SPACE$(I*37 MOD 255+1)\n'
    text += 'CALL R(K$,A$(J)):N=N-(A$(J)="A"+SPACE$(I*37 MOD 255)):NEXT\n'
    text += "FOR I=0 TO 199:B$(I)=SPACE$(250):NEXT:CALL R(B$(199))"
    assert results(with_routine(FIRST_LETTER, text), "N K$ ASC(B$(199))") == [600, "keep", 65]


def test_text_stays_where_peek_found_it_until_a_string_is_assigned(boot):
    text = 'DIM B$(99):FOR I=0 TO 99:B$(I)=SPACE$(250):NEXT:A$="x":K$="K"\n'
    text += "FOR I=1 TO 250:A$=SPACE$(I):P=PEEK(VARPTR(A$)):NEXT:T=FNT(VARPTR(K$)):P=VARPTR(B$(0))"
    assert results(boot(text_address("pc98") + text), "PEEK(T)") == [ord("K")]


@both_models
def test_memory_agrees_with_the_strings_after_any_changes(boot, model):
    """Memory is tight, so that the text is often moved. A list is the other implementation."""
    dice, size, strings = random.Random(model), SIZES[model], [b""] * 8
    limit = {"pc98": "&H1090", "pc88": "&H8CFF"}[model]
    machine = boot(f"CLEAR ,{limit}:DIM A$(7):P=VARPTR(A$(0))", model=model)
    machine.run()
    memory, base = machine.pc.memory, machine.pc.memory.physical(0)
    places = [base + (int(machine["P"]) & 0xFFFF) + size * index for index in range(8)]

    def text_of(index):
        descriptor = memory.read(places[index], size)
        return base + int.from_bytes(descriptor[-2:], "little"), descriptor[0]

    for _ in range(400):
        one, other, letter = dice.randrange(8), dice.randrange(8), dice.randrange(65, 91)
        if (choice := dice.random()) < 0.6:
            strings[one] = bytes([letter]) * dice.choice([0, 1, dice.randrange(256)])
            machine["A$()"] = [string.decode() for string in strings]
        elif choice < 0.8 and strings[one]:
            strings[one] = strings[one][:-1] + bytes([letter])
            memory.poke(sum(text_of(one)) - 1, letter)
        else:
            strings[one], strings[other] = strings[other], strings[one]
            descriptors = memory.read(places[one], size), memory.read(places[other], size)
            memory.write(places[other], descriptors[0])
            memory.write(places[one], descriptors[1])
        assert machine["A$()"] == [string.decode() for string in strings]
        assert [memory.read(*text_of(index)) for index in range(8)] == strings
