// Stores the changes that keeping.py finds, and lets only one tab at a time do so.
//
// Each tab that takes the files over draws the next number. A tab's changes are refused once the
// number after its own has been drawn, so even a tab that was frozen cannot overwrite another's work.

import { openBox } from "boxes.js";
import { copyOf, download, send } from "bridge.js";
import { giveUpBytecode } from "bytecode.js";
import { openDatabase, records, result, transact } from "database.js";
import { byId, element } from "elements.js";

/** @typedef {import("bridge.js").Bytes} Bytes */

const FOLDER = location.pathname.replace(/\/index\.html$/, "/");
const NAME = `n88py drive ${FOLDER}`;
/** Release 0.2.0 had a database for each spelling of the address. */
const OLD_NAMES = (FOLDER.endsWith("/") ? ["", "index.html"] : [""]).map(
  (last) => `n88py ${FOLDER}${last}`,
);
const WRITING = ["mknod", "write", "ftruncate", "chmod", "utime", "rename", "unlink", "rmdir"];
const HANDOVER_MS = 2000;
const [MOST_TRIES, RETRY_MS] = [20, 250];

const elsewhere = element("elsewhere", HTMLDialogElement);
const tabs = new BroadcastChannel(NAME);

/** @type {IDBDatabase | undefined} */
let database;
/** This tab's number is 0 while it does not own the files. */
let number = 0;
/** Full storage may have refused the number, so it is sent until it has been stored. */
let isNumberStored = false;
let isOwnedElsewhere = false;
let lastCommit = Promise.resolve();
let onHandedOver = () => {};

tabs.onmessage = async (/** @type {MessageEvent<string>} */ { data }) => {
  if (data === "who owns?" && number) tabs.postMessage("I own");
  if (data === "I own") isOwnedElsewhere = true;
  if (data === "handed over") onHandedOver();
  if (data === "taken" && number) send("drives.keep");
  if (data === "hand over" && number) {
    send("keep");
    standDown();
    await lastCommit;
    tabs.postMessage("handed over");
  }
};
tabs.postMessage("who owns?");

/** Shows the box that offers to take the files over, until the user does so. */
async function offerTakeover() {
  elsewhere.onclose = () => openBox(elsewhere);
  openBox(elsewhere);
  await new Promise((resolve) => {
    byId("take-over").onclick = resolve;
  });
  await new Promise((resolve) => {
    onHandedOver = () => resolve(null);
    setTimeout(resolve, HANDOVER_MS);
    tabs.postMessage("hand over");
  });
}

function standDown() {
  if (!number) return;
  number = 0;
  offerTakeover().then(() => location.reload());
}

/** Opens the database, and returns how many tabs have ever owned it. */
async function connect() {
  database = await openDatabase(NAME, ["files", "owners"]);
  database.onversionchange = () => {
    database?.close();
    refill();
  };
  database.onclose = refill;
  return result(database.transaction("owners").objectStore("owners").count());
}

async function take(/** @type {number} */ owners) {
  [number, isNumberStored] = [owners + 1, false];
  await commit().catch(() => {});
  tabs.postMessage("taken");
}

/** Puts the files back after the browser has been told to clear them. */
async function refill() {
  // The database cannot be opened until the clearing is over.
  for (let tries = 0; number && tries < MOST_TRIES; tries++) {
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    const owners = await connect().catch(() => undefined);
    if (owners) return standDown();
    if (owners === 0) return take(0).then(() => send("drives.cleared"));
  }
  send("drives.keep");
}

/** @type {IDBDatabase[]} */
let oldDatabases = [];
/** @type {((files: IDBObjectStore) => void)[]} */
let changes = [];
let isTouched = false;
let isClosing = false;

async function commit() {
  const due = changes;
  changes = [];
  if (isClosing && !due.length) return;
  if (!database) throw new Error("The browser gives the page no storage");
  if (!number) throw new DOMException("Another tab owns the files", "ConstraintError");
  await transact(database, (all) => {
    const owners = all.objectStore("owners");
    if (!isNumberStored) owners.add({ name: number });
    owners.add({ name: number + 1 });
    owners.delete(number + 1);
    for (const change of due) change(all.objectStore("files"));
    // A closing page cannot wait. This is not done always, as Firefox then overlooks a refusal.
    if (isClosing) all.commit();
  });
  isNumberStored = true;
  // What they held has now been stored in the new form.
  for (const old of oldDatabases.splice(0)) {
    transact(old, (all) => all.objectStore("files").clear()).finally(() => old.close());
  }
}

/** This is the `Storage` of keeping.py. */
export const storage = {
  /** @type {object[][]} */
  found: [[]],
  read: () => storage.found.splice(0),
  touched() {
    const was = isTouched;
    isTouched = false;
    return was;
  },
  /** @type {(name: string, bytes: Bytes, mode: number, at: number) => void} */
  put(name, bytes, mode, modified) {
    const data = copyOf(bytes);
    changes.push((files) => files.put({ name, data, mode, modified }));
  },
  remove: (/** @type {string} */ name) => changes.push((files) => files.delete(name)),
  commit() {
    lastCommit = commit().then(
      () => void send("drives.stored", ""),
      async (error) => {
        if (error?.name === "ConstraintError") standDown();
        send("drives.stored", error?.name ?? "Error");
        if (error?.name === "QuotaExceededError" && (await giveUpBytecode())) send("drives.keep");
      },
    );
  },
  warn(/** @type {string} */ warning) {
    for (const bar of document.querySelectorAll(".unkept")) {
      bar.querySelector("span")?.replaceChildren(warning);
      bar.toggleAttribute("hidden", !warning);
    }
  },
  download(/** @type {string} */ name, /** @type {Bytes} */ bytes) {
    download(new Blob([copyOf(bytes)]), name);
  },
};

/** Becomes the owner of the files, reads them, and watches Python's file system for changes. */
export async function openStorage(/** @type {Record<string, Function>} */ system) {
  if (isOwnedElsewhere) {
    await offerTakeover();
    elsewhere.onclose = null;
    elsewhere.close();
  }
  try {
    await take(await connect());
    const opened = await Promise.allSettled(OLD_NAMES.map((name) => openDatabase(name, [])));
    oldDatabases = opened.flatMap((old) => (old.status === "fulfilled" ? [old.value] : []));
    if (database) storage.found = await Promise.all([database, ...oldDatabases].map(records));
  } catch {
    // Files that could not be read must not be overwritten.
    [database, number] = [undefined, 0];
  }
  for (const name of WRITING) {
    const write = system[name];
    system[name] = (/** @type {unknown[]} */ ...values) => {
      isTouched = true;
      return write.apply(system, values);
    };
  }
  for (const type of ["pagehide", "pageshow"]) {
    window.addEventListener(type, () => {
      isClosing = type === "pagehide";
    });
  }
  for (const type of ["visibilitychange", "pagehide", "focus"]) {
    window.addEventListener(type, () => send("drives.keep"));
  }
  window.addEventListener("beforeunload", (event) => {
    if (send("drives.is_at_risk")) event.preventDefault();
  });
}
