// Shows the host's menu as buttons. The host decides what is on it, and what is selected.

import { send } from "bridge.js";
import { byId, element } from "elements.js";
import { passKey } from "keyboard.js";

/**
 * @typedef {{
 *   tag: "h3" | "button" | "p", hidden: boolean, label: string, value: string, shortcut: string,
 *   checked: boolean | null, enabled: boolean, hasMore: boolean, picture: string,
 * }} Item
 */

const box = element("menu", HTMLDialogElement);
const items = byId("items");
const BROWSERS_KEYS = ["Tab", "Enter", " "];

/** @type {(tag: string, textContent: string) => HTMLElement[]} */
const part = (tag, textContent) =>
  textContent ? [Object.assign(document.createElement(tag), { textContent })] : [];

function row(/** @type {Item} */ item, /** @type {number} */ index) {
  const row = document.createElement(item.tag);
  row.hidden = item.hidden;
  if (item.picture) {
    row.append(
      Object.assign(new Image(), { alt: "", src: `data:image/png;base64,${item.picture}` }),
    );
  }
  row.append(...part("b", item.label), ...part("small", item.value), ...part("kbd", item.shortcut));
  if (row instanceof HTMLButtonElement) {
    row.disabled = !item.enabled;
    row.ariaPressed = item.checked === null ? null : String(item.checked);
    row.ariaHasPopup = item.hasMore ? "dialog" : null;
    row.onclick = () => send("menu.choose", index);
    row.onfocus = () => send("menu.select", index);
  } else row.tabIndex = -1;
  return row;
}

export function showMenu(/** @type {string} */ json) {
  /** @type {{ title: string, isInner: boolean, items: Item[] } | null} */
  const page = JSON.parse(json);
  if (!page) return box.close();
  byId("menu-title").textContent = page.title;
  byId("back").hidden = !page.isInner;
  items.replaceChildren();
  if (!box.open) box.showModal();
  for (const made of page.items.map(row)) items.append(made);
}

export function selectItem(/** @type {number} */ index) {
  const selected = items.children[index];
  if (selected instanceof HTMLElement) selected.focus();
}

byId("back").onclick = () => send("menu.back");
box.onclose = () => box.open || send("menu.close");
box.oncontextmenu = () => false;
box.addEventListener("keydown", (event) => {
  if (!BROWSERS_KEYS.includes(event.key)) passKey(event);
});
