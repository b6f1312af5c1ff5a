// Draws the computer's screen, and sizes it to the room that it has.

import { copyOf } from "bridge.js";
import { byId, element, isTouchScreen } from "elements.js";
import { placeInputMethod } from "keyboard.js";

/** @typedef {import("bridge.js").Bytes} Bytes */

export const canvas = element("screen", HTMLCanvasElement);
const stage = byId("stage");
const ZOOM = 2;
let cursor = { x: 0, y: 0 };

/**
 * Returns a function that draws one byte for each dot, with four bytes for each colour.
 * The width of the canvas must be a multiple of four.
 */
export function painter(/** @type {HTMLCanvasElement} */ target) {
  const { width, height } = target;
  const [context, image] = [target.getContext("2d"), new ImageData(width, height)];
  const pixels = new Int32Array(image.data.buffer);
  const shown = new Int32Array(pixels.length / 4);
  let shownColours = "";
  return (/** @type {Bytes} */ dots, /** @type {Bytes} */ palette) => {
    const [view, colours] = [dots.getBuffer(), new Int32Array(copyOf(palette).buffer)];
    // Few dots change in a frame, so they are compared where they lie, four at a time.
    const numbers = view.data;
    const fours = new Int32Array(numbers.buffer, numbers.byteOffset, shown.length);
    const hasSameColours = String(colours) === shownColours;
    shownColours = String(colours);
    let [left, top, right, bottom] = [width, height, 0, 0];
    for (let four = 0; four < fours.length; four++) {
      if (hasSameColours && fours[four] === shown[four]) continue;
      shown[four] = fours[four];
      for (let at = 4 * four; at < 4 * four + 4; at++) pixels[at] = colours[numbers[at]];
      const x = (4 * four) % width;
      bottom = (4 * four - x) / width + 1;
      top = Math.min(top, bottom - 1);
      left = Math.min(left, x);
      right = Math.max(right, x + 4);
    }
    view.release();
    // The browser paints only the box that it is given.
    if (right) context?.putImageData(image, 0, 0, left, top, right - left, bottom - top);
  };
}

/** Keeps the cursor in sight on a zoomed screen, and makes the input method open beside it. */
export function placeCursor(/** @type {number} */ x, /** @type {number} */ y) {
  cursor = { x, y };
  const scale = canvas.clientWidth / canvas.width;
  stage.scrollTo(x * scale - 0.75 * stage.clientWidth, y * scale - stage.clientHeight / 2);
  const box = canvas.getBoundingClientRect();
  placeInputMethod(box.x + x * scale, box.y + y * scale);
}

export function toggleZoom() {
  byId("zoom").ariaPressed = String(stage.classList.toggle("zoomed"));
  fit();
}

/** On a desk, a dot gets a whole number of pixels if that nearly fills the room. */
function fit() {
  const { width, height } = stage.getBoundingClientRect();
  const zoom = stage.classList.contains("zoomed") ? ZOOM : 1;
  const most = Math.min(width / canvas.width, height / canvas.height) * zoom * devicePixelRatio;
  const scale = !isTouchScreen() && Math.floor(most) >= 0.85 * most ? Math.floor(most) : most;
  canvas.style.width = `${(canvas.width * scale) / devicePixelRatio}px`;
  canvas.style.imageRendering = scale >= 1 ? "pixelated" : "auto";
  placeCursor(cursor.x, cursor.y);
}

new ResizeObserver(fit).observe(stage);
