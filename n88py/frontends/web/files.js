// Takes dropped files, and shows the rows and buttons that files_box.py makes for the Files box.

import { openBox } from "boxes.js";
import { send } from "bridge.js";
import { byId, element } from "elements.js";
import { translate } from "words.js";

/**
 * @typedef {{ key: string, label: string, note: string, is_row: boolean, is_open: boolean }} Item
 * @typedef {{ message: string, buttons: Item[], closes: boolean }} Reply
 * @typedef {[name: string, file: File]} Named
 */

const box = element("drive", HTMLDialogElement);
const chooser = element("chooser", HTMLInputElement);

// The Files box

/** This says which rows the user has opened or closed. @type {Map<string, boolean>} */
const toggled = new Map();

/** @type {<K extends keyof HTMLElementTagNameMap>(tag: K, text?: string) => HTMLElementTagNameMap[K]} */
const made = (tag, textContent = "") => Object.assign(document.createElement(tag), { textContent });

function button(/** @type {Item} */ { key, label, note }) {
  const shown = made("button", label);
  shown.dataset.key = key;
  if (note) shown.ariaLabel = `${label}: ${note}`;
  shown.onclick = () => press(key);
  return shown;
}

function row(/** @type {Item} */ { key, label, note, is_open }) {
  const [shown, summary, inside] = [made("details"), made("summary"), made("div")];
  const remark = Object.assign(made("span", note), { className: "quiet" });
  summary.append(made("bdi", label), " ", remark);
  shown.append(summary, inside);
  shown.open = toggled.get(key) ?? is_open;
  if (shown.open) fill(inside, key);
  shown.ontoggle = () => {
    toggled.set(key, shown.open);
    if (shown.open && !inside.firstChild) fill(inside, key);
  };
  return shown;
}

function fill(/** @type {HTMLElement} */ parent, key = "") {
  /** @type {Item[]} */
  const items = JSON.parse(String(send("drives.box.inside", key)));
  parent.replaceChildren(...items.map((item) => (item.is_row ? row : button)(item)));
}

function press(/** @type {string} */ key) {
  /** @type {Reply} */
  const { message, buttons, closes } = JSON.parse(String(send("drives.box.press", key)));
  if (closes) return box.close();
  if (!message) return;
  byId("done").replaceChildren(made("span", message), ...buttons.map(button));
  fill(byId("tree"));
  // The button that was pressed has been made anew, or it has gone with its file.
  const all = [...box.querySelectorAll("button")];
  const same = all.find((each) => each.dataset.key === key);
  (same ?? byId("done").querySelector("button") ?? all[0]).focus();
}

// Dropping

/** @type {(files: Iterable<File>) => Named[]} */
const named = (files) => [...files].map((file) => [file.name, file]);

/** Yields the files of a folder, but not the hidden ones. @returns {AsyncGenerator<Named>} */
async function* filesOfEntry(/** @type {FileSystemEntry} */ entry) {
  if (entry.isFile) {
    const file = /** @type {FileSystemFileEntry} */ (entry);
    yield [entry.fullPath, await new Promise((resolve, reject) => file.file(resolve, reject))];
    return;
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!some.length) return;
    for (const each of some) if (!each.name.startsWith(".")) yield* filesOfEntry(each);
  }
}

/**
 * Does the same with a handle, as Chromium gives no folder's entries to a page that is a file.
 * @param {Promise<FileSystemHandle> | FileSystemHandle} promised
 * @returns {AsyncGenerator<Named>}
 */
async function* filesOfHandle(promised, folder = "") {
  const handle = await promised;
  const path = `${folder}/${handle.name}`;
  if (handle instanceof FileSystemFileHandle) yield [path, await handle.getFile()];
  if (!(handle instanceof FileSystemDirectoryHandle)) return;
  for await (const each of handle.values()) {
    if (!each.name.startsWith(".")) yield* filesOfHandle(each, path);
  }
}

function filesOfItem(/** @type {DataTransferItem} */ item) {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  if (!entry?.isDirectory) return named(file ? [file] : []);
  // @ts-expect-error Only Chromium has this method.
  const handle = location.protocol === "file:" && item.getAsFileSystemHandle?.();
  return handle ? filesOfHandle(handle) : filesOfEntry(entry);
}

let onReady = () => {};
const ready = new Promise((resolve) => {
  onReady = () => resolve(null);
});

async function take(/** @type {(Named[] | AsyncIterable<Named>)[]} */ sources) {
  await ready;
  box.close();
  const found = [];
  let total = 0;
  try {
    for (const source of sources) {
      for await (const [name, file] of source) {
        total += file.size;
        if (!send("drives.admits", name, file.size, found.length + 1, total)) return;
        found.push({ name, data: new Uint8Array(await file.arrayBuffer()) });
      }
    }
  } catch {
    send(
      "notify",
      translate("The browser could not read what was dropped. Try Add files, in Files."),
    );
    return;
  }
  send("drives.dropped", found);
}

// A drop may come while Python is loading. Left to the browser, it would replace the page.
window.ondragover = () => false;
window.ondrop = (event) => {
  event.preventDefault();
  const items = [...(event.dataTransfer?.items ?? [])].filter(({ kind }) => kind === "file");
  if (items.length && !byId("elsewhere").hasAttribute("open")) take(items.map(filesOfItem));
};

export function listenToFiles() {
  byId("files").onclick = () => {
    byId("done").replaceChildren();
    fill(byId("tree"));
    openBox(box);
  };
  byId("add").onclick = () => chooser.click();
  chooser.onchange = () => {
    take([named(chooser.files ?? [])]);
    chooser.value = ""; // Otherwise choosing the same file again would be no change.
  };
  for (const rescue of document.querySelectorAll(".unkept button")) {
    rescue.addEventListener("click", () => send("drives.box.download_all"));
  }
  onReady();
}
