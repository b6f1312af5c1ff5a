// Loads Python and the parts of the page.

import { connect } from "bridge.js";
import { keepBytecode, keptBytecode } from "bytecode.js";
import { byId, element } from "elements.js";
import { listenToFiles } from "files.js";
import { openStorage, storage } from "keeping.js";

const CONTENTS = "/page";
const DRIVE = "/home/pyodide/drive";
const DOWNLOAD_BYTES = 17e6;

const progress = element("progress", HTMLProgressElement);

/** @type {{ cdn: string, inside: Record<string, string> }} */
export const parts = JSON.parse(byId("parts").textContent ?? "");

/** @returns {Uint8Array<ArrayBuffer>} */
function fromBase64(/** @type {string} */ text) {
  // @ts-expect-error Only the latest browsers have this quick way.
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(text);
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = characters.charCodeAt(at);
  return bytes;
}

/** Returns one of the page's parts, from inside the page or else from Pyodide's CDN. */
async function obtain(/** @type {string} */ name, type = "") {
  const inside = parts.inside[name];
  let stream;
  if (inside) {
    stream = new Blob([fromBase64(inside)]).stream().pipeThrough(new DecompressionStream("gzip"));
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

const bytesOf = async (/** @type {string} */ name) =>
  new Uint8Array(await (await obtain(name)).arrayBuffer());

async function loadPython() {
  // Pyodide fetches its files by URL, so it gets a dummy URL and a `fetch` that answers for it.
  // It would wait for ever for a file that broke off, so a copy of each is read here.
  const indexURL = "https://page.invalid/";
  const names = ["pyodide.asm.wasm", "python_stdlib.zip"];
  const files = names.map((name) => obtain(name, "application/wasm"));
  const whole = files.map(async (file) => (await file).clone().arrayBuffer());
  window.fetch = (url) => files[names.indexOf(String(url).slice(indexURL.length))];
  const lock = obtain("pyodide-lock.json").then((file) => file.json());
  const start = async () => {
    const [loader, module, lockFileContents, boot] = await Promise.all([
      importPart("pyodide.mjs"),
      importPart("pyodide.asm.mjs"),
      lock,
      bytesOf("boot.py"),
    ]);
    return loader.loadPyodide({
      indexURL,
      lockFileContents,
      createPyodideModule: module.default,
      /** @type {(system: Record<string, Function>, info: { sitePackages: string }) => Promise<void>} */
      async fsInit(system, { sitePackages }) {
        system.writeFile(`${sitePackages}/sitecustomize.py`, boot);
        system.writeFile("/bytecode", (await keptBytecode) ?? "");
      },
    });
  };
  const [python, numpy, contents, seldom] = await Promise.all([
    start(),
    lock.then(({ packages }) => bytesOf(packages.numpy.file_name)),
    bytesOf("contents.zip"),
    bytesOf("seldom.zip"),
    ...whole,
  ]);
  python.FS.writeFile("/numpy.whl", numpy);
  python.FS.writeFile("/contents.zip", contents);
  python.FS.writeFile("/seldom.zip", seldom);
  return python;
}

/** Starts the host, which draws and sounds through `browser`. It runs nothing yet. */
export async function loadHost(/** @type {object} */ browser) {
  const python = await loadPython();
  progress.value = 0.85;
  await openStorage(python.FS);
  const boot = python.pyimport("sitecustomize");
  boot.unpack();
  const { WebHost } = python.pyimport("n88py.frontends.web.host");
  connect(WebHost(browser, storage, CONTENTS, DRIVE, navigator.language));
  listenToFiles();
  keepBytecode(() => boot.bytecode.news());
}
