// Draws the level's triangles with a depth buffer. A flat view is cut open at its centre, like a floor plan.
import { METRES, unpack } from "./data.js";
import { cross, dot, subtract, unit } from "./vector.js";

/** @typedef {{ from: number, until: number | null, corners: number[] }} Part */
/** @typedef {{ parts: Part[], tiles: boolean }} Level */
/**
 * @typedef {object} Camera
 * @property {number[]} origin
 * @property {number[][]} axes Right, up, and into the picture.
 * @property {number} zoom Pixels a metre; in perspective, at a depth of 1 m.
 * @property {boolean} perspective
 * @property {number} range In perspective, how far away its subject is.
 * @property {number} width
 * @property {number} height
 */
/** @typedef {{ nearness: Float32Array, shade: Float32Array, offset: Float32Array }} Buffers */

export const NEAREST = 0.05;
/** A floor that a pellet lands on is just below the cut. */
const CUT_BEFORE = -0.02;
const BACKGROUND = [13, 17, 23];
const LIT = [92, 106, 128];

/** @type {() => Promise<Level>} */
export async function loadLevel() {
  const level = /** @type {Level} */ (await unpack("level"));
  for (const { corners } of level.parts) {
    for (let place = 3; place < corners.length; place++) corners[place] += corners[place - 3];
  }
  return level;
}

/** @type {(level: Level, time: number) => Part[]} */
export const standing = ({ parts }, time) =>
  parts.filter(({ from, until }) => from <= time && time < (until ?? Infinity));

/** @type {(camera: Camera, point: number[]) => number[]} */
export const toCamera = ({ origin, axes }, point) => axes.map((axis) => dot(axis, subtract(point, origin)));

/**
 * Gives a pixel's column and row, and the pixels that a metre takes there.
 * @type {(camera: Camera, seen: number[]) => number[]}
 */
export function toScreen({ zoom, perspective, width, height }, [x, y, depth]) {
  const size = perspective ? zoom / Math.max(depth, NEAREST) : zoom;
  return [width / 2 + x * size, height / 2 - y * size, size];
}

/** @type {(camera: Camera, parts: Part[], colour: string) => OffscreenCanvas} */
export function drawLevel(camera, parts, colour) {
  const { width, height, perspective } = camera;
  const canvas = new OffscreenCanvas(width, height);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const [nearness, shade, offset] = [0, 1, 2].map(() => new Float32Array(width * height));
  nearness.fill(-Infinity);
  const near = perspective ? NEAREST : CUT_BEFORE;
  visibleTriangles(camera, parts, near, (corners) => {
    const [kept, cut] = [/** @type {number[][]} */ ([]), /** @type {number[][]} */ ([])];
    corners.forEach((corner, place) => {
      const next = corners[(place + 1) % 3];
      if (corner[2] >= near) kept.push(corner);
      if (corner[2] >= near === next[2] >= near) return;
      const share = (near - corner[2]) / (next[2] - corner[2]);
      cut.push(corner.map((part, axis) => part + (next[axis] - part) * share));
      kept.push(cut[cut.length - 1]);
    });
    if (cut.length && !perspective) {
      const [from, to] = cut.map((end) => toScreen(camera, end));
      context.moveTo(from[0], from[1]);
      context.lineTo(to[0], to[1]);
    }
    const normal = unit(cross(subtract(corners[1], corners[0]), subtract(corners[2], corners[0])), [0, 0, 1]);
    fill(camera, { nearness, shade, offset }, kept, normal);
  });
  context.putImageData(develop(camera, { nearness, shade, offset }), 0, 0);
  Object.assign(context, { strokeStyle: colour, lineWidth: 2, lineCap: "round" });
  context.stroke();
  return canvas;
}

/**
 * This loop meets every triangle of the level, so it makes no arrays for those out of sight.
 * @type {(camera: Camera, parts: Part[], near: number, draw: (corners: number[][]) => void) => void}
 */
function visibleTriangles({ origin, axes, zoom, perspective, width, height }, parts, near, draw) {
  const [seen, [right, up, ahead]] = [new Float64Array(9), axes];
  for (const { corners } of parts) {
    for (let first = 0; first < corners.length; first += 9) {
      let outside = 31;
      for (let corner = 0; corner < 9; corner += 3) {
        const x = corners[first + corner] * METRES - origin[0];
        const y = corners[first + corner + 1] * METRES - origin[1];
        const z = corners[first + corner + 2] * METRES - origin[2];
        const across = (seen[corner] = x * right[0] + y * right[1] + z * right[2]);
        const above = (seen[corner + 1] = x * up[0] + y * up[1] + z * up[2]);
        const depth = (seen[corner + 2] = x * ahead[0] + y * ahead[1] + z * ahead[2]);
        const half = (perspective ? depth : 1) / zoom / 2;
        const sides = +(across > half * width) | (+(across < -half * width) << 1) | (+(depth < near) << 2);
        outside &= sides | (+(above > half * height) << 3) | (+(above < -half * height) << 4);
      }
      if (!outside) draw([0, 3, 6].map((corner) => [seen[corner], seen[corner + 1], seen[corner + 2]]));
    }
  }
}

/** @type {(camera: Camera, buffers: Buffers, polygon: number[][], normal: number[]) => void} */
function fill(camera, buffers, polygon, normal) {
  const { width, height, perspective } = camera;
  const points = polygon.map((seen) => [...toScreen(camera, seen).slice(0, 2), perspective ? 1 / seen[2] : -seen[2]]);
  const [shade, offset] = [0.35 + 0.65 * Math.abs(dot(normal, [0.36, 0.8, -0.48])), Math.abs(dot(normal, polygon[0]))];
  const rows = points.map((point) => point[1]);
  const bottom = Math.min(Math.max(...rows), height);
  for (let row = Math.max(Math.round(Math.min(...rows)), 0); row + 0.5 < bottom; row++) {
    let [left, right, atLeft, atRight] = [Infinity, -Infinity, 0, 0];
    for (let side = 0; side < points.length; side++) {
      const [from, to] = [points[side], points[(side + 1) % points.length]];
      if (from[1] <= row + 0.5 === to[1] <= row + 0.5) continue;
      const share = (row + 0.5 - from[1]) / (to[1] - from[1]);
      const [column, nearness] = [from[0] + (to[0] - from[0]) * share, from[2] + (to[2] - from[2]) * share];
      if (column < left) [left, atLeft] = [column, nearness];
      if (column > right) [right, atRight] = [column, nearness];
    }
    const [slope, end] = [(atRight - atLeft) / (right - left), Math.min(right, width)];
    for (let column = Math.max(Math.round(left), 0); column + 0.5 < end; column++) {
      const pixel = row * width + column;
      const nearness = atLeft + (column + 0.5 - left) * slope;
      if (nearness > buffers.nearness[pixel]) {
        buffers.nearness[pixel] = nearness;
        buffers.shade[pixel] = shade;
        buffers.offset[pixel] = offset;
      }
    }
  }
}

/**
 * What lies behind the subject fades, and a line is drawn where two planes meet.
 * @type {(camera: Camera, buffers: Buffers) => ImageData}
 */
function develop({ width, height, perspective, range }, { nearness, shade, offset }) {
  const image = new ImageData(width, height);
  const differ = (/** @type {number} */ a, /** @type {number} */ b) =>
    Math.abs(shade[a] - shade[b]) > 0.03 || Math.abs(offset[a] - offset[b]) > 0.05 + 0.01 * offset[a];
  for (let pixel = 0; pixel < width * height; pixel++) {
    const behind = perspective ? (1 / nearness[pixel] - range) / 30 : 0.8 - nearness[pixel] / 4;
    const edge = (pixel % width > 0 && differ(pixel, pixel - 1)) || (pixel >= width && differ(pixel, pixel - width));
    const light = shade[pixel] ? (0.7 * shade[pixel] + (edge ? 0.4 : 0)) / (1 + Math.max(behind, 0)) : 0;
    for (let channel = 0; channel < 3; channel++) {
      image.data[4 * pixel + channel] = BACKGROUND[channel] + light * (LIT[channel] - BACKGROUND[channel]);
    }
    image.data[4 * pixel + 3] = 255;
  }
  return image;
}
