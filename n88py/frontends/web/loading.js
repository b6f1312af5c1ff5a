// Loads Python and the parts of the page.

import { connect } from "bridge.js";
import { byId, element } from "elements.js";
import { DRIVE, listenToFiles, restoreFiles, storage } from "files.js";

const CONTENTS = "/page";
const DOWNLOAD_BYTES = 17e6;

const progress = element("progress", HTMLProgressElement);

/** @type {{ cdn: string, inside: Record<string, string> }} */
export const parts = JSON.parse(byId("parts").textContent ?? "");

/** Returns one of the page's parts, from inside the page or else from Pyodide's CDN. */
async function obtain(/** @type {string} */ name, type = "") {
  const inside = parts.inside[name];
  let stream;
  if (inside) {
    const text = atob(inside);
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  } else {
    const response = await networkFetch(parts.cdn + name);
    if (!response.ok || !response.body) throw new Error(`${name}: ${response.status}`);
    stream = response.body;
  }
  const counter = new TransformStream({
    transform(chunk, out) {
      progress.value = Math.min(progress.value + (0.7 * chunk.length) / DOWNLOAD_BYTES, 0.7);
      out.enqueue(chunk);
    },
  });
  return new Response(stream.pipeThrough(counter), { headers: { "Content-Type": type } });
}

const networkFetch = fetch.bind(window);

async function importPart(/** @type {string} */ name) {
  const blob = await (await obtain(name, "text/javascript")).blob();
  return import(URL.createObjectURL(blob));
}

async function loadPython() {
  // Pyodide fetches its files by URL, so it gets a dummy URL and a `fetch` that answers for it.
  const indexURL = "https://page.invalid/";
  const lock = await (await obtain("pyodide-lock.json")).json();
  const names = ["pyodide.asm.wasm", "python_stdlib.zip", lock.packages.numpy.file_name];
  const [loader, module, ...files] = await Promise.all([
    importPart("pyodide.mjs"),
    importPart("pyodide.asm.mjs"),
    ...names.map(async (name) => (await obtain(name, "application/wasm")).blob()),
  ]);
  window.fetch = async (url) =>
    new Response(files[names.indexOf(String(url).slice(indexURL.length))]);
  const python = await loader.loadPyodide({
    indexURL,
    lockFileContents: lock,
    createPyodideModule: module.default,
  });
  python.FS.writeFile("/numpy.whl", new Uint8Array(await files[2].arrayBuffer()));
  return python;
}

/** Starts the host, which draws and sounds through `browser`. It runs nothing yet. */
export async function loadHost(/** @type {object} */ browser) {
  const [python, contents] = await Promise.all([loadPython(), obtain("contents.zip")]);
  python.unpackArchive(await contents.arrayBuffer(), "zip", { extractDir: CONTENTS });
  await restoreFiles(python.FS);
  progress.value = 0.85;
  await new Promise((resolve) => setTimeout(resolve, 20));
  python.runPython(python.FS.readFile(`${CONTENTS}/boot.py`, { encoding: "utf8" }));
  const { WebHost } = python.pyimport("n88py.frontends.web.host");
  connect(WebHost(browser, storage, CONTENTS, DRIVE, navigator.language));
  listenToFiles(python.FS);
}
