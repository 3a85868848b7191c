// Vectors and quaternions, as plain arrays.

/** @typedef {number[]} Vector */

/** @type {(a: Vector, b: Vector) => Vector} */
export const add = (a, b) => a.map((part, axis) => part + b[axis]);
/** @type {(a: Vector, b: Vector) => Vector} */
export const subtract = (a, b) => a.map((part, axis) => part - b[axis]);
/** @type {(a: Vector, factor: number) => Vector} */
export const scale = (a, factor) => a.map((part) => part * factor);
/** @type {(a: Vector, b: Vector, share: number) => Vector} */
export const mix = (a, b, share) => a.map((part, axis) => part + (b[axis] - part) * share);
/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a.reduce((sum, part, axis) => sum + part * b[axis], 0);
/** @type {(a: Vector, b: Vector) => Vector} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
/** @type {(a: Vector, b: Vector) => number} */
export const distance = (a, b) => Math.hypot(...subtract(a, b));
/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** @type {(a: Vector, otherwise: Vector) => Vector} */
export function unit(a, otherwise) {
  const length = Math.hypot(...a);
  return length > 1e-6 ? scale(a, 1 / length) : otherwise;
}

/** @type {(quaternion: Vector, point: Vector) => Vector} */
export function rotate(quaternion, point) {
  const twice = scale(cross(quaternion, point), 2);
  return add(add(point, scale(twice, quaternion[3])), cross(quaternion, twice));
}

/**
 * A rotation a share of the short way to another.
 * @type {(from: Vector, to: Vector, share: number) => Vector}
 */
export function turn(from, to, share) {
  const cosine = dot(from, to);
  const angle = Math.acos(Math.min(Math.abs(cosine), 0.9999));
  const [keep, take] = [Math.sin((1 - share) * angle), Math.sin(share * angle) * (cosine < 0 ? -1 : 1)];
  return unit(add(scale(from, keep), scale(to, take)), [0, 0, 0, 1]);
}
