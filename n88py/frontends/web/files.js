// Keeps the page's files in the browser, takes dropped files, and shows the Files box.

import { openBox } from "boxes.js";
import { copyOf, download, send } from "bridge.js";
import { byId, element } from "elements.js";

/**
 * @typedef {import("bridge.js").Bytes} Bytes
 * @typedef {{
 *   mkdirTree(path: string): void,
 *   writeFile(path: string, data: Uint8Array): void,
 *   readFile(path: string): Uint8Array<ArrayBuffer>,
 * }} FileSystem
 */

export const DRIVE = "/home/pyodide/drive";

const box = element("drive", HTMLDialogElement);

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

export const storage = {
  store(/** @type {string} */ name, /** @type {Bytes} */ data) {
    change((files) => files.put({ name, data: copyOf(data) }));
  },
  remove: (/** @type {string} */ name) => change((files) => files.delete(name)),
};

export async function restoreFiles(/** @type {FileSystem} */ system) {
  database = await openDatabase().catch(() => undefined);
  const stored = database?.transaction("files").objectStore("files").getAll();
  for (const { name, data } of stored ? await result(stored) : []) {
    system.mkdirTree(name.slice(0, name.lastIndexOf("/")));
    system.writeFile(name, data);
  }
}

async function dropFiles(/** @type {FileList | null | undefined} */ files) {
  const all = [...(files ?? [])];
  box.close();
  for (const file of all)
    send("drives.dropped", file.name, await file.arrayBuffer(), all.length === 1);
}

export function listenToFiles(/** @type {FileSystem} */ system) {
  if (!database) send("notify", "This browser will not keep files: download what you save");
  byId("files").onclick = () => {
    byId("names").replaceChildren();
    for (const name of JSON.parse(String(send("drives.files")))) {
      const button = Object.assign(document.createElement("button"), { textContent: name });
      button.onclick = () => download(new Blob([system.readFile(`${DRIVE}/${name}`)]), name);
      byId("names").appendChild(document.createElement("li")).append(button);
    }
    openBox(box);
  };
  const chooser = element("chooser", HTMLInputElement);
  chooser.onchange = () => dropFiles(chooser.files);
  window.ondragover = () => false;
  window.ondrop = (event) => {
    event.preventDefault();
    dropFiles(event.dataTransfer?.files);
  };
  for (const type of ["visibilitychange", "pagehide"]) {
    window.addEventListener(type, () => send("drives.keep"));
  }
}
