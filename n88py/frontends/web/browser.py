"""The functions that `page.js` provides to the host."""

from typing import Protocol


class Browser(Protocol):
    def show(self, dots: bytes, palette: bytes, x: int, y: int) -> None:
        """Draws one byte for each dot, with four for each colour. The cursor is at (x, y)."""

    def play(self, samples: bytes, rate: int) -> None: ...

    def title(self, title: str) -> None: ...

    def fullScreen(self) -> None: ...

    def copy(self, text: str) -> None: ...

    def savePicture(self) -> None: ...
