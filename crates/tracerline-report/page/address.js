// The page's address, such as `#450&shooter=Ann&tab=weapon`: the chosen shot, the filters, and the tab.

/** @typedef {{ shot: string, settings: URLSearchParams }} Address */

/** @type {() => Address} */
export function readAddress() {
  const [first, ...rest] = location.hash.slice(1).split("&");
  if (first.includes("=")) return { shot: "", settings: new URLSearchParams(location.hash.slice(1)) };
  return { shot: first, settings: new URLSearchParams(rest.join("&")) };
}

/**
 * A `step` is one that Back undoes. Any other change replaces the last.
 * @type {(address: Address, step: boolean) => void}
 */
export function writeAddress({ shot, settings }, step) {
  const hash = [shot, String(settings)].filter(Boolean).join("&");
  if (hash !== location.hash.slice(1)) history[step ? "pushState" : "replaceState"](null, "", `#${hash}`);
}
