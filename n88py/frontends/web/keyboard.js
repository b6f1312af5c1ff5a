// Passes keys, the input method's text and pasted text to the host, through a hidden text area.

import { isBoxOpen } from "boxes.js";
import { send } from "bridge.js";
import { byId, element, isTouchScreen } from "elements.js";

const typing = element("typing", HTMLTextAreaElement);
/** A key has this code if the input method has taken it. Safari gives no other sign of that. */
const TAKEN_BY_INPUT_METHOD = 229;

/** Gives the keys to the computer. */
export function focusScreen() {
  if (!isBoxOpen()) typing.focus({ preventScroll: true });
}

/** A selection that is left in a closed box would swallow all text, even with the focus back. */
function afterBox() {
  typing.blur();
  getSelection()?.removeAllRanges();
  focusScreen();
}

/** A phone's own keyboard comes up only when the visitor asks for it. */
function allowPhoneKeyboard(/** @type {boolean} */ allowed) {
  typing.inputMode = allowed || !isTouchScreen() ? "text" : "none";
  byId("type").ariaPressed = String(allowed);
}

export const canType = () => typing.inputMode === "text";

export function showPhoneKeyboard(/** @type {boolean} */ wanted) {
  if (wanted === canType()) return;
  typing.blur();
  allowPhoneKeyboard(wanted);
  focusScreen();
}

export const togglePhoneKeyboard = () => showPhoneKeyboard(!canType());

/** Makes the input method open at a place in the window. */
export function placeInputMethod(/** @type {number} */ x, /** @type {number} */ y) {
  Object.assign(typing.style, { left: `${x}px`, top: `${y}px` });
}

function flush() {
  const text = typing.value;
  typing.value = "";
  send("text_typed", text);
}

export function passKey(/** @type {KeyboardEvent} */ event) {
  const { code, key, shiftKey, metaKey, repeat } = event;
  const control = event.ctrlKey && !event.getModifierState("AltGraph");
  if (send("events.key", code, key, control, shiftKey, metaKey, repeat)) event.preventDefault();
}

function keyDown(/** @type {KeyboardEvent} */ event) {
  const isOurs = event.target === typing || (event.target === document.body && event.key !== "Tab");
  if (!isOurs || typing.disabled || isBoxOpen()) return;
  if (event.isComposing || event.keyCode === TAKEN_BY_INPUT_METHOD) return;
  focusScreen();
  passKey(event);
}

export function listenToKeys() {
  allowPhoneKeyboard(false);
  window.onkeydown = keyDown;
  document.addEventListener("close", afterBox, true);
  window.onkeyup = (event) => {
    if (send("events.release", event.code, event.key)) event.preventDefault();
  };
  typing.onblur = () => {
    allowPhoneKeyboard(false);
    send("keys.release_all");
  };
  typing.addEventListener("input", (event) => {
    if (event instanceof InputEvent && event.isComposing) send("composing", typing.value);
    else flush();
  });
  typing.addEventListener("compositionend", flush);
  typing.onpaste = (event) => {
    event.preventDefault();
    send("pasted", event.clipboardData?.getData("text/plain") ?? "");
  };
}
