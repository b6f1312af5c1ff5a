"""The prompt can be driven a step at a time, by a host that never blocks."""

import threading

from n88py import Machine
from n88py.interpreter.frontend import Frontend
from n88py.runtime.errors import Pause


class Sliced(Frontend):
    """As a web page would be: in real time, and wanting control back at every refresh."""

    realtime = True

    def refresh(self):
        self.pc.interrupt(Pause())


def driven(tmp_path):
    host = Sliced()
    machine = Machine(host=host, drives={1: tmp_path})
    prompt = machine.prompt()

    def until(wanted):
        steps = 0
        while not machine.text().endswith(wanted):
            assert prompt.step()
            steps += 1
            assert steps < 10**6
        return steps

    return machine, host, prompt, until


def test_a_whole_conversation(tmp_path):
    threads = threading.active_count()
    machine, _, prompt, until = driven(tmp_path)
    until("Ok")
    machine.type('10 INPUT "N";N:FOR I=1 TO N:S#=S#+I:NEXT:PRINT S#\nRU')
    until("RU")
    machine.type("N\n")
    until("N?")
    machine.type("30000\n")
    until(" 450015000\nOk")
    machine.type("LIST\n")
    until("PRINT S#\nOk")
    assert threading.active_count() <= threads
    machine.type("SYSTEM\n")
    assert not all(prompt.step() for _ in range(1000))


def test_an_endless_loop_gives_control_back_and_can_be_stopped(tmp_path):
    machine, host, prompt, until = driven(tmp_path)
    machine.type('10 PRINT "GO"\n20 A=A+1:GOTO 20\nRUN\n')
    until("GO")
    assert all(prompt.step() for _ in range(20))
    host.refresh = lambda: None
    host.pc.signal("STOP")
    until("Break in 20\nOk")


def test_a_wait_is_sat_out_across_steps(tmp_path):
    machine, host, _, until = driven(tmp_path)
    machine.type('BEEP:PRINT "LA";"TER"\n')
    until("LATER\nOk")
    assert host.pc.clock.elapsed() >= 0.5
