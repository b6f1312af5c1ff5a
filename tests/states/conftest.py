import pytest

from n88py.hardware.host import Host


class NotingHost(Host):
    def __init__(self):
        self.notes = []

    def notify(self, message):
        self.notes.append(message)


@pytest.fixture
def start(boot):
    """Runs a program until it waits, ends or has used its time. `machine.notes` has its notices."""

    def start(text="", keys="", seconds=None, **options):
        machine = boot(text, host=NotingHost(), **options)
        machine.notes = machine.pc.host.notes
        machine.type(keys)
        if text:
            machine.run(seconds)
        return machine

    return start


@pytest.fixture
def elsewhere(start, tmp_path_factory):
    """Saves a machine's state, and returns another machine that has loaded it."""

    def elsewhere(machine, **options):
        path = tmp_path_factory.mktemp("state") / "GAME.n88s"
        machine.save_state(path)
        machine.close_files()
        other = start(**options)
        other.load_state(path)
        return other

    return elsewhere
