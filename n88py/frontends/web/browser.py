"""What `page.js` does for the host."""

from typing import Protocol


class Browser(Protocol):
    def show(self, dots: bytes, palette: bytes) -> None:
        """A byte for each dot, and four for each colour."""

    def play(self, samples: bytes, rate: int) -> None: ...

    def title(self, title: str) -> None: ...

    def caret(self, x: int, y: int) -> None:
        """The dot beside which the input method is to open."""

    def fullScreen(self) -> None: ...

    def copy(self, text: str) -> None: ...

    def savePicture(self) -> None: ...

    def store(self, name: str, data: bytes) -> None:
        """For the next visit."""

    def remove(self, name: str) -> None: ...
