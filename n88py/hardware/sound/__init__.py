"""The speaker and the sound board.

Statements only note, on a timeline, what is to happen at which machine time. A listener turns that
into samples with `Sound.render`, and a program runs the same whether or not there is one.
"""

from n88py.hardware.sound.device import Sound

__all__ = ["Sound"]
