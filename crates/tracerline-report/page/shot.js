// The panel of one shot: its verdict, its four views and their controls.
import { actorName, loadPoses, loadShot } from "./data.js";
import { byId, define, find, make, seconds, sentence } from "./dom.js";
import { loadLevel, standing } from "./level.js";
import { bodiesAt } from "./poses.js";
import { add, clamp, cross, distance, dot, mix, scale, subtract, unit } from "./vector.js";
import { View } from "./views.js";

/** The slider runs this long before the shot and after its end, in seconds. */
const MARGIN = 0.1;
/** The narrower side of a close-up, in metres. */
const CLOSE_UP = 2.3;

/** @type {(seconds: number) => string} */
const milliseconds = (seconds) => `${(1000 * seconds).toFixed(1)} ms`;
/** @type {(point: number[]) => string} */
const coordinates = (point) => point.map((part) => part.toFixed(2)).join(", ");
/** @type {(element: Element) => boolean} */
const canScroll = (element) => element.scrollHeight > element.clientHeight + 1;

export class ShotPanel {
  /** @param {import("./data.js").Index} index */
  constructor(index) {
    this.index = index;
    this.level = loadLevel();
    /** @type {number | undefined} */
    this.wanted = undefined;
    this.time = find("time", HTMLInputElement);
    this.zoom = find("zoom", HTMLInputElement);
    /** @type {View[]} */
    this.views = [];
    /**
     * @type {{ shot: import("./data.js").Shot, poses: import("./data.js").PoseRecord[],
     *   level: import("./level.js").Level, targets: string[] } | undefined}
     */
    this.shown = undefined;

    this.time.addEventListener("input", () => this.draw());
    this.zoom.addEventListener("input", () => this.aim());
    byId("key-moment").addEventListener("click", () => this.goTo(this.shown?.shot.focus.age ?? 0));
    byId("views").addEventListener("wheel", (event) => {
      // Where there is anything to scroll, the wheel does that, and zooms only with Ctrl.
      if (!event.ctrlKey && [byId("shot"), document.documentElement].some(canScroll)) return;
      event.preventDefault();
      this.zoom.valueAsNumber -= 0.4 * Math.sign(event.deltaY);
      this.aim();
    });
    new ResizeObserver(() => this.aim()).observe(byId("views"));
  }

  /** @param {number | undefined} row */
  async show(row) {
    if (row === this.wanted) return;
    this.wanted = row;
    if (row === undefined) {
      byId("shot").hidden = true;
      delete byId("shot").dataset.row;
      return;
    }
    const shot = await loadShot(this.index, row);
    const ages = [...shot.flights.map((knots) => knots[knots.length - 1]), ...shot.marks.slice(-1), shot.focus];
    const end = Math.max(...ages.map((knot) => knot.age)) + MARGIN;
    const poses = await loadPoses(this.index, shot.time - MARGIN, shot.time + end);
    const level = await this.level;
    if (this.wanted !== row) return;
    const targets = this.index.shots.targets[row].map((word) => this.index.shots.words[word]);
    this.shown = { shot, poses, level, targets };
    Object.assign(this.time, { min: -MARGIN, max: end, value: shot.focus.age });
    byId("level-key").textContent = level.tiles ? "level, where rays met it" : "level, cut at the flight";
    byId("shot").hidden = false;
    this.describe(row, shot);
    this.aim();
    byId("shot").dataset.row = String(row);
  }

  /**
   * @param {number} row
   * @param {import("./data.js").Shot} shot
   */
  describe(row, shot) {
    const { shots } = this.index;
    const [shooter, weapon] = [shots.shooter[row], shots.weapon[row]].map((word) =>
      make("bdi", "name", shots.words[word]),
    );
    const when = `shot ${shots.number[row]}, at ${seconds(shots.time[row])} s`;
    byId("subject").replaceChildren(shooter, " · ", weapon, ` · ${when} · #${row}`);
    byId("verdict").replaceChildren(...sentence(`${shots.verdict[row]}.`));

    const [rewind, conduct, from] = [shots.rewind[row], shots.conduct[row], shot.flights[0][0].at];
    const asked =
      shot.clamp > 0 ? `, of the ${Math.round((rewind ?? 0) + 1000 * shot.clamp)} ms that it asked for` : "";
    const range = distance(from, shot.focus.at).toFixed(1);
    define(byId("facts"), [
      ["Rewind", rewind === null ? "none" : `${rewind} ms${asked}`],
      ["Fired from", coordinates(from)],
      ["Key moment", `after ${milliseconds(shot.focus.age)}, ${range} m away, at ${coordinates(shot.focus.at)}`],
      ["Drawn pose", shot.offset ? `${shot.offset} from the server's` : "not recorded"],
      ...(shot.tolerance ? [["Claims", shot.tolerance]] : []),
      ...(conduct ? [["Its shooter", `lag ${conduct[0]} ms, suspicion ${(conduct[1] / 100).toFixed(2)}`]] : []),
    ]);
    const events = shot.marks.map(({ age, pellet, words }) => {
      const text = sentence(shot.flights.length > 1 ? `pellet ${pellet}: ${words}` : words);
      const button = make("button", "", make("span", "dim", milliseconds(age)), make("span", "", ...text));
      button.addEventListener("click", () => this.goTo(age));
      return make("li", "", button);
    });
    byId("events").replaceChildren(...events);
  }

  /** @param {number} age */
  goTo(age) {
    this.time.valueAsNumber = age;
    this.draw();
  }

  /** Places the cameras. They stand still while the time moves. */
  aim() {
    if (!this.shown) return;
    const [{ shot, poses }, { up }] = [this.shown, this.index];
    const knots = shot.flights[shot.focus.pellet];
    const [eye, focus] = [knots[0].at, shot.focus.at];
    const level = (/** @type {number[]} */ way) => subtract(way, scale(up, dot(way, up)));
    const anyWay = unit(level([1, 0, 0]), unit(level([0, 0, 1]), [0, 0, 1]));
    // A shot that was not flown has its key moment at the eye.
    const aimed = unit(subtract(shot.beyond.at(-1)?.at ?? eye, eye), anyWay);
    const ahead = unit(level(subtract(focus, eye)), unit(level(aimed), anyWay));
    const left = cross(up, ahead);

    const subjects = [bodiesAt(poses, shot.time + shot.focus.age), bodiesAt(shot.drawn, shot.focus.age)].flat();
    const centers = subjects.filter((body) => shot.focus.cast.includes(body.actor)).map((body) => body.center);
    const points = [focus, ...centers, ...shot.beyond.slice(0, 1).map((knot) => knot.at)];
    const [least, most] = [Math.min, Math.max].map((pick) =>
      [0, 1, 2].map((axis) => pick(...points.map((point) => point[axis]))),
    );
    const span = (Math.max(CLOSE_UP, distance(least, most) + 1.6) * (shot.pass ? 1 : 3)) / 2 ** this.zoom.valueAsNumber;
    const center = mix(focus, mix(least, most, 0.5), clamp(1 - this.zoom.valueAsNumber / 2, 0, 1));

    /** @type {(id: string, origin: number[], axes: number[][], spans: number[], range?: number) => View} */
    const view = (id, origin, axes, [across, high], range = 0) => {
      const canvas = find(id, HTMLCanvasElement);
      const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((pixels) => Math.max(pixels, 1));
      const zoom = Math.min(width / across, height / high) * (range || 1);
      return new View(canvas, { origin, axes, zoom, perspective: range > 0, range, width, height }, id !== "whole");
    };
    /** @type {(middle: number[], into: number[]) => number[]} */
    const cutAtFocus = (middle, into) => add(middle, scale(into, dot(subtract(focus, middle), into)));
    const [down, sight] = [scale(up, -1), unit(subtract(center, eye), aimed)];
    const [right, range] = [unit(cross(sight, up), scale(left, -1)), Math.max(distance(center, eye), 1.5)];
    const flown = [...shot.flights.flat().map((knot) => knot.at), ...points];
    const [along, aside] = [ahead, left].map((axis) => {
      const reaches = flown.map((point) => dot(subtract(point, eye), axis));
      const [low, high] = [Math.min, Math.max].map((pick) => reaches.reduce((a, b) => pick(a, b)));
      return { middle: scale(axis, (low + high) / 2), span: 1.1 * (high - low) + 3 };
    });
    this.views = [
      view("above", cutAtFocus(center, down), [ahead, left, down], [span, span]),
      view("side", cutAtFocus(center, left), [ahead, up, left], [span, span]),
      view("sights", subtract(center, scale(sight, range)), [right, cross(right, sight), sight], [span, span], range),
      view("whole", add(eye, add(along.middle, aside.middle)), [ahead, left, down], [along.span, aside.span]),
    ];
    this.draw();
  }

  draw() {
    if (!this.shown) return;
    const [{ shot, poses, level, targets }, age] = [this.shown, this.time.valueAsNumber];
    const [time, drawn] = [shot.time + age, bodiesAt(shot.drawn, age)];
    const name = (/** @type {number} */ actor) => actorName(this.index, actor, time);
    // The level is not rewound.
    const parts = standing(level, Math.max(time, shot.arrived - 1e-6));
    const moment = { shot, age, server: bodiesAt(poses, time), drawn, parts, name, targets };
    this.views.forEach((view) => view.draw(moment));
    byId("age").textContent = milliseconds(age);
    byId("drawn-key").textContent = `as the shooter drew them${drawn.length ? "" : " (not recorded at this moment)"}`;
  }
}
