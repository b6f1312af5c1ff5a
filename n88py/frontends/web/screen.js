// Draws the computer's screen, and sizes it to the room that it has.

import { copyOf } from "bridge.js";
import { byId, element, isTouchScreen } from "elements.js";

/** @typedef {import("bridge.js").Bytes} Bytes */

export const canvas = element("screen", HTMLCanvasElement);
const stage = byId("stage");
const ZOOM = 2;
let cursor = { x: 0, y: 0 };

/** Returns a function that draws one byte for each dot, with four bytes for each colour. */
export function painter(/** @type {HTMLCanvasElement} */ target) {
  const image = new ImageData(target.width, target.height);
  const pixels = new Uint32Array(image.data.buffer);
  return (/** @type {Bytes} */ dots, /** @type {Bytes} */ palette) => {
    const [numbers, colours] = [copyOf(dots), new Uint32Array(copyOf(palette).buffer)];
    let [first, last] = [pixels.length, 0];
    for (let at = 0; at < pixels.length; at++) {
      if (pixels[at] === colours[numbers[at]]) continue;
      pixels[at] = colours[numbers[at]];
      first = Math.min(first, at);
      last = at;
    }
    // The browser paints only the rows that it is given, and a blink changes few.
    const [top, bottom] = [Math.floor(first / image.width), Math.floor(last / image.width)];
    const height = Math.max(0, bottom + 1 - top);
    target.getContext("2d")?.putImageData(image, 0, 0, 0, top, image.width, height);
  };
}

/** Keeps the cursor in sight on a zoomed screen, and makes the input method open beside it. */
export function placeCursor(/** @type {number} */ x, /** @type {number} */ y) {
  cursor = { x, y };
  const scale = canvas.clientWidth / canvas.width;
  stage.scrollTo(x * scale - 0.75 * stage.clientWidth, y * scale - stage.clientHeight / 2);
  const box = canvas.getBoundingClientRect();
  byId("typing").style.left = `${box.x + x * scale}px`;
  byId("typing").style.top = `${box.y + y * scale}px`;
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
