// Hitboxes and pellets at any moment, interpolated as the server does it.
import { METRES } from "./data.js";
import { add, clamp, mix, rotate, scale, turn } from "./vector.js";

/**
 * A hitbox in the world: all that is within `radius` of the hull of `points`.
 * @typedef {{ points: number[][], radius: number }} Solid
 */
/** @typedef {{ actor: number, mover: boolean, solids: Solid[], center: number[] }} Body */

const [LIFE, TELEPORTED, MOVER, FIRST_HITBOX, HITBOX_WORDS] = [7, 8, 9, 10, 11];
const SIMULTANEOUS = 3e-6;
const DRAWN_HOLD = 1e-3;

/** @type {(actor: number, from: number[], next: number[] | undefined, share: number) => Body} */
function pose(actor, from, next, share) {
  const to = next && !next[TELEPORTED] && next[LIFE] === from[LIFE] ? next : from;
  const words = (/** @type {number[]} */ row, /** @type {number} */ first, count = 3) =>
    scale(row.slice(first, first + count), METRES);
  const position = mix(words(from, 0), words(to, 0), share);
  const rotation = turn(words(from, 3, 4), words(to, 3, 4), share);
  const sameKind = (/** @type {number} */ word, /** @type {number} */ at) =>
    at < FIRST_HITBOX || (at - FIRST_HITBOX) % HITBOX_WORDS > 0 || word === to[at];
  const shape = to.length === from.length && from.every(sameKind) ? to : from;
  /** @type {Solid[]} */
  const solids = [];
  for (let at = FIRST_HITBOX; at < from.length; at += HITBOX_WORDS) {
    const [a, b, [radius]] = [1, 4, 7].map((first) => mix(words(from, at + first), words(shape, at + first), share));
    let points = [a, b];
    if (from[at]) {
      const turned = turn(words(from, at + 7, 4), words(shape, at + 7, 4), share);
      const corner = (/** @type {number} */ bits) => b.map((half, axis) => ((bits >> axis) & 1 ? half : -half));
      points = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) => add(a, rotate(turned, corner(bits))));
    }
    points = points.map((point) => add(position, rotate(rotation, point)));
    solids.push({ points, radius: from[at] ? 0 : radius });
  }
  const middles = solids.map(({ points }) => mix(points[0], points[points.length - 1], 0.5));
  const center = middles.length ? scale(middles.reduce(add), 1 / middles.length) : position;
  return { actor, mover: from[MOVER] === 1, solids, center };
}

/**
 * The server's records cover all time. A screen's cover only the frames that were recorded.
 * @type {(records: import("./data.js").PoseRecord[], time: number) => Body[]}
 */
export function bodiesAt(records, time) {
  const place = Math.max(
    records.findLastIndex((record) => record.time <= time + SIMULTANEOUS),
    0,
  );
  if (!records.length) return [];
  const [record, later] = [records[place], records.at(place + 1)];
  const next = record.frame === undefined || later?.frame === record.frame + 1 ? later : undefined;
  const share = next && next.time > record.time ? clamp((time - record.time) / (next.time - record.time), 0, 1) : 0;
  const holds = record.frame === undefined || Math.abs(time - record.time) <= DRAWN_HOLD;
  const known = [...record.rows].filter(([actor]) => holds || (time > record.time && next?.rows.has(actor)));
  return known.map(([actor, row]) => pose(actor, row, next?.rows.get(actor), share));
}

/**
 * The part of a flight that has been flown at an age.
 * @type {(knots: import("./data.js").Knot[], age: number) => number[][]}
 */
export function flownBy(knots, age) {
  const passed = knots.filter((knot) => knot.age <= age + 1e-9);
  const [last, next] = [passed.at(-1), knots.at(passed.length)];
  const points = passed.map((knot) => knot.at);
  return last && next ? [...points, mix(last.at, next.at, (age - last.age) / (next.age - last.age))] : points;
}
