// Opens the page's boxes. The machine waits while one is open.

import { send } from "bridge.js";

export const isBoxOpen = () => Boolean(document.querySelector("dialog[open]"));

// The host knows by itself that its menu is open, and a gamepad must still work there.
const report = () => send("cover", Boolean(document.querySelector("dialog[open]:not(#menu)")));

export function openBox(/** @type {HTMLDialogElement} */ box) {
  box.showModal();
  report();
}

document.addEventListener("close", report, true);
