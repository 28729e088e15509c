// @ts-check
// Moving a unit as one: who goes along with a model, and where each of them ends up.
import { ahead, bearing, clamp, distance, spot } from "./geometry.js";

/** @import { GameView, PieceView, View } from "#view" */
/** @typedef {{x: number, y: number, facing: number}} Place */
/** @typedef {Place & {piece: string}} Placing */
/** @typedef {{game: GameView, view: View, focus: {alone: boolean}}} Play */

// Between bases, in inches: near enough for any rule of coherency.
const GAP = 0.2;

/** @param {GameView} game @param {PieceView} piece */
export const unitOf = (game, piece) =>
  game.has_units && piece.team
    ? game.pieces.filter(({ team, side, out }) => team === piece.team && side === piece.side && !out)
    : [piece];

/**
 * Those who are on the table if he is, or off it if he is. The demo's hand carries only one.
 * @param {Play} play
 * @param {PieceView} piece
 */
export const movingWith = ({ game, view, focus }, piece) =>
  focus.alone || view.camera.simulated
    ? [piece]
    : unitOf(game, piece).filter(({ place }) => Boolean(place) === Boolean(piece.place));

/**
 * The unit keeps its shape at the table's edge, and stops short.
 * @param {GameView} game
 * @param {Placing[]} placings
 */
function keptOn({ table }, placings) {
  /** @param {"x" | "y"} axis @param {number} size */
  function shift(axis, size) {
    const values = placings.map((each) => each[axis]);
    return Math.max(0, -Math.min(...values)) - Math.max(0, Math.max(...values) - size);
  }
  const [across, along] = [shift("x", table.width), shift("y", table.depth)];
  return placings.map((each) => ({
    ...each,
    x: clamp(each.x + across, 0, table.width),
    y: clamp(each.y + along, 0, table.depth),
  }));
}

/**
 * With that model at `to`. The rest keep their places round him, and wheel as he turns.
 * @param {Play} play
 * @param {PieceView} piece
 * @param {Place} to
 * @returns {Placing[]}
 */
export function carried(play, piece, to) {
  const [from, models] = [piece.place, movingWith(play, piece)];
  if (!from || models.length === 1) return [{ ...to, piece: piece.name }];
  const turn = to.facing - from.facing;
  const placings = models.map(({ name, place }) => {
    const was = place ?? from;
    const [x, y] = ahead([to.x, to.y], bearing(spot(from), spot(was)) + turn, distance(spot(from), spot(was)));
    return { piece: name, x, y, facing: was.facing + turn };
  });
  return keptOn(play.game, placings);
}

/**
 * `front` is the middle of the front rank.
 * @param {GameView} game
 * @param {PieceView[]} models
 * @param {Place} front
 * @returns {Placing[]}
 */
export function inRanks(game, models, front, ranks = models.length > 5 ? 2 : 1) {
  const files = Math.ceil(models.length / ranks);
  const across = GAP + Math.max(...models.map(({ width }) => width));
  const deep = GAP + Math.max(...models.map(({ length }) => length));
  const placings = models.map(({ name }, n) => {
    const rank = Math.floor(n / files);
    const abreast = Math.min(files, models.length - rank * files);
    const [midX, midY] = ahead([front.x, front.y], front.facing + 180, rank * deep);
    const [x, y] = ahead([midX, midY], front.facing - 90, ((n % files) - (abreast - 1) / 2) * across);
    return { piece: name, x, y, facing: front.facing };
  });
  return keptOn(game, placings);
}

/**
 * Where a unit's front rank stands, if it faces as that model does.
 * @param {PieceView[]} models
 * @param {Place} place
 * @returns {Place}
 */
export function frontOf(models, { facing }) {
  const places = models.flatMap(({ place }) => place ?? []);
  const mean = (/** @type {"x" | "y"} */ axis) => places.reduce((sum, each) => sum + each[axis], 0) / places.length;
  const [midX, midY, [east, north]] = [mean("x"), mean("y"), ahead([0, 0], facing, 1)];
  const forward = Math.max(...places.map(({ x, y }) => (x - midX) * east + (y - midY) * north));
  const [x, y] = ahead([midX, midY], facing, forward);
  return { x, y, facing };
}

/**
 * One tap, so that one Undo takes the whole unit back.
 * @param {Record<string, any>} play
 * @param {Placing[]} placings
 */
export function moveAll({ tap }, placings) {
  const [first, ...along] = placings.map(({ piece, x, y, facing }) => ({ piece, to: [x, y], facing }));
  return tap({ type: "drag", ...first, along });
}
