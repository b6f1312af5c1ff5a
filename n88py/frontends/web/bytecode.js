// Keeps what boot.py has compiled, for all the pages of a site. Without it they only start slower.

import { copyOf } from "bridge.js";
import { openDatabase, records, transact } from "database.js";

/** @typedef {import("bridge.js").Bytes & { destroy(): void }} Compiled */

const KEEP_EVERY_MS = 2000;

const database = openDatabase("n88py bytecode", ["files"]);
let isGivenUp = false;

/** @type {Promise<Uint8Array | undefined>} */
export const keptBytecode = database
  .then(records)
  .then(([record]) => record?.data)
  .catch(() => undefined);

const change = (/** @type {(files: IDBObjectStore) => void} */ action) =>
  database.then((opened) => transact(opened, (all) => action(all.objectStore("files"))));

/** `news` returns all the bytecode if there is more than at its last call. */
export function keepBytecode(/** @type {() => Compiled | undefined} */ news) {
  setInterval(() => {
    const compiled = !isGivenUp && news();
    if (!compiled) return;
    const record = { name: "bytecode", data: copyOf(compiled) };
    compiled.destroy();
    change((files) => files.put(record)).catch(() => {});
  }, KEEP_EVERY_MS);
}

/** Makes room for the visitor's files. Says whether it is worth trying to store them again. */
export async function giveUpBytecode() {
  if (isGivenUp) return false;
  isGivenUp = true;
  await change((files) => files.clear()).catch(() => {});
  return true;
}
