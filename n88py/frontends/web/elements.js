// Finds the elements of the page.

/** @type {<T extends HTMLElement>(id: string, type: new () => T) => T} */
export const element = (id, type) => {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new Error(`The page has no ${id}`);
};
export const byId = (/** @type {string} */ id) => element(id, HTMLElement);

export const isTouchScreen = () => matchMedia("(pointer: coarse)").matches;

/** Returns where the pointer is in an element, from 0 to 1 across and down. */
export function place(/** @type {HTMLElement} */ target, /** @type {MouseEvent} */ event) {
  const { x, y, width, height } = target.getBoundingClientRect();
  return [(event.clientX - x) / width, (event.clientY - y) / height];
}
