"""Describes the menu to `menu.js`, which shows it as buttons."""

import json
from base64 import b64encode

from n88py.frontends.graphical.menu import Item, Menu, Page
from n88py.frontends.web.browser import Browser

_KEPT_BY_BROWSERS = ("Ctrl+Shift+T",)
"""A page never receives these keys."""


class MenuView:
    def __init__(self, browser: Browser, menu: Menu) -> None:
        self._browser, self._menu = browser, menu
        self._page: Page | None = None
        self._selected = 0

    def update(self) -> None:
        menu, page = self._menu, self._menu.page
        is_new = page is not self._page
        has_moved = is_new or menu.selected != self._selected
        self._page, self._selected = page, menu.selected
        if is_new:
            self._browser.showMenu(json.dumps(page and self._described(page)))
        if page and has_moved:
            self._browser.selectItem(menu.selected)

    def _described(self, page: Page) -> dict[str, object]:
        items = list(map(self._item, page.items))
        return {"title": page.title, "isInner": self._menu.depth > 1, "items": items}

    def _item(self, item: Item) -> dict[str, object]:
        is_button, is_kept = bool(item.action or item.submenu), item.shortcut in _KEPT_BY_BROWSERS
        return {
            "tag": "h3" if item.is_heading else "button" if is_button else "p",
            "hidden": is_kept and not is_button,
            "label": item.label,
            "value": item.value,
            "shortcut": "" if is_kept or self._browser.isTouchScreen() else item.shortcut,
            "checked": item.checked,
            "enabled": item.enabled,
            "hasMore": bool(item.submenu),
            "picture": b64encode(item.picture()).decode() if item.picture else "",
        }
