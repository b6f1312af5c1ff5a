"""A test can look inside this Machine, and it raises any fault of the compiler."""

from pathlib import Path
from tempfile import TemporaryDirectory

from n88py import Machine

_CACHE = TemporaryDirectory()
"""The tests share compiled code with each other, but not with the user."""


class OpenMachine(Machine):
    def __init__(self, *args, **options):
        super().__init__(*args, **options)
        self.pc, self.parts, self.interpreter = self._pc, self._parts, self._interpreter
        self.engine = self.interpreter.engine
        self.engine.policy.is_strict = True
        self.engine.policy.cache = Path(_CACHE.name)
