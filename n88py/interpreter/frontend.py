"""The host that a front end makes."""

from n88py.hardware.computer import Computer
from n88py.hardware.host import Host
from n88py.storage.files.drives.recent import RecentArchives


class Frontend(Host):
    """A front end is plugged into the devices, and sees nothing of the interpreter."""

    pc: Computer
    archives: RecentArchives | None = None
    """A front end that starts one machine after another lends each the archives that are open."""

    def connect(self, pc: Computer) -> None:
        self.pc = pc
