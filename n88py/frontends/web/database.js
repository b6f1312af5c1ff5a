// Wraps the browser's IndexedDB in promises.

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
export const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** Opens a database. If it is missing, it is made with these stores, or with none this fails. */
export async function openDatabase(/** @type {string} */ name, /** @type {string[]} */ stores) {
  const request = indexedDB.open(name);
  request.onupgradeneeded = () => {
    if (!stores.length) request.transaction?.abort();
    for (const store of stores) request.result.createObjectStore(store, { keyPath: "name" });
  };
  return result(request);
}

export const records = (/** @type {IDBDatabase} */ database) =>
  result(database.transaction("files").objectStore("files").getAll());

/**
 * Makes all of the changes or none.
 * @type {(database: IDBDatabase, change: (transaction: IDBTransaction) => void) => Promise<void>}
 */
export const transact = (database, change) =>
  new Promise((resolve, reject) => {
    const stores = [...database.objectStoreNames];
    const transaction = database.transaction(stores, "readwrite", { durability: "strict" });
    transaction.oncomplete = () => resolve();
    transaction.onabort = () => reject(transaction.error);
    try {
      change(transaction);
    } catch (error) {
      reject(error);
      transaction.abort();
    }
  });
