// The filters above the list. They are read from the address and written to it, with names as they are shown.
import { byId, find, withoutIsolates } from "./dom.js";

const OUTCOMES = ["hit", "splash", "blocked", "miss", "refused", "unresolved"];
const MENUS = ["shooter", "weapon", "outcome", "target"];
const FIELDS = ["search", "from"];
const BOXES = /** @type {const} */ (["disagrees", "clamped"]);

export class Filters {
  /** @param {import("./data.js").Index} index */
  constructor({ shots }) {
    this.shots = shots;
    this.byTime = [...shots.time.keys()].sort((a, b) => shots.time[a] - shots.time[b]);
    /** @type {string[] | undefined} What a search looks through, made when it is first needed. */
    this.texts = undefined;

    const order = new Intl.Collator(undefined, { numeric: true });
    const names = (/** @type {number[]} */ used) =>
      [...new Set(used)].map((word) => shots.words[word]).sort(order.compare);
    const choices = [names(shots.shooter), names(shots.weapon), OUTCOMES, names(shots.targets.flat())];
    MENUS.forEach((id, menu) => choices[menu].forEach((name) => byId(id).append(new Option(name, name))));
  }

  /** Those that are set. */
  read() {
    const settings = new URLSearchParams();
    // The first option is "any", whatever a name is.
    for (const id of MENUS) if (menu(id).selectedIndex > 0) settings.set(id, menu(id).value);
    for (const id of FIELDS) if (field(id).value) settings.set(id, field(id).value);
    for (const id of BOXES) if (field(id).checked) settings.set(id, "1");
    return settings;
  }

  /** @param {URLSearchParams} settings */
  write(settings) {
    for (const id of MENUS) {
      const place = [...menu(id).options].findLastIndex((option) => option.value === settings.get(id));
      menu(id).selectedIndex = Math.max(place, 0);
    }
    for (const id of FIELDS) field(id).value = settings.get(id) ?? "";
    for (const id of BOXES) field(id).checked = settings.has(id);
  }

  /** The shots that pass, by rising time. */
  matches() {
    const [{ shots }, settings] = [this, this.read()];
    const word = (/** @type {string} */ name) => shots.words.indexOf(name);
    /** @type {Record<string, (value: string) => (row: number) => unknown>} */
    const tests = {
      shooter: (name) => equals(shots.shooter, word(name)),
      weapon: (name) => equals(shots.weapon, word(name)),
      outcome: (outcome) => equals(shots.outcome, outcome),
      target: (name) => holds(shots.targets, word(name)),
      search: (text) => this.search(text.trim().toLowerCase()),
      // Times are shown in whole milliseconds, so a shown one passes.
      from: (seconds) => (row) => shots.time[row] >= Math.round(1000 * Number(seconds)),
      disagrees: () => equals(shots.disagrees, 1),
      clamped: () => equals(shots.clamped, 1),
    };
    return [...settings].reduce((rows, [id, value]) => rows.filter(tests[id](value)), this.byTime);
  }

  /** @param {string} text */
  search(text) {
    const { words, shooter, weapon, outcome, targets, verdict } = this.shots;
    const texts = (this.texts ??= verdict.map((sentence, row) => {
      const names = [shooter[row], weapon[row], ...targets[row]].map((word) => words[word]);
      return withoutIsolates([...names, outcome[row], sentence].join(" ")).toLowerCase();
    }));
    return (/** @type {number} */ row) => texts[row].includes(text);
  }
}

/** @type {(id: string) => HTMLSelectElement} */
const menu = (id) => find(id, HTMLSelectElement);
/** @type {(id: string) => HTMLInputElement} */
const field = (id) => find(id, HTMLInputElement);
/** @type {(column: unknown[], value: unknown) => (row: number) => boolean} */
const equals = (column, value) => (row) => column[row] === value;
/** @type {(column: number[][], value: number) => (row: number) => boolean} */
const holds = (column, value) => (row) => column[row].includes(value);
