"""The functions that `page.js` provides to the host."""

from typing import Protocol


class Browser(Protocol):
    def isTouchScreen(self) -> bool: ...

    def canType(self) -> bool:
        """Says whether there is a real keyboard, or a phone has brought up its own."""

    def reveal(self) -> None:
        """Puts the screen in the poster's place, and gives it the keys."""

    def show(self, dots: memoryview, palette: bytes) -> None:
        """Draws one byte for each dot, with four for each colour."""

    def placeCursor(self, x: int, y: int) -> None: ...

    def hasRoomForCode(self) -> bool: ...

    def arrangeCode(self, is_open: bool, has_keys: bool) -> None: ...

    def showCode(self, top: int, dots: bytes, palette: bytes) -> None:
        """Draws a band of the code view, in the form that `show` takes."""

    def placeCaret(self, column: int, row: int) -> None: ...

    def showMenu(self, page: str) -> None:
        """Shows a page of the menu, which is given as JSON. With null the menu closes."""

    def selectItem(self, index: int) -> None: ...

    def setText(self, element: str, text: str) -> None: ...

    def setClass(self, element: str, name: str, is_on: bool) -> None: ...

    def play(self, samples: bytes, rate: int, gain: float) -> None: ...

    def isRecording(self) -> bool: ...

    def toggleRecording(self, rate: int) -> None:
        """Starts a video, or ends it and downloads it. `rate` is that of the sound."""

    def title(self, title: str) -> None: ...

    def fullScreen(self) -> None: ...

    def copy(self, text: str) -> None: ...

    def paste(self) -> None:
        """Reads the clipboard, and later gives its text to the host's `pasted`."""

    def savePicture(self) -> None: ...
