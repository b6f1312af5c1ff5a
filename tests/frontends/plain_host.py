"""A graphical host with no display. Like the page, it runs a slice at a time."""

from n88py.frontends.graphical.host import GraphicalHost
from n88py.runtime.errors import Pause
from tests.frontends.window import until
from tests.open_machine import OpenMachine


class PlainHost(GraphicalHost):
    show = set_title = toggle_full_screen = copy = paste = save_picture = lambda *_: None

    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self.machine = OpenMachine(host=self, drives={1: folder})
        self.attach(self.machine, self.machine.prompt())

    def sleep(self, seconds):
        raise Pause

    def run_until(self, condition):
        def step():
            self.tick()
            if self.is_held:
                self.machine.states.attend()
            else:
                self._prompt.step()
            return condition()

        until(step)

    def load(self, text):
        (self.folder / "A.BAS").write_text(text)
        self.machine.load(self.folder / "A.BAS")
        self.tick()

    def choose(self, *labels):
        """Opens the menu, unless it is open, and chooses these items one after another."""
        if not self.menu.is_open:
            self.hold_pad({"start"})
            self.hold_pad(set())
        for label in labels:
            self.menu.choose([item.label for item in self.menu.page.items].index(label))
