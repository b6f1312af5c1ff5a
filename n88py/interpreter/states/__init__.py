"""Saved states: snapshots of the whole machine, the history of them, and their files."""

from n88py.interpreter.states.snapshots import Snapshot
from n88py.interpreter.states.states import States

__all__ = ["Snapshot", "States"]
