// Elements. Text from a recording only ever becomes a text node.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function find(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${id}; the file may be cut off`);
  return found;
}

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => find(id, HTMLElement);

/** @type {(tag: string, className: string, ...children: (Node | string)[]) => HTMLElement} */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/** @type {(list: HTMLElement, pairs: string[][]) => void} */
export function define(list, pairs) {
  list.replaceChildren(...pairs.map(([term, text]) => make("div", "", make("dt", "", term), make("dd", "", text))));
}

/** @type {(message: unknown) => void} */
export function warn(message) {
  byId("warnings").append(make("li", "", String(message)));
}

/**
 * A sentence has each of its names between Unicode's isolates. Here each becomes an element of its own.
 * @type {(text: string) => (Node | string)[]}
 */
export const sentence = (text) =>
  text.split(/[\u2068\u2069]/).map((part, place) => (place % 2 ? make("bdi", "name", part) : part));

/** @type {(text: string) => string} */
export const withoutIsolates = (text) => text.replace(/[\u2068\u2069]/g, "");

/** @type {(count: number) => string} */
export const counted = (count) => (Math.round(count) || 0).toLocaleString("en");

/** @type {(milliseconds: number) => string} */
export const seconds = (milliseconds) => (milliseconds / 1000).toFixed(3);
