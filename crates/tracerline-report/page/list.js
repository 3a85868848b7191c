// The list of shots with its filters, and the totals by player and by weapon.
import { byId, counted, find, make } from "./dom.js";

/** Rows are made this many at a time, as the list is scrolled. */
const ROWS_AT_ONCE = 100;
const OUTCOMES = ["hit", "splash", "blocked", "miss", "refused", "unresolved"];
const TOTALS = ["shots", "hit %", "damage", "refused", "clamped", "disagree", "rewind ms"];

export class ShotList {
  /**
   * @param {import("./data.js").Index} index
   * @param {(row: number) => void} onChoice
   */
  constructor(index, onChoice) {
    const { shots, words } = index;
    this.index = index;
    this.onChoice = onChoice;
    this.list = byId("list");
    this.byTime = [...shots.time.keys()].sort((a, b) => shots.time[a] - shots.time[b]);
    this.matches = this.byTime;
    /** The place among the matches of the first row that is made. */
    this.first = 0;
    this.chosen = -1;

    const order = new Intl.Collator(undefined, { numeric: true });
    for (const column of /** @type {const} */ (["shooter", "weapon", "target"])) {
      const used = [...new Set(shots[column])].filter((word) => word !== null);
      used.sort((a, b) => order.compare(words[a], words[b]));
      used.forEach((word) => byId(column).append(new Option(words[word], String(word))));
    }
    byId("outcome").append(...OUTCOMES.map((outcome) => new Option(outcome)));
    byId("filters").addEventListener("input", () => this.filter());
    this.list.addEventListener("scroll", () => this.grow());
    this.list.addEventListener("keydown", (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!step) return;
      event.preventDefault();
      this.choose(this.matches[this.matches.indexOf(this.chosen) + step] ?? this.chosen);
    });
    for (const button of document.querySelectorAll("nav button")) {
      button.addEventListener("click", () => this.showTab(button.getAttribute("data-tab")));
    }
  }

  /** @param {number} [wanted] The shot to choose, if it passes. */
  filter(wanted = this.chosen) {
    const { shots } = this.index;
    const input = (/** @type {string} */ id) => find(id, HTMLInputElement);
    let rows = this.byTime;
    for (const column of /** @type {const} */ (["shooter", "weapon", "outcome", "target"])) {
      const { value } = find(column, HTMLSelectElement);
      if (value) rows = rows.filter((row) => String(shots[column][row]) === value);
    }
    for (const column of /** @type {const} */ (["disagrees", "clamped"])) {
      if (input(column).checked) rows = rows.filter((row) => shots[column][row]);
    }
    const [search, from] = [input("search").value.toLowerCase(), 1000 * input("from").valueAsNumber];
    if (search) rows = rows.filter((row) => shots.verdict[row].toLowerCase().includes(search));
    if (!Number.isNaN(from)) rows = rows.filter((row) => shots.time[row] >= from);
    [this.matches, this.first] = [rows, 0];
    byId("count").textContent = `${counted(rows.length)} of ${counted(this.byTime.length)} shots`;
    this.list.replaceChildren();
    if (rows.length) this.choose(rows.includes(wanted) ? wanted : rows[0]);
  }

  /** @param {number} row */
  choose(row) {
    const place = this.matches.indexOf(row);
    if (place < 0) return;
    if (!this.list.children[place - this.first]) {
      this.first = Math.max(place - ROWS_AT_ONCE / 2, 0);
      this.list.replaceChildren(...this.rows(this.first, this.first + ROWS_AT_ONCE));
    }
    this.list.querySelector("[aria-selected=true]")?.setAttribute("aria-selected", "false");
    this.list.children[place - this.first].setAttribute("aria-selected", "true");
    this.list.children[place - this.first].scrollIntoView({ block: "nearest" });
    this.chosen = row;
    this.onChoice(row);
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
    const { shots, words } = this.index;
    return this.matches.slice(start, end).map((row) => {
      const tags = [shots.disagrees[row] ? "disagrees" : "", shots.clamped[row] ? "clamped" : "", shots.outcome[row]];
      const head = [
        make("span", "dim", (shots.time[row] / 1000).toFixed(2)),
        make("bdi", "", words[shots.shooter[row]]),
        make("bdi", "dim", words[shots.weapon[row]]),
        make("span", "tags", ...tags.filter(Boolean).map((tag) => make("span", `tag ${tag}`, tag))),
      ];
      const line = make("div", "", make("p", "", ...head), make("p", "dim", shots.verdict[row]));
      line.setAttribute("role", "option");
      line.addEventListener("click", () => this.choose(row));
      return line;
    });
  }

  /** @param {string | null} tab */
  showTab(tab) {
    for (const button of document.querySelectorAll("nav button")) {
      button.setAttribute("aria-pressed", String(button.getAttribute("data-tab") === tab));
    }
    this.list.hidden = byId("filters").hidden = tab !== "shots";
    byId("totals").hidden = tab === "shots";
    if (tab === "shooter" || tab === "weapon") this.showTotals(tab, TOTALS.indexOf("disagree"));
  }

  /**
   * Of the shots that pass the filters. The rewind is the median.
   * @param {"shooter" | "weapon"} column
   * @param {number} sortedBy
   */
  showTotals(column, sortedBy) {
    const { shots, words } = this.index;
    const totals = [...Map.groupBy(this.matches, (row) => shots[column][row])].map(([word, rows]) => {
      const sum = (/** @type {number[]} */ cells) => rows.reduce((total, row) => total + cells[row], 0);
      const count = (/** @type {string} */ outcome) => rows.filter((row) => shots.outcome[row] === outcome).length;
      const rewinds = rows.flatMap((row) => shots.rewind[row] ?? []).sort((a, b) => a - b);
      const share = Math.round((100 * (count("hit") + count("splash"))) / rows.length);
      const damage = Math.round(sum(shots.damage) / 100);
      const cells = [rows.length, share, damage, count("refused"), sum(shots.clamped), sum(shots.disagrees)];
      return { word, cells: [...cells, rewinds[rewinds.length >> 1] ?? 0] };
    });
    const heads = TOTALS.map((title, place) => {
      const head = make("th", "", place === sortedBy ? `${title}\u00a0▾` : title);
      head.addEventListener("click", () => this.showTotals(column, place));
      return head;
    });
    totals.sort((a, b) => b.cells[sortedBy] - a.cells[sortedBy]);
    const lines = totals.map(({ word, cells }) => {
      const line = make("tr", "", ...[words[word], ...cells.map(counted)].map((text) => make("td", "", text)));
      line.addEventListener("click", () => {
        find(column, HTMLSelectElement).value = String(word);
        this.showTab("shots");
        this.filter();
      });
      return line;
    });
    const head = make("thead", "", make("tr", "", make("th", ""), ...heads));
    byId("totals").replaceChildren(make("table", "", head, make("tbody", "", ...lines)));
  }
}
