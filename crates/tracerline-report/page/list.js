// The list of the shots that pass the filters.
import { byId, make, seconds, sentence } from "./dom.js";

/** Rows are made this many at a time, as the list is scrolled. */
const ROWS_AT_ONCE = 100;

export class ShotList {
  /**
   * @param {import("./data.js").Index} index
   * @param {(row: number, repeats: boolean) => void} onChoice `repeats` is for a key that is held down.
   */
  constructor(index, onChoice) {
    this.shots = index.shots;
    this.onChoice = onChoice;
    this.list = byId("list");
    /** @type {number[]} */
    this.matches = [];
    /** The place among the matches of the first row that is made. */
    this.first = 0;
    /** The place among the matches of the chosen row, or -1. */
    this.place = -1;

    this.list.addEventListener("scroll", () => this.grow());
    this.list.addEventListener("keydown", (event) => {
      const places = { ArrowDown: this.place + 1, ArrowUp: this.place - 1, Home: 0, End: this.matches.length - 1 };
      const place = places[/** @type {keyof typeof places} */ (event.key)];
      if (place === undefined || event.altKey) return;
      event.preventDefault();
      if (place in this.matches) onChoice(this.matches[place], event.repeat);
    });
  }

  /**
   * @param {number[]} matches
   * @param {number | undefined} chosen
   */
  show(matches, chosen) {
    if (matches !== this.matches) this.list.replaceChildren();
    this.matches = matches;
    this.place = matches.indexOf(chosen ?? -1);
    if (!this.list.children[this.place - this.first]) {
      this.first = Math.max(this.place - ROWS_AT_ONCE / 2, 0);
      this.list.replaceChildren(...this.rows(this.first, this.first + ROWS_AT_ONCE));
    }
    this.list.querySelector("[aria-selected=true]")?.setAttribute("aria-selected", "false");
    const line = this.list.children[this.place - this.first];
    line?.setAttribute("aria-selected", "true");
    line?.scrollIntoView({ block: "nearest" });
    this.list.setAttribute("aria-activedescendant", line?.id ?? "");
  }

  /** Makes more rows at whichever end has been scrolled to. */
  grow() {
    const { list } = this;
    if (list.scrollTop + 2 * list.clientHeight > list.scrollHeight) {
      const end = this.first + list.children.length;
      list.append(...this.rows(end, end + ROWS_AT_ONCE));
    }
    if (list.scrollTop < list.clientHeight && this.first > 0) {
      const [end, fromBottom] = [this.first, list.scrollHeight - list.scrollTop];
      this.first = Math.max(end - ROWS_AT_ONCE, 0);
      list.prepend(...this.rows(this.first, end));
      list.scrollTop = list.scrollHeight - fromBottom;
    }
  }

  /**
   * @param {number} start
   * @param {number} end
   */
  rows(start, end) {
    const { shots } = this;
    return this.matches.slice(start, end).map((row) => {
      const tags = [shots.disagrees[row] ? "disagrees" : "", shots.clamped[row] ? "clamped" : "", shots.outcome[row]];
      const head = [
        make("span", "dim", seconds(shots.time[row])),
        make("bdi", "", shots.words[shots.shooter[row]]),
        make("bdi", "dim", shots.words[shots.weapon[row]]),
        make("span", "tags", ...tags.filter(Boolean).map((tag) => make("span", `tag ${tag}`, tag))),
      ];
      const line = make("div", "", make("p", "", ...head), make("p", "dim", ...sentence(shots.verdict[row])));
      line.setAttribute("role", "option");
      line.id = `row-${row}`;
      line.addEventListener("click", () => this.onChoice(row, false));
      return line;
    });
  }
}
