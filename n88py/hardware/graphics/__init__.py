"""The graphics screen: its memory, pages, palette, coordinates and shapes."""

from n88py.hardware.graphics.device import Graphics

__all__ = ["Graphics"]
