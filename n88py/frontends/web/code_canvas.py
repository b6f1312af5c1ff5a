"""The code view's part of the page. `code.js` calls these methods with places in cells."""

from typing import TYPE_CHECKING

from n88py.frontends.graphical.host import GraphicalHost
from n88py.frontends.web.browser import Browser

if TYPE_CHECKING:
    from n88py.frontends.code_view.view import CodeView


class CodeCanvas:
    def __init__(self, browser: Browser, host: GraphicalHost) -> None:
        self._browser, self._host = browser, host
        self._state = False, False
        self._texts: dict[str, str] = {}

    def present(self) -> None:
        view = self._host.code.view
        if (state := (bool(view), bool(view and view.has_keys))) != self._state:
            self._state = state
            self._browser.arrangeCode(*state)
        if view and (patches := view.patches()):
            colours = b"".join(bytes((*rgb, 255)) for rgb in view.PALETTE)
            for top, dots in patches:
                self._browser.showCode(top, dots.tobytes(), colours)
            self._narrate(view)

    def resize(self, columns: int, rows: int) -> None:
        if view := self._host.code.view:
            view.resize(columns, rows)

    def click(self, x: int, y: int, shift: bool, control: bool) -> bool:
        """Returns True if a phone should bring up its keyboard."""
        if view := self._host.code.view:
            view.click(x, y, shift, control)
        return bool(view and view.has_keys and view.wants_text_at(x, y))

    def drag(self, x: int, y: int) -> None:
        if view := self._host.code.view:
            view.drag(x, y)

    def scroll(self, x: int, y: int, rows: int) -> None:
        if view := self._host.code.view:
            view.scroll(x, y, rows)

    def _narrate(self, view: "CodeView") -> None:
        """Gives a screen reader the listing, and what the keys are on."""
        spoken = view.spoken if view.has_keys else ""
        for element, text in ("code-text", view.listing), ("code-spoken", spoken):
            if self._texts.get(element) != text:
                self._texts[element] = text
                self._browser.setText(element, text)
        if view.has_keys:
            self._browser.placeCaret(*view.caret)
