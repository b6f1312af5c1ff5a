"""The text layer: its cells, the cursor that writes to them, and their view as memory."""

from n88py.hardware.text.teletype import TextScreen

__all__ = ["TextScreen"]
