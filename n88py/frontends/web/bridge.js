// Runs the host in host.py a slice at a time, and carries calls and bytes to and from it.

import { byId } from "elements.js";
import { translate } from "words.js";

/**
 * @typedef {{ getBuffer(): { data: Uint8Array<ArrayBuffer>, release(): void } }} Bytes
 * @typedef {{ step(): number, call(name: string, ...values: unknown[]): unknown }} Host
 */

/** @type {Host | undefined} */
let host;
let timer = 0;
const channel = new MessageChannel();

export function connect(/** @type {Host} */ started) {
  host = started;
}

export function run() {
  channel.port1.onmessage = () => {
    if (!host) return;
    try {
      const wait = host.step();
      // A timer takes at least 4 ms, which would slow a computation.
      if (wait > 0) timer = window.setTimeout(wake, wait);
      else channel.port2.postMessage(null);
    } catch (error) {
      fail(
        translate("n88py has stopped with an internal error. Reload the page to start again."),
        error,
      );
    }
  };
  channel.port2.postMessage(null);
}

function wake() {
  if (!timer) return;
  clearTimeout(timer);
  timer = 0;
  channel.port2.postMessage(null);
}

/** Calls a method of the host, such as "notify", or of one of its parts, such as "drives.files". */
export function send(/** @type {string} */ name, /** @type {unknown[]} */ ...values) {
  wake();
  return host?.call(name, ...values);
}

/** Stops the host, and shows a message in place of the screen. */
export function fail(/** @type {string} */ message, /** @type {unknown} */ error) {
  console.error(error);
  host = undefined;
  for (const id of ["screen", "progress", "play"]) byId(id).hidden = true;
  for (const box of document.querySelectorAll("dialog")) box.close();
  byId("poster").hidden = false;
  byId("bar").inert = true;
  byId("message").textContent = message;
}

export function copyOf(/** @type {Bytes} */ bytes) {
  const view = bytes.getBuffer();
  const copy = view.data.slice();
  view.release();
  return copy;
}

export function download(/** @type {Blob | null} */ blob, /** @type {string} */ name) {
  if (!blob) return;
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
