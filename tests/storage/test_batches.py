"""A flood of lines goes in batches, and nothing that looks at the file can tell."""

import pytest

FLOOD = '10 OPEN "D" FOR OUTPUT AS #1:FOR I=1 TO 500:PRINT #1,"LINE";I:NEXT\n'
LINES = b"".join(b"LINE %d \r\n" % number for number in range(1, 501))


@pytest.mark.parametrize("then", ["END", "STOP", "CLOSE", "NEW", 'RUN 30\n30 PRINT "AGAIN"'])
def test_all_is_written_when_the_program_stops(boot, back_end, tmp_path, then):
    back_end(boot(f"{FLOOD}20 {then}")).run()
    assert (tmp_path / "D").read_bytes() == LINES


@pytest.mark.parametrize("then", ["GOTO 20", "A$=INKEY$:GOTO 20", "INPUT A"])
@pytest.mark.long("templates", "native")
def test_all_is_written_while_the_program_goes_on(boot, back_end, tmp_path, then):
    machine = back_end(boot(f"{FLOOD}20 {then}", host=None))
    assert machine.run(30) in ("paused", "waiting")
    assert (tmp_path / "D").read_bytes() == LINES


def test_the_length_counts_the_batch(boot, back_end):
    machine = back_end(boot(f"{FLOOD}20 L=LOF(1)"))
    machine.run()
    assert machine.evaluate("L") == -(-len(LINES) // 256)


def test_a_failed_statement_is_treated_as_outside_a_batch(boot, back_end, tmp_path):
    ending = '20 ON ERROR GOTO 40:PRINT #1,"A";CHR$(999)\n30 PRINT #1,"B":END\n40 RESUME NEXT'
    back_end(boot(FLOOD.replace("500", "1") + ending)).run()
    tail = (tmp_path / "D").read_bytes().removeprefix(b"LINE 1 \r\n")
    back_end(boot(FLOOD + ending)).run()
    assert (tmp_path / "D").read_bytes() == LINES + tail


CARDS = """10 OPEN "D" AS #1:FIELD #1,2 AS N$,3 AS T$
20 FOR I=1 TO 500:LSET N$=MKI$(I):RSET T$="AB":PUT #1:NEXT
"""
RECORDS = b"".join((n.to_bytes(2, "little") + b" AB").ljust(256, b"\0") for n in range(1, 501))


@pytest.mark.parametrize("then", ["END", "STOP", "CLOSE", "GOTO 30", "INPUT A"])
def test_a_flood_of_records_reaches_the_file(boot, back_end, tmp_path, then):
    machine = back_end(boot(f"{CARDS}30 {then}", host=None))
    machine.run(30)
    assert (tmp_path / "D").read_bytes() == RECORDS


def test_a_flood_of_records_is_read_back(boot, back_end):
    reading = "30 FOR I=500 TO 1 STEP -1:GET #1,I:S=S+CVI(N$):NEXT:L=LOF(1):P=LOC(1)"
    machine = back_end(boot(CARDS + reading))
    machine.run()
    assert [machine.evaluate(name) for name in "SLP"] == [500 * 501 / 2, 500, 1]


def test_a_flood_of_reads_sees_what_another_process_writes(boot, back_end, tmp_path):
    machine = back_end(boot(f"{CARDS}30 GET #1,7:IF CVI(N$)=7 THEN 30"))
    assert machine.run(1) == "paused"
    with (tmp_path / "D").open("r+b") as file:
        file.seek(6 * 256)
        file.write(b"\x09")
    assert machine.run(1) == "ended"
