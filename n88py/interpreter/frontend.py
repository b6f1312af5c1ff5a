"""The host that a front end makes."""

from n88py.hardware.computer import Computer
from n88py.hardware.host import Host


class Frontend(Host):
    """It is plugged into the devices, and sees nothing of the interpreter."""

    pc: Computer

    def connect(self, pc: Computer) -> None:
        self.pc = pc
