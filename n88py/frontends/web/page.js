// Loads Python, and then moves pixels, samples and events between the browser and host.py.

import { isBoxOpen, openBox } from "boxes.js";
import { copyOf, download, fail, run, send } from "bridge.js";
import { byId, element } from "elements.js";
import { loadHost, parts } from "loading.js";

/** @typedef {import("bridge.js").Bytes} Bytes */

const SOUND_DELAY = 0.08;

const canvas = element("screen", HTMLCanvasElement);
const typing = element("typing", HTMLTextAreaElement);
const dialog = element("dialog", HTMLDialogElement);

// What the host asks of the browser

const image = new ImageData(canvas.width, canvas.height);
/** @type {AudioContext | undefined} */
let speakers;
let playedTo = 0;

const browser = {
  /** @type {(dots: Bytes, palette: Bytes, x: number, y: number) => void} */
  show(dots, palette, x, y) {
    const [numbers, colours] = [copyOf(dots), new Uint32Array(copyOf(palette).buffer)];
    const pixels = new Uint32Array(image.data.buffer);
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
    canvas.getContext("2d")?.putImageData(image, 0, 0, 0, top, image.width, height);
    // The input method opens beside the hidden text area, so that follows the cursor.
    const box = canvas.getBoundingClientRect();
    typing.style.left = `${box.x + (x * box.width) / canvas.width}px`;
    typing.style.top = `${box.y + (y * box.height) / canvas.height}px`;
  },
  play(/** @type {Bytes} */ bytes, /** @type {number} */ rate) {
    if (speakers?.state !== "running" || playedTo > speakers.currentTime + 4 * SOUND_DELAY) return;
    const samples = new Int16Array(copyOf(bytes).buffer);
    const buffer = speakers.createBuffer(1, samples.length, rate);
    buffer.getChannelData(0).set(Float32Array.from(samples, (sample) => sample / 32768));
    const source = new AudioBufferSourceNode(speakers, { buffer });
    source.connect(speakers.destination);
    if (playedTo < speakers.currentTime) playedTo = speakers.currentTime + SOUND_DELAY;
    source.start(playedTo);
    playedTo += buffer.duration;
  },
  title(/** @type {string} */ title) {
    document.title = title;
  },
  fullScreen() {
    if (document.fullscreenElement) document.exitFullscreen();
    else document.documentElement.requestFullscreen?.().catch(() => {});
  },
  copy(/** @type {string} */ text) {
    navigator.clipboard?.writeText(text).catch(() => send("notify", "The browser forbids copying"));
  },
  savePicture: () => canvas.toBlob((blob) => download(blob, "n88py.png")),
};

/** Scales the screen, by a whole number of pixels to a dot if that nearly fills the page. */
function fit() {
  const { clientWidth, clientHeight } = byId("stage");
  const most =
    Math.min(clientWidth / canvas.width, clientHeight / canvas.height) * devicePixelRatio;
  const scale = Math.floor(most) >= 0.85 * most ? Math.floor(most) : most;
  canvas.style.width = `${(canvas.width * scale) / devicePixelRatio}px`;
  canvas.style.imageRendering = scale >= 1 ? "pixelated" : "auto";
}

// Events

const touched = { across: 0, down: 0, fire: false, start: false };
let padsWere = "";

function readPads() {
  let { across, down, fire, start } = touched;
  for (const pad of navigator.getGamepads?.() ?? []) {
    if (!pad) continue;
    const held = (/** @type {number} */ button) => Number(pad.buttons[button]?.pressed ?? 0);
    across += (pad.axes[0] ?? 0) + held(15) - held(14);
    down += (pad.axes[1] ?? 0) + held(13) - held(12);
    fire ||= held(0) + held(2) > 0;
    start ||= held(1) + held(3) > 0;
  }
  const state = [Math.round(across * 10) / 10, Math.round(down * 10) / 10, fire, start];
  if (String(state) !== padsWere) send("pad", ...state);
  padsWere = String(state);
}

/** Returns where the pointer is in an element, from -1 to 1 across and down. */
function place(/** @type {HTMLElement} */ target, /** @type {MouseEvent} */ event) {
  const { x, y, width, height } = target.getBoundingClientRect();
  return [((event.clientX - x) / width) * 2 - 1, ((event.clientY - y) / height) * 2 - 1];
}

function dotAt(/** @type {MouseEvent} */ event) {
  return place(canvas, event).map((share, axis) => {
    const size = axis ? canvas.height : canvas.width;
    return Math.max(0, Math.min(Math.floor(((share + 1) / 2) * size), size - 1));
  });
}

function listenToKeys(/** @type {() => void} */ focus) {
  const flush = () => {
    const text = typing.value;
    typing.value = "";
    send("text_typed", text);
  };
  window.onkeydown = (event) => {
    const { code, key, shiftKey, metaKey, repeat } = event;
    if (isBoxOpen() || event.isComposing || key === "Process") return;
    typing.focus({ preventScroll: true });
    const control = event.ctrlKey && !event.getModifierState("AltGraph");
    if (send("key", code, key, control, shiftKey, metaKey, repeat)) event.preventDefault();
  };
  window.onkeyup = (event) => send("release", event.code, event.key);
  window.onblur = () => send("blur");
  typing.addEventListener("input", (event) => {
    if (event instanceof InputEvent && event.isComposing) send("composing", typing.value);
    else flush();
  });
  typing.addEventListener("compositionend", flush);
  typing.onpaste = (event) => {
    event.preventDefault();
    send("pasted", event.clipboardData?.getData("text/plain") ?? "");
  };
  document.addEventListener("close", focus, true);
}

function listenToPointers(/** @type {() => void} */ focus) {
  canvas.onpointerdown = canvas.onpointerup = (event) => {
    canvas.setPointerCapture(event.pointerId);
    send("button", ...dotAt(event), event.button, event.type === "pointerdown");
    focus();
  };
  canvas.onpointermove = (event) => send("mouse_moved", ...dotAt(event), event.buttons === 1);
  canvas.onwheel = (event) => send("wheel_turned", -Math.sign(event.deltaY));
  canvas.oncontextmenu = byId("pad").oncontextmenu = canvas.onmousedown = () => false;
  const cross = byId("cross");
  for (const type of /** @type {const} */ (["down", "move", "up", "cancel"])) {
    cross.addEventListener(`pointer${type}`, (event) => {
      const [across, down] = event.buttons ? place(cross, event) : [0, 0];
      [touched.across, touched.down] = [1.5 * across, 1.5 * down];
      readPads();
    });
  }
  for (const name of /** @type {const} */ (["fire", "start"])) {
    for (const type of ["pointerdown", "pointerup", "pointercancel"]) {
      byId(name).addEventListener(type, () => {
        touched[name] = type === "pointerdown";
        readPads();
      });
    }
  }
}

function listenToButtons() {
  byId("bar").onmousedown = () => false;
  byId("bar").onclick = ({ target }) => {
    if (target instanceof HTMLElement && target.dataset.command) {
      send("command", target.dataset.command);
    }
  };
  byId("type").onclick = () => (document.activeElement === typing ? typing.blur() : typing.focus());
  byId("list").onclick = () => {
    byId("listing").textContent = String(send("listing")) || "There is no program.";
    openBox(dialog);
  };
}

async function start() {
  await loadHost(browser);
  // On a phone the focus brings up the keyboard, which only the Type button should do.
  const focus = () => matchMedia("(pointer: coarse)").matches || typing.focus();
  listenToKeys(focus);
  listenToPointers(focus);
  listenToButtons();
  for (const gesture of ["keydown", "pointerup"]) {
    window.addEventListener(gesture, () => {
      speakers ??= new AudioContext({ sampleRate: Number(send("sample_rate")) });
      speakers.resume();
    });
  }
  byId("loading").hidden = true;
  byId("bar").inert = false;
  focus();
  run(readPads);
}

new ResizeObserver(fit).observe(byId("stage"));
start().catch((error) => {
  const needs = parts.cdn ? "It needs the internet to fetch Python, and" : "It needs";
  fail(`The page could not start. ${needs} a recent browser. (${error})`.slice(0, 300), error);
});
