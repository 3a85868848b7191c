// The totals by player and by weapon, of the shots that pass the filters.
import { byId, counted, make } from "./dom.js";

/** @typedef {"shooter" | "weapon"} Grouping */
/** @typedef {{ word: number, rows: number[], damage: number }} Group */
/**
 * @typedef {object} Column
 * @property {string} title
 * @property {string} meaning
 * @property {(group: Group) => number | undefined} of
 * @property {(value: number) => string} [shown]
 */

export class Totals {
  /**
   * @param {import("./data.js").Index} index
   * @param {(grouping: Grouping, name: string) => void} onChoice
   */
  constructor({ shots }, onChoice) {
    this.shots = shots;
    this.onChoice = onChoice;
    this.hasClaims = shots.claims.some(Boolean);
    /** The title of the column, which is empty for the names. */
    this.sortedBy = "disagree";
    this.descending = true;
  }

  /**
   * @param {Grouping} grouping
   * @param {number[]} matches By rising time.
   */
  show(grouping, matches) {
    const columns = [...shotColumns(this.shots), ...(this.hasClaims ? claimColumns(this.shots, grouping) : [])];
    const groups = this.groups(grouping, matches);
    const all = { word: -1, rows: matches, damage: groups.reduce((sum, group) => sum + group.damage, 0) };
    const cells = (/** @type {Group} */ group) =>
      columns.map(({ of, shown = counted }) => {
        const value = of(group);
        return make("td", "", value === undefined ? "–" : shown(value));
      });
    const lines = this.sorted(groups, columns).map((group) => {
      const name = this.shots.words[group.word];
      const line = make("tr", "", make("td", "", make("button", "", make("bdi", "", name))), ...cells(group));
      line.title = name;
      line.addEventListener("click", () => this.onChoice(grouping, name));
      return line;
    });
    const heads = [{ title: "", meaning: "By name" }, ...columns].map(({ title, meaning }, place) => {
      const head = make("th", "", make("button", "", title || (grouping === "shooter" ? "player" : "weapon")));
      head.title = meaning;
      if (title === this.sortedBy) head.setAttribute("aria-sort", this.descending ? "descending" : "ascending");
      head.addEventListener("click", () => {
        this.descending = title === this.sortedBy ? !this.descending : title !== "";
        this.sortedBy = title;
        this.show(grouping, matches);
        byId("totals").querySelectorAll("button")[place].focus();
      });
      return head;
    });
    const total = make("tfoot", "", make("tr", "", make("td", "", "Total"), ...cells(all)));
    const table = make("table", "", make("thead", "", make("tr", "", ...heads)), make("tbody", "", ...lines), total);
    byId("totals").replaceChildren(table);
  }

  /**
   * A player has the damage that it owned, whoever fired the shot.
   * @param {Grouping} grouping
   * @param {number[]} matches
   */
  groups(grouping, matches) {
    /** @type {Map<number, Group>} */
    const groups = new Map();
    const groupOf = (/** @type {number} */ word) => {
      const group = groups.get(word) ?? { word, rows: [], damage: 0 };
      groups.set(word, group);
      return group;
    };
    for (const row of matches) {
      const group = groupOf(this.shots[grouping][row]);
      group.rows.push(row);
      for (const [owner, damage] of this.shots.dealt[row]) {
        (grouping === "shooter" ? groupOf(owner) : group).damage += damage;
      }
    }
    return [...groups.values()];
  }

  /**
   * Those with no value come last either way, and equals go by name.
   * @param {Group[]} groups
   * @param {Column[]} columns
   */
  sorted(groups, columns) {
    const [{ words }, order] = [this.shots, new Intl.Collator(undefined, { numeric: true })];
    const [column, sign] = [columns.find(({ title }) => title === this.sortedBy), this.descending ? -1 : 1];
    const byName = groups.toSorted((a, b) => order.compare(words[a.word], words[b.word]));
    if (!column) return this.descending ? byName.reverse() : byName;
    const keyed = byName.map((group) => ({ group, key: sign * (column.of(group) ?? sign * Number.MAX_VALUE) }));
    return keyed.sort((a, b) => a.key - b.key).map(({ group }) => group);
  }
}

/** @type {(cells: number[]) => (group: Group) => number} */
const sumOf = (cells) => (group) => group.rows.reduce((sum, row) => sum + cells[row], 0);

/** @type {(values: number[]) => number | undefined} */
function median(values) {
  const sorted = Float64Array.from(values).sort();
  return sorted.length ? (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2 : undefined;
}

/** @type {(shots: import("./data.js").Columns) => Column[]} */
function shotColumns(shots) {
  const hitShare = (/** @type {Group} */ { rows }) =>
    rows.length ? (100 * rows.filter((row) => shots.dealt[row].length).length) / rows.length : undefined;
  return [
    { title: "shots", meaning: "Shots fired", of: ({ rows }) => rows.length },
    { title: "hit %", meaning: "The share of them that hit someone else, directly or by splash", of: hitShare },
    { title: "damage", meaning: "Dealt to others", of: ({ damage }) => damage / 100 },
    {
      title: "refused",
      meaning: "Shots that the server refused",
      of: ({ rows }) => rows.filter((row) => shots.outcome[row] === "refused").length,
    },
    { title: "clamped", meaning: "Shots whose rewind was cut short", of: sumOf(shots.clamped) },
    { title: "disagree", meaning: "Shots on which screen and server differ", of: sumOf(shots.disagrees) },
    {
      title: "rewind ms",
      meaning: "The median, of the accepted shots",
      of: ({ rows }) => median(rows.flatMap((row) => shots.rewind[row] ?? [])),
    },
  ];
}

/** @type {(shots: import("./data.js").Columns, grouping: Grouping) => Column[]} */
function claimColumns(shots, grouping) {
  const counts = [
    { title: "claims", meaning: "Hits that were claimed", of: sumOf(shots.claims) },
    { title: "denied", meaning: "Claims that the server refused", of: sumOf(shots.refusedClaims) },
  ];
  if (grouping === "weapon") return counts;
  // They are each player's own, so they have no total.
  const conduct = (/** @type {Group} */ { word, rows }) =>
    word < 0 ? [] : rows.map((row) => shots.conduct[row]).filter((heard) => heard !== null);
  const highest = (/** @type {number[][]} */ heard) =>
    heard.length ? heard.reduce((most, [, suspicion]) => Math.max(most, suspicion), 0) / 100 : undefined;
  return [
    ...counts,
    {
      title: "lag ms",
      meaning: "How far the player's screen is behind the view time that it reports, as its claims last showed",
      of: (group) => conduct(group).at(-1)?.[0],
    },
    {
      title: "suspicion",
      meaning: "The highest evidence that the player leans on the tolerance. The server flags it at 1",
      of: (group) => highest(conduct(group)),
      shown: (suspicion) => `${suspicion >= 1 ? "⚑\u00a0" : ""}${suspicion.toFixed(2)}`,
    },
  ];
}
