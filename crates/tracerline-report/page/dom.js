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

/** @type {(count: number) => string} */
export const counted = (count) => count.toLocaleString("en");
