// Puts the page into the visitor's language. words.py finds the words that are to be translated.

import { byId } from "elements.js";

const ATTRIBUTES = ["aria-label", "title"];

const isJapanese = /^ja\b/i.test(navigator.language);

/** @type {Map<string, string>} */
const table = new Map(isJapanese ? JSON.parse(byId("japanese").textContent ?? "") : []);

export const translate = (/** @type {string} */ english) => table.get(english) ?? english;

function translateElement(/** @type {Element} */ shown) {
  for (const attribute of shown.attributes) {
    if (ATTRIBUTES.includes(attribute.name)) attribute.value = translate(attribute.value);
  }
  for (const node of shown.childNodes) {
    if (node instanceof Text) node.data = table.get(node.data.trim()) ?? node.data;
  }
}

if (isJapanese) {
  document.documentElement.lang = "ja";
  document.body.querySelectorAll(":not(script, [translate=no])").forEach(translateElement);
}
