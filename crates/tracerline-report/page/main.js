// Opens the report, and keeps what it shows in step with its address.
import { readAddress, writeAddress } from "./address.js";
import { loadIndex } from "./data.js";
import { byId, counted, define, warn } from "./dom.js";
import { Filters } from "./filters.js";
import { ShotList } from "./list.js";
import { ShotPanel } from "./shot.js";
import { Totals } from "./totals.js";

/** @param {import("./data.js").Index} index */
function showFigures({ title, figures, shots }) {
  document.title = `Hit report: ${title}`;
  byId("title").textContent = `${title} · digest ${figures.digest}`;
  define(byId("figures"), [
    ["Shooters", counted(new Set(shots.shooter).size)],
    ["Length", `${figures.seconds.toFixed(0)} s`],
    ["Accepted", counted(figures.shots_accepted)],
    ["Clamped", counted(figures.shots_clamped)],
    ["Refused", counted(figures.shots_rejected)],
    ["Pellets", counted(figures.pellets)],
    ["Hits", counted(figures.hits)],
    ["Agreement", figures.agreement === null ? "unknown" : `${(100 * figures.agreement).toFixed(2)} %`],
    ["Disagree", counted(figures.disagreements)],
  ]);
}

class Report {
  /** @param {import("./data.js").Index} index */
  constructor(index) {
    this.count = index.shots.time.length;
    this.panel = new ShotPanel(index);
    this.filters = new Filters(index);
    this.list = new ShotList(index, (row, repeats) => {
      this.chosen = row;
      this.commit(!repeats);
    });
    this.totals = new Totals(index, (grouping, name) => {
      const settings = this.filters.read();
      settings.set(grouping, name);
      this.filters.write(settings);
      this.tab = "shots";
      this.filter(true);
      byId("list").focus();
    });
    /** @type {number[]} */
    this.matches = [];
    /** @type {number | undefined} */
    this.chosen = undefined;
    /** @type {"shots" | import("./totals.js").Grouping} */
    this.tab = "shots";
    /** @type {EventTarget | null} The field that the last change was typed into. A run of typing is one step. */
    this.typedIn = null;
    this.listen();
  }

  listen() {
    byId("filters").addEventListener("input", ({ target }) => {
      this.filter(target !== this.typedIn);
      this.typedIn = target instanceof HTMLInputElement && target.type !== "checkbox" ? target : null;
    });
    byId("clear").addEventListener("click", () => {
      this.filters.write(new URLSearchParams());
      this.filter(true);
    });
    for (const button of document.querySelectorAll("[data-tab]")) {
      button.addEventListener("click", () => {
        this.tab = tabNamed(button.getAttribute("data-tab"));
        this.commit(true);
      });
    }
    addEventListener("hashchange", () => this.follow());
    // A browser may put its own memory of the filters back as it shows the page.
    addEventListener("pageshow", () => this.follow());
  }

  /** Shows what the address says. The shot that it names wins over its filters. */
  follow() {
    const { shot, settings } = readAddress();
    const named = /^\d+$/.test(shot) && Number(shot) < this.count ? Number(shot) : undefined;
    this.tab = tabNamed(settings.get("tab"));
    this.filters.write(settings);
    this.matches = this.filters.matches();
    if (named !== undefined && !this.matches.includes(named)) {
      this.filters.write(new URLSearchParams());
      this.matches = this.filters.matches();
    }
    this.chosen = shot ? named : this.matches[0];
    if (!shot || named !== undefined) return this.commit(false);
    this.show();
    const known = this.count ? `Its shots are #0 to #${this.count - 1}.` : "It has none.";
    byId("notice").textContent = `This report has no shot #${shot.slice(0, 20)}. ${known}`;
  }

  /** @param {boolean} step Whether Back undoes it. */
  filter(step) {
    this.matches = this.filters.matches();
    if (!this.matches.includes(this.chosen ?? -1)) this.chosen = this.matches[0];
    this.commit(step);
  }

  /** @param {boolean} step Whether Back undoes it. */
  commit(step) {
    const settings = this.filters.read();
    if (this.tab !== "shots") settings.set("tab", this.tab);
    this.show();
    writeAddress({ shot: String(this.chosen ?? ""), settings }, step);
  }

  show() {
    const { matches, chosen, tab } = this;
    this.typedIn = null;
    byId("notice").textContent = "";
    byId("count").textContent = `${counted(matches.length)} of ${counted(this.count)} shots`;
    for (const button of document.querySelectorAll("[data-tab]")) {
      button.setAttribute("aria-pressed", String(button.getAttribute("data-tab") === tab));
    }
    byId("list").hidden = tab !== "shots";
    byId("totals").hidden = tab === "shots";
    if (tab === "shots") this.list.show(matches, chosen);
    else this.totals.show(tab, matches);
    this.panel.show(chosen).catch(warn);
  }
}

/** @type {(name: string | null) => "shots" | import("./totals.js").Grouping} */
const tabNamed = (name) => (name === "shooter" || name === "weapon" ? name : "shots");

async function openReport() {
  const index = await loadIndex();
  showFigures(index);
  index.warnings.forEach(warn);
  new Report(index).follow();
}

openReport().catch(warn);
