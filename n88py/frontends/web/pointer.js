// Passes the mouse, or a finger on the screen, to the host.

import { send } from "bridge.js";
import { place } from "elements.js";
import { focusScreen } from "keyboard.js";
import { canvas } from "screen.js";

/** A second button makes no `pointerdown`, so every event reports all the buttons. */
function report(/** @type {PointerEvent} */ event) {
  if (event.isPrimary) send("events.pointer", ...place(canvas, event), event.buttons);
}

export function listenToPointer() {
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    focusScreen();
    report(event);
  };
  canvas.onpointermove = canvas.onpointerup = report;
  canvas.onpointercancel = () => send("events.hold_mouse", 0);
  canvas.onwheel = (event) => send("wheel_turned", -Math.sign(event.deltaY));
  canvas.oncontextmenu = canvas.onmousedown = () => false;
}
