// Shows the code view on a canvas of its own, and passes the mouse and fingers on it to the host.

import { copyOf, send } from "bridge.js";
import { byId, element, isTouchScreen } from "elements.js";
import { focusScreen, placeInputMethod, showPhoneKeyboard } from "keyboard.js";

/** @typedef {import("bridge.js").Bytes} Bytes */

const pane = byId("code");
const canvas = element("code-canvas", HTMLCanvasElement);
const [CELL_WIDTH, CELL_HEIGHT] = [8, 16];
const [FEWEST_COLUMNS, FEWEST_ROWS] = [36, 12];
/** A finger that moves further than this, in CSS pixels, scrolls and does not tap. */
const TAP_REACH = 8;

/** The style sheet puts an open view beside the screen. With no room, it shows while it has keys. */
export function arrangeCode(/** @type {boolean} */ isOpen, /** @type {boolean} */ hasKeys) {
  document.body.classList.toggle("code-open", isOpen);
  document.body.classList.toggle("code-has-keys", hasKeys);
  byId("open-code").ariaPressed = String(isOpen);
  if (!hasKeys && isTouchScreen()) showPhoneKeyboard(false);
}

export const hasRoomForCode = () => getComputedStyle(pane).getPropertyValue("--beside") === "1";

/** @type {(top: number, dots: Bytes, palette: Bytes) => void} */
export const showCode = (top, dots, palette) => {
  const [numbers, colours] = [copyOf(dots), new Uint32Array(copyOf(palette).buffer)];
  if (numbers.length % canvas.width) return; // The view has not been told its size yet.
  const image = new ImageData(canvas.width, numbers.length / canvas.width);
  const pixels = new Uint32Array(image.data.buffer);
  for (let at = 0; at < pixels.length; at++) pixels[at] = colours[numbers[at]];
  canvas.getContext("2d")?.putImageData(image, 0, top);
};

export function placeCaret(/** @type {number} */ column, /** @type {number} */ row) {
  const box = canvas.getBoundingClientRect();
  const scale = box.width / canvas.width;
  placeInputMethod(box.x + column * CELL_WIDTH * scale, box.y + row * CELL_HEIGHT * scale);
}

/** A dot gets a whole number of pixels, and is about as large as a CSS pixel. */
function fit() {
  const { width, height } = pane.getBoundingClientRect();
  if (!(width && height)) return;
  const scale = Math.max(1, Math.round(devicePixelRatio)) / devicePixelRatio;
  const columns = Math.max(FEWEST_COLUMNS, Math.floor(width / scale / CELL_WIDTH));
  const rows = Math.max(FEWEST_ROWS, Math.floor(height / scale / CELL_HEIGHT));
  [canvas.width, canvas.height] = [columns * CELL_WIDTH, rows * CELL_HEIGHT];
  canvas.style.width = `${canvas.width * scale}px`;
  send("code_canvas.resize", columns, rows);
}

function cellAt(/** @type {MouseEvent} */ event) {
  const box = canvas.getBoundingClientRect();
  const scale = box.width / canvas.width;
  const [x, y] = [(event.clientX - box.x) / scale, (event.clientY - box.y) / scale];
  return [Math.floor(x / CELL_WIDTH), Math.floor(y / CELL_HEIGHT)];
}

function click(/** @type {PointerEvent} */ event) {
  const control = event.ctrlKey || event.metaKey;
  const wantsText = send("code_canvas.click", ...cellAt(event), event.shiftKey, control);
  if (event.pointerType === "touch") showPhoneKeyboard(Boolean(wantsText));
  focusScreen();
}

function followFinger(/** @type {PointerEvent} */ first) {
  const start = cellAt(first);
  let [row, hasMoved] = [start[1], false];
  canvas.onpointermove = (event) => {
    hasMoved ||= Math.abs(event.clientY - first.clientY) > TAP_REACH;
    if (!hasMoved) return;
    send("code_canvas.scroll", ...start, row - cellAt(event)[1]);
    row = cellAt(event)[1];
  };
  canvas.onpointerup = () => hasMoved || click(first);
}

function followMouse(/** @type {PointerEvent} */ first) {
  click(first);
  canvas.onpointermove = (event) => event.buttons && send("code_canvas.drag", ...cellAt(event));
  canvas.onpointerup = null;
}

export function listenToCode() {
  let turned = 0;
  new ResizeObserver(fit).observe(pane);
  canvas.onmousedown = () => false;
  // A tap may hide the view, and the click that follows it would press the button underneath.
  canvas.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());
  canvas.onpointerdown = (event) => {
    if (!event.isPrimary || event.button) return;
    canvas.setPointerCapture(event.pointerId);
    (event.pointerType === "touch" ? followFinger : followMouse)(event);
  };
  canvas.onwheel = (event) => {
    turned += event.deltaY / (event.deltaMode ? 1 : 2 * CELL_HEIGHT);
    send("code_canvas.scroll", ...cellAt(event), Math.trunc(turned));
    turned %= 1;
  };
}
