// One picture of a shot at one moment.
import { drawLevel, NEAREST, toCamera, toScreen } from "./level.js";
import { flownBy } from "./poses.js";
import { mix } from "./vector.js";

/**
 * @typedef {object} Moment
 * @property {import("./data.js").Shot} shot
 * @property {number} age
 * @property {import("./poses.js").Body[]} server
 * @property {import("./poses.js").Body[]} drawn
 * @property {import("./level.js").Part[]} parts
 * @property {(actor: number) => string | undefined} name
 * @property {string[]} targets The names of all whom the shot hurt, or is about in another way.
 */

/** A flat close-up leaves out those who are further than this before or behind its centre, in metres. */
const SLAB = 3;
/** @type {Record<string, string>} The colours of marks that are not red. */
const MARK_COLOURS = { hit: "hit", splash: "hit", screen: "drawn", claim: "drawn", change: "mover" };

/** @type {(name: string) => string} */
const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);

/** @type {(points: number[][]) => number[][]} */
function hull(points) {
  const sorted = [...points].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  return [sorted, [...sorted].reverse()].flatMap((run) => {
    /** @type {number[][]} */
    const chain = [];
    for (const point of run) {
      while (chain.length > 1) {
        const [a, b] = chain.slice(-2);
        if ((b[0] - a[0]) * (point[1] - a[1]) > (b[1] - a[1]) * (point[0] - a[0])) break;
        chain.pop();
      }
      chain.push(point);
    }
    return chain.slice(0, -1);
  });
}

export class View {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {import("./level.js").Camera} camera
   * @param {boolean} closeUp
   */
  constructor(canvas, camera, closeUp) {
    [canvas.width, canvas.height] = [camera.width * devicePixelRatio, camera.height * devicePixelRatio];
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.camera = camera;
    this.closeUp = closeUp;
    /** @type {{ parts: import("./level.js").Part[], image: OffscreenCanvas } | undefined} */
    this.backdrop = undefined;
  }

  /** @param {Moment} moment */
  draw(moment) {
    const { context, camera } = this;
    const { parts, shot } = moment;
    const kept = this.backdrop?.parts;
    if (!this.backdrop || kept?.length !== parts.length || kept.some((part, place) => part !== parts[place])) {
      this.backdrop = { parts, image: drawLevel(camera, parts, colour("level")) };
    }
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    Object.assign(context, { font: "12px system-ui, sans-serif", lineJoin: "round", globalAlpha: 1 });
    context.drawImage(this.backdrop.image, 0, 0);

    const depth = (/** @type {import("./poses.js").Body} */ body) => toCamera(camera, body.center)[2];
    const shown = moment.server.filter((body) => {
      if (camera.perspective) return body.actor !== shot.shooter && depth(body) > 0.3;
      return !this.closeUp || body.mover || shot.focus.cast.includes(body.actor) || Math.abs(depth(body)) < SLAB;
    });
    shown.sort((a, b) => depth(b) - depth(a)).forEach((body) => this.body(body, shot));
    moment.drawn.forEach((body) => this.outline(body));
    this.flights(moment);
    this.marks(moment);
    for (const body of shown) {
      if (body.solids.length && this.isNamed(body.actor, moment)) this.label(body, moment);
    }
    this.ruler();
  }

  /**
   * Down the sights a second victim stands behind the first, so their names would overlap.
   * @param {number} actor
   * @param {Moment} moment
   */
  isNamed(actor, { shot, targets, name }) {
    if (actor === shot.shooter || shot.focus.cast.includes(actor)) return true;
    return !this.camera.perspective && (this.closeUp || targets.includes(name(actor) ?? ""));
  }

  /** @param {number[]} point */
  project(point) {
    return toScreen(this.camera, toCamera(this.camera, point));
  }

  /** @param {import("./poses.js").Solid} solid */
  silhouette({ points, radius }) {
    const [path, ends] = [new Path2D(), points.map((point) => this.project(point))];
    if (points.length > 2) {
      hull(ends).forEach(([x, y]) => path.lineTo(x, y));
    } else {
      const [a, b] = ends;
      const angle = Math.atan2(b[1] - a[1], b[0] - a[0]);
      path.arc(a[0], a[1], Math.abs(radius * a[2]), angle + Math.PI / 2, angle - Math.PI / 2);
      path.arc(b[0], b[1], Math.abs(radius * b[2]), angle - Math.PI / 2, angle + Math.PI / 2);
    }
    path.closePath();
    return path;
  }

  /**
   * @param {import("./poses.js").Body} body
   * @param {import("./data.js").Shot} shot
   */
  body({ actor, mover, solids }, { pass, focus, shooter }) {
    const { context } = this;
    const strength = focus.cast.includes(actor) || actor === shooter || mover ? 1 : 0.5;
    context.fillStyle = context.strokeStyle = colour(mover ? "mover" : "server");
    solids.forEach((solid, hitbox) => {
      const [path, chosen] = [this.silhouette(solid), actor === pass?.target && hitbox === pass.hitbox];
      Object.assign(context, { globalAlpha: chosen ? 0.7 : 0.2 * strength, lineWidth: 1 });
      context.fill(path);
      context.globalAlpha = 0.8 * strength;
      context.stroke(path);
    });
    context.globalAlpha = 1;
  }

  /**
   * Only the outer edge is drawn, so that the server's hitboxes show through.
   * @param {import("./poses.js").Body} body
   */
  outline({ solids }) {
    const { context, camera } = this;
    const paths = solids.map((solid) => this.silhouette(solid));
    context.save();
    for (const path of paths) {
      const outside = new Path2D(path);
      outside.rect(0, 0, camera.width, camera.height);
      context.clip(outside, "evenodd");
    }
    Object.assign(context, { strokeStyle: colour("drawn"), lineWidth: 3.5 });
    paths.forEach((path) => context.stroke(path));
    context.restore();
  }

  /** @param {Moment} moment */
  flights({ shot, age }) {
    const { context } = this;
    const places = (/** @type {import("./data.js").Knot[]} */ knots) => knots.map((knot) => knot.at);
    context.fillStyle = context.strokeStyle = colour("flight");
    context.setLineDash([4, 5]);
    this.line(places(shot.beyond), 1, 0.7);
    context.setLineDash([]);
    shot.flights.forEach((knots, pellet) => {
      const [flown, strength] = [flownBy(knots, age), pellet === shot.focus.pellet ? 1 : 0.45];
      this.line(places(knots), 1, 0.35 * strength);
      this.line(flown, 1.5, strength);
      flown.slice(-1).forEach((head) => this.circle(head, shot.radius, 2.5) && context.fill());
    });
    // A shooter's own body is ahead of its view time, so the rewound one need not stand at the origin.
    if (!this.camera.perspective) {
      const [x, y] = this.project(shot.flights[0][0].at);
      Object.assign(context, { globalAlpha: 1, textAlign: "center" });
      context.fillRect(x - 3, y - 3, 6, 6);
      context.fillText("fired", x, y + 17);
    }
  }

  /**
   * A blast has a line to each body in its reach, and a miss one to the hitbox that it missed.
   * @param {Moment} moment
   */
  marks({ shot, age }) {
    const { context } = this;
    const blasts = new Map(shot.marks.filter((mark) => mark.kind === "blast").map((mark) => [mark.pellet, mark.at]));
    const isKeyMoment = (/** @type {number} */ moment) => Math.abs(moment - shot.focus.age) < 1e-6;
    const isOfBlast = shot.marks.some((mark) => mark.kind === "blast" && isKeyMoment(mark.age));
    for (const { at, pellet, kind, age: when } of shot.marks) {
      const strength = when <= age + 1e-6 ? 1 : 0.35;
      context.strokeStyle = colour(MARK_COLOURS[kind] ?? "bad");
      context.setLineDash(kind === "saved" ? [3, 4] : []);
      if (kind === "splash" || kind === "saved") this.line([blasts.get(pellet) ?? at, at], 1.5, strength);
      context.setLineDash([]);
      Object.assign(context, { globalAlpha: strength, lineWidth: 1.5 });
      if (this.circle(at, kind === "blast" ? shot.splash : 0, 6)) context.stroke();
    }
    if (shot.pass && isKeyMoment(age) && !isOfBlast) {
      context.strokeStyle = colour("bad");
      this.line([shot.focus.at, shot.pass.surface], 2, 1);
    }
    context.globalAlpha = 1;
  }

  /**
   * Makes it the current path. False if it is behind the camera.
   * @param {number[]} center
   * @param {number} metres
   * @param {number} leastPixels
   */
  circle(center, metres, leastPixels) {
    const [x, y, size] = this.project(center);
    this.context.beginPath();
    this.context.arc(x, y, Math.max(metres * size, leastPixels), 0, 2 * Math.PI);
    return !this.camera.perspective || toCamera(this.camera, center)[2] > 10 * NEAREST;
  }

  /**
   * @param {number[][]} points
   * @param {number} lineWidth
   * @param {number} globalAlpha
   */
  line(points, lineWidth, globalAlpha) {
    const { context, camera } = this;
    const [seen, near] = [
      points.map((point) => toCamera(camera, point)),
      camera.perspective ? 0.25 * camera.range : -Infinity,
    ];
    Object.assign(context, { lineWidth, globalAlpha });
    context.beginPath();
    for (let place = 1; place < seen.length; place++) {
      const [a, b] = [seen[place - 1], seen[place]];
      if (a[2] < near && b[2] < near) continue;
      const inFront = (/** @type {number[]} */ end) => (end[2] < near ? mix(a, b, (near - a[2]) / (b[2] - a[2])) : end);
      const [from, to] = [a, b].map((end) => toScreen(camera, inFront(end)));
      context.moveTo(from[0], from[1]);
      context.lineTo(to[0], to[1]);
    }
    context.stroke();
  }

  /**
   * @param {import("./poses.js").Body} body
   * @param {Moment} moment
   */
  label({ actor, mover, solids, center }, { name, drawn }) {
    const ghost = drawn.find((body) => body.actor === actor)?.solids ?? [];
    const tops = [...solids, ...ghost].flatMap(({ points, radius }) => {
      return points.map((point) => this.project(point)).map(([, y, size]) => y - radius * size);
    });
    const text = name(actor) ?? (mover ? "" : `actor ${actor}`);
    Object.assign(this.context, { fillStyle: colour("text"), textAlign: "center" });
    const [x, y] = this.project(center);
    // A body at the top edge keeps its name in the picture.
    const baseline = Math.max(Math.min(...tops) - 9, y > 0 ? 11 : -Infinity);
    this.context.fillText(text.slice(0, 40), x, baseline);
  }

  ruler() {
    const { zoom, perspective, range, width, height } = this.camera;
    const size = perspective ? zoom / range : zoom;
    const decade = 10 ** Math.floor(Math.log10(90 / size));
    const metres = decade * ([5, 2].find((step) => step * decade * size <= 90) ?? 1);
    Object.assign(this.context, { fillStyle: colour("dim"), textAlign: "right" });
    this.context.fillRect(width - 10 - metres * size, height - 10, metres * size, 2);
    this.context.fillText(metres < 1 ? `${Math.round(100 * metres)} cm` : `${metres} m`, width - 10, height - 15);
  }
}
