// Opens the page's boxes. The machine waits while one is open.

import { send } from "bridge.js";

export const isBoxOpen = () => Boolean(document.querySelector("dialog[open]"));

const report = () => send("cover", isBoxOpen());

export function openBox(/** @type {HTMLDialogElement} */ box) {
  box.showModal();
  report();
}

document.addEventListener("close", report, true);
