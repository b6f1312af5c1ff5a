// Loads Python, and then moves pixels, samples and events between the browser and host.py.

/**
 * @typedef {{ getBuffer(): { data: Uint8Array, release(): void } }} Bytes
 * @typedef {Record<string, (...values: unknown[]) => unknown>} Host
 */

import { byId, element } from "elements.js";
import { loadPython, obtain, parts, progress } from "loading.js";

const CONTENTS = "/page";
const DRIVE = "/home/pyodide/drive";
const SOUND_DELAY = 0.08;

const canvas = element("screen", HTMLCanvasElement);
const typing = element("typing", HTMLTextAreaElement);
const dialog = element("dialog", HTMLDialogElement);

// Files, which are kept apart for each page

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function openDatabase() {
  const request = indexedDB.open(`n88py ${location.pathname}`);
  request.onupgradeneeded = () => request.result.createObjectStore("files", { keyPath: "name" });
  return result(request);
}

/** @type {IDBDatabase | undefined} */
let database;

function change(/** @type {(files: IDBObjectStore) => void} */ action) {
  const transaction = database?.transaction("files", "readwrite");
  if (!transaction) return;
  transaction.onabort = () => send("notify", "The browser could not keep a file: download it");
  action(transaction.objectStore("files"));
  transaction.commit();
}

function download(/** @type {Blob | null} */ blob, /** @type {string} */ name) {
  if (!blob) return;
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// What the host asks of the browser

function copyOf(/** @type {Bytes} */ bytes) {
  const view = bytes.getBuffer();
  const copy = view.data.slice();
  view.release();
  return copy;
}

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
  store(/** @type {string} */ name, /** @type {Bytes} */ data) {
    change((files) => files.put({ name, data: copyOf(data) }));
  },
  remove: (/** @type {string} */ name) => change((files) => files.delete(name)),
};

// Running

/** @type {Host | undefined} */
let host;
let timer = 0;
const channel = new MessageChannel();

function step() {
  try {
    readPads();
    const wait = Number(host?.step());
    // A timer takes at least 4 ms, which would slow a computation.
    if (wait > 0) timer = window.setTimeout(wake, wait);
    else channel.port2.postMessage(null);
  } catch (error) {
    fail("n88py has stopped with an internal error. Your files are kept; reload the page.", error);
  }
}

function wake() {
  if (!timer) return;
  clearTimeout(timer);
  timer = 0;
  channel.port2.postMessage(null);
}

function send(/** @type {string} */ name, /** @type {unknown[]} */ ...values) {
  wake();
  host?.note_activity();
  return host?.[name](...values);
}

function fail(/** @type {string} */ message, /** @type {unknown} */ error) {
  console.error(error);
  host = undefined;
  canvas.hidden = progress.hidden = true;
  byId("loading").hidden = false;
  byId("message").textContent = message;
}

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

async function dropFiles(/** @type {FileList | null | undefined} */ files) {
  const all = [...(files ?? [])];
  dialog.close();
  for (const file of all) send("dropped", file.name, await file.arrayBuffer(), all.length === 1);
}

function listenToKeys(/** @type {() => void} */ focus) {
  const flush = () => {
    const text = typing.value;
    typing.value = "";
    send("text_typed", text);
  };
  window.onkeydown = (event) => {
    const { code, key, shiftKey, metaKey, repeat } = event;
    if (dialog.open || event.isComposing || key === "Process") return;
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
  dialog.onclose = focus;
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

function listenToButtons(/** @type {(path: string) => Uint8Array<ArrayBuffer>} */ read) {
  const open = (/** @type {string} */ shown) => {
    for (const id of ["listing", "drive"]) byId(id).hidden = id !== shown;
    dialog.showModal();
  };
  byId("bar").onmousedown = () => false;
  byId("bar").onclick = ({ target }) => {
    if (target instanceof HTMLElement && target.dataset.command) {
      send("command", target.dataset.command);
    }
  };
  byId("type").onclick = () => (document.activeElement === typing ? typing.blur() : typing.focus());
  byId("list").onclick = () => {
    byId("listing").textContent = String(send("listing")) || "There is no program.";
    open("listing");
  };
  byId("files").onclick = () => {
    byId("names").replaceChildren();
    for (const name of JSON.parse(String(send("files")))) {
      const button = Object.assign(document.createElement("button"), { textContent: name });
      button.onclick = () => download(new Blob([read(`${DRIVE}/${name}`)]), name);
      byId("names").appendChild(document.createElement("li")).append(button);
    }
    open("drive");
  };
  const chooser = element("chooser", HTMLInputElement);
  chooser.onchange = () => dropFiles(chooser.files);
  window.ondragover = () => false;
  window.ondrop = (event) => {
    event.preventDefault();
    dropFiles(event.dataTransfer?.files);
  };
}

async function start() {
  const [python, contents] = await Promise.all([loadPython(), obtain("contents.zip")]);
  python.unpackArchive(await contents.arrayBuffer(), "zip", { extractDir: CONTENTS });
  database = await openDatabase().catch(() => undefined);
  const stored = database?.transaction("files").objectStore("files").getAll();
  for (const { name, data } of stored ? await result(stored) : []) {
    python.FS.mkdirTree(name.slice(0, name.lastIndexOf("/")));
    python.FS.writeFile(name, data);
  }
  progress.value = 0.85;
  await new Promise((resolve) => setTimeout(resolve, 20));
  python.runPython(python.FS.readFile(`${CONTENTS}/boot.py`, { encoding: "utf8" }));
  host = python
    .pyimport("n88py.frontends.web.host")
    .WebHost(browser, CONTENTS, DRIVE, navigator.language);
  if (!database) send("notify", "This browser will not keep files: download what you save");

  // On a phone the focus brings up the keyboard, which only the Type button should do.
  const focus = () => matchMedia("(pointer: coarse)").matches || typing.focus();
  listenToKeys(focus);
  listenToPointers(focus);
  listenToButtons(python.FS.readFile);
  for (const gesture of ["keydown", "pointerup"]) {
    window.addEventListener(gesture, () => {
      speakers ??= new AudioContext({ sampleRate: Number(host?.sample_rate()) });
      speakers.resume();
    });
  }
  document.onvisibilitychange = window.onpagehide = () => host?.keep();
  channel.port1.onmessage = () => host && step();
  byId("loading").hidden = true;
  byId("bar").inert = false;
  focus();
  step();
}

new ResizeObserver(fit).observe(byId("stage"));
start().catch((error) => {
  const needs = parts.cdn ? "It needs the internet to fetch Python, and" : "It needs";
  fail(`The page could not start. ${needs} a recent browser. (${error})`.slice(0, 300), error);
});
