// Opens the report.
import { unpack } from "./data.js";
import { byId, counted, define, warn } from "./dom.js";
import { ShotList } from "./list.js";
import { ShotPanel } from "./shot.js";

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

async function openReport() {
  const index = /** @type {import("./data.js").Index} */ (await unpack("index"));
  showFigures(index);
  index.warnings.forEach(warn);
  const panel = new ShotPanel(index);
  const list = new ShotList(index, (row) => {
    history.replaceState(null, "", `#${row}`);
    panel.show(row).catch(warn);
  });
  const linked = () => Number.parseInt(location.hash.slice(1));
  addEventListener("hashchange", () => list.choose(linked()));
  list.filter(linked());
}

openReport().catch(warn);
