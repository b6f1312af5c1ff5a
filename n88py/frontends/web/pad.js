// Passes gamepads, and the pad of a touch screen, to the host.

import { send } from "bridge.js";
import { byId, place } from "elements.js";

const POLL_MILLISECONDS = 16;
let reported = "0,0,";
let poller = 0;

function gamepads() {
  try {
    return navigator.getGamepads().filter((pad) => pad !== null);
  } catch {
    return []; // The page is in a frame that forbids gamepads, or its address is not secure.
  }
}

/** A gamepad sends no events, so it is polled for as long as one is connected. */
function poll() {
  const pads = gamepads();
  const tilt = (/** @type {number} */ axis) =>
    Math.round(10 * pads.reduce((sum, pad) => sum + (pad.axes[axis] ?? 0), 0)) / 10;
  const pressed = pads.flatMap((pad) => pad.buttons.flatMap((one, at) => (one.pressed ? at : [])));
  const state = [tilt(0), tilt(1), pressed];
  if (String(state) !== reported) send("events.gamepads", ...state);
  reported = String(state);
  clearTimeout(poller);
  if (pads.length) poller = window.setTimeout(poll, POLL_MILLISECONDS);
}

/** Makes a button hold its key for as long as a pointer or a real key holds the button. */
function makeHoldable(/** @type {HTMLButtonElement} */ button) {
  const hold = (/** @type {boolean} */ isHeld) => send("events.button", button.value, isHeld);
  button.onkeydown = (event) => {
    if (event.key !== " " && event.key !== "Enter") return;
    event.preventDefault();
    hold(true);
  };
  button.onkeyup = button.onblur = button.onlostpointercapture = () => hold(false);
  button.onpointerdown = (event) => {
    if (button.closest("#cross")) return;
    button.setPointerCapture(event.pointerId);
    hold(true);
  };
  // A screen reader clicks with no pointer.
  button.onclick = (event) => event.detail || [true, false].map(hold);
}

export function listenToPads() {
  window.addEventListener("gamepadconnected", poll);
  poll();
  const cross = byId("cross");
  cross.onpointerdown = cross.onpointermove = (event) => {
    if (!event.buttons) return;
    cross.setPointerCapture(event.pointerId);
    send("events.cross", ...place(cross, event));
  };
  cross.onpointerup = cross.onpointercancel = () => send("events.cross");
  for (const button of document.querySelectorAll("#cross button, #keys button, #rewind")) {
    if (button instanceof HTMLButtonElement) makeHoldable(button);
  }
  for (const controls of [cross, byId("keys"), byId("bar")]) {
    controls.onmousedown = controls.oncontextmenu = () => false; // The screen keeps the keys.
  }
}
