// Unpacks the blocks that src/page writes, and turns their whole numbers into metres and seconds.
import { byId } from "./dom.js";
import { scale } from "./vector.js";

/** @typedef {import("./vector.js").Vector} Point */
/**
 * @typedef {object} Columns The list, as src/page/list.rs describes it.
 * @property {string[]} words
 * @property {number[]} time
 * @property {number[]} shooter
 * @property {number[]} number
 * @property {number[]} weapon
 * @property {number[][]} targets
 * @property {string[]} outcome
 * @property {string[]} verdict
 * @property {number[][][]} dealt
 * @property {(number | null)[]} rewind
 * @property {number[]} clamped
 * @property {number[]} disagrees
 * @property {number[]} claims
 * @property {number[]} refusedClaims
 * @property {(number[] | null)[]} conduct
 */
/**
 * @typedef {object} Index
 * @property {string} title
 * @property {Record<string, number> & { agreement: number | null, digest: string }} figures
 * @property {string[]} warnings
 * @property {Columns} shots
 * @property {Record<number, [number, string][]>} actors
 * @property {Point} up
 * @property {number[]} poseTimes
 * @property {number} shotsInBlock
 */
/** @typedef {{ time: number, frame?: number, rows: Map<number, number[]> }} PoseRecord */
/** @typedef {{ age: number, at: Point }} Knot */
/** @typedef {Knot & { pellet: number, kind: string, words: string }} Mark */
/**
 * @typedef {object} Shot
 * @property {number} time
 * @property {number} arrived
 * @property {number} clamp
 * @property {number} shooter
 * @property {number} radius
 * @property {number} splash
 * @property {string | null} offset
 * @property {string} [tolerance]
 * @property {Knot[][]} flights
 * @property {Knot[]} beyond
 * @property {Knot & { pellet: number, cast: number[] }} focus
 * @property {{ target: number, hitbox: number, surface: Point } | null} pass
 * @property {Mark[]} marks
 * @property {PoseRecord[]} drawn Their times are ages.
 */
/**
 * @typedef {object} PackedParts
 * @property {number[][]} flights
 * @property {number[]} beyond
 * @property {Knot & { pellet: number, cast: number[], pass: [number, number, Point] | null }} focus
 * @property {[number, number, Point, string, string][]} marks
 * @property {[number, number, number[][]][]} drawn
 */
/** @typedef {Omit<Shot, keyof PackedParts | "pass"> & PackedParts} PackedShot */

export const METRES = 1 / 2000;
const SECONDS = 1e-6;
const BLOCKS_KEPT = 24;

/** @type {Map<string, Promise<unknown>>} */
const unpacked = new Map();

/** @type {(name: string) => Promise<unknown>} */
export async function unpack(name) {
  // A block is whole once something follows it.
  while (document.readyState === "loading" && !document.getElementById(`data-${name}`)?.nextSibling) {
    await new Promise((resume) => setTimeout(resume, 10));
  }
  const text = atob(byId(`data-${name}`).textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let place = 0; place < text.length; place++) bytes[place] = text.charCodeAt(place);
  const stream = new ReadableStream({
    start(controller) {
      controller.enqueue(bytes);
      controller.close();
    },
  });
  return new Response(stream.pipeThrough(new DecompressionStream("deflate"))).json();
}

/**
 * @template Packed, T
 * @param {string} name
 * @param {(packed: Packed) => T} read
 * @returns {Promise<T>}
 */
function cached(name, read) {
  const block = unpacked.get(name) ?? unpack(name).then((packed) => read(/** @type {Packed} */ (packed)));
  unpacked.delete(name);
  unpacked.set(name, block);
  for (const oldest of [...unpacked.keys()].slice(0, -BLOCKS_KEPT)) unpacked.delete(oldest);
  return /** @type {Promise<T>} */ (block);
}

/** @type {(changes: number[], last: number[] | undefined) => number[]} */
function applyChanges(changes, last) {
  const row = (last ?? []).slice(0, changes[1]);
  while (row.length < changes[1]) row.push(0);
  for (let pair = 2, place = 0; pair < changes.length; pair += 2) {
    place += changes[pair];
    row[place] += changes[pair + 1];
  }
  return row;
}

/** @type {(changes: number[]) => Knot[]} */
function readKnots(changes) {
  const [knots, sums] = [/** @type {Knot[]} */ ([]), [0, 0, 0, 0]];
  changes.forEach((change, place) => {
    sums[place % 4] += change;
    if (place % 4 === 3) knots.push({ age: sums[0] * SECONDS, at: scale(sums.slice(1), METRES) });
  });
  return knots;
}

/** @type {(block: PackedShot[]) => Shot[]} */
function readShots(block) {
  /** @type {number[]} */
  let last = [];
  return block.map(({ focus, ...shot }) => ({
    ...shot,
    clamp: shot.clamp * SECONDS,
    flights: shot.flights.map(readKnots),
    beyond: readKnots(shot.beyond),
    focus: { pellet: focus.pellet, cast: focus.cast, age: focus.age * SECONDS, at: scale(focus.at, METRES) },
    pass: focus.pass && { target: focus.pass[0], hitbox: focus.pass[1], surface: scale(focus.pass[2], METRES) },
    marks: shot.marks.map(([pellet, age, at, kind, words]) => {
      return { pellet, age: age * SECONDS, at: scale(at, METRES), kind, words };
    }),
    drawn: shot.drawn.map(([age, frame, poses]) => {
      const rows = new Map(poses.map((changes) => [changes[0], (last = applyChanges(changes, last))]));
      return { time: age * SECONDS, frame, rows };
    }),
  }));
}

/** @type {(block: [number, number[][]][]) => PoseRecord[]} */
function readPoses(block) {
  /** @type {Map<number, number[]>} */
  const last = new Map();
  return block.map(([time, poses]) => {
    const rows = new Map(poses.map((changes) => [changes[0], applyChanges(changes, last.get(changes[0]))]));
    rows.forEach((row, actor) => last.set(actor, row));
    return { time, rows };
  });
}

/** @type {() => Promise<Index>} */
export async function loadIndex() {
  const [rest, shots] = /** @type {[Omit<Index, "shots">, Columns]} */ (await unpack("index"));
  return { ...rest, shots };
}

/** @type {(index: Index, shot: number) => Promise<Shot>} */
export async function loadShot({ shotsInBlock }, shot) {
  return (await cached(`shots-${Math.floor(shot / shotsInBlock)}`, readShots))[shot % shotsInBlock];
}

/**
 * The server's records from before one time until after another.
 * @type {(index: Index, from: number, to: number) => Promise<PoseRecord[]>}
 */
export async function loadPoses({ poseTimes }, from, to) {
  const blockAt = (/** @type {number} */ time) => poseTimes.findLastIndex((start) => start <= time);
  const wanted = [...poseTimes.keys()].slice(Math.max(blockAt(from), 0), Math.max(blockAt(to + 0.25), 0) + 1);
  return (await Promise.all(wanted.map((block) => cached(`poses-${block}`, readPoses)))).flat();
}

/** @type {(index: Index, actor: number, time: number) => string | undefined} */
export function actorName({ actors }, actor, time) {
  const names = actors[actor] ?? [];
  return (names.findLast(([since]) => since < time) ?? names[0])?.[1];
}
