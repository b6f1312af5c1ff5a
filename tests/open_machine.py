"""A Machine whose insides a test can look at."""

from n88py import Machine


class OpenMachine(Machine):
    def __init__(self, *args, **options):
        super().__init__(*args, **options)
        self.pc, self.parts, self.interpreter = self._pc, self._parts, self._interpreter
        self.engine = self.interpreter.engine
