// @ts-check
// The straightened picture of the table: whether it is on show, and the bases that taps on it snap to.
import { get } from "../shared/api.js";
import { useFetched, withQuery } from "./fetched.js";
import { between, distance, spot } from "./geometry.js";

/** @import { View } from "#view" */
/** @typedef {[number, number]} Point */
/** @typedef {{x: number, y: number, radius: number}} Base */
/** @typedef {{kind: string, points?: Point[], tapped?: boolean}} Mode */

/**
 * "picture" or "both", or null when there is only the drawing.
 * @param {View} view
 * @param {{map: string}} settings
 */
export const pictureShown = (view, { map }) => (view.camera.table_picture && map !== "drawing" ? map : null);

/** @param {Point} point @param {string} [piece] whose base to look for */
const baseUrl = ([x, y], piece) => withQuery("/api/base", { x, y, ...(piece && { piece }) });

/**
 * Null if none is found, or the server cannot be asked: the tap then stands as it is.
 * @param {Point} point
 * @param {string} [piece]
 * @returns {Promise<Base | null>}
 */
export const baseAt = (point, piece) =>
  get(baseUrl(point, piece)).then(
    ({ base }) => base,
    () => null,
  );

/**
 * The ruler's ends, each on a base if one was tapped, and the tape between their edges.
 * @param {Mode | null} mode
 * @param {boolean} snaps
 */
export function useRuler(mode, snaps) {
  const points = (mode?.kind === "ruler" && mode.points) || [];
  const urlOf = (/** @type {number} */ n) => (snaps && mode?.tapped && points[n] ? baseUrl(points[n]) : null);
  const answers = [useFetched(urlOf(0)), useFetched(urlOf(1))];
  /** @type {Base[]} */
  const ends = points.map(([x, y], n) => answers[n].data?.base ?? { x, y, radius: 0 });
  const waiting = answers.some(({ data, problem }, n) => urlOf(n) && !data && !problem);
  if (ends.length < 2 || waiting) return { ends, waiting, tape: [], length: null };
  const apart = distance(spot(ends[0]), spot(ends[1]));
  const length = Math.max(0, apart - ends[0].radius - ends[1].radius);
  const tape = ends.map((end, n) => between(spot(end), spot(ends[1 - n]), length && end.radius / apart));
  return { ends, waiting, tape, length };
}
