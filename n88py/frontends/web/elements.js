// Finds the elements of the page.

/** @type {<T extends HTMLElement>(id: string, type: new () => T) => T} */
export const element = (id, type) => {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new Error(`The page has no ${id}`);
};
export const byId = (/** @type {string} */ id) => element(id, HTMLElement);
