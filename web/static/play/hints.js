// Words for a guided move, as the player sees the table from where he sits.
import { distance, spot, turnBetween } from "./geometry.js";

/** For each seat, the table's directions to the player's right and away from him. */
export const SEATS = {
  near: { right: [1, 0], away: [0, 1] },
  right: { right: [0, 1], away: [-1, 0] },
  far: { right: [-1, 0], away: [0, -1] },
  left: { right: [0, -1], away: [1, 0] },
};

/** "1½″ further left", or "" when the miniature is where it should be. */
export function correction(from, to, { game: { tolerance }, settings: { seat }, units }, further = true) {
  const along = ([x, y]) => (to.x - from.x) * x + (to.y - from.y) * y;
  const [right, away] = [along(SEATS[seat].right), along(SEATS[seat].away)];
  const more = further ? "further " : "";
  const steps = [
    [Math.abs(right), right > 0 ? `${more}right` : `${more}left`],
    [Math.abs(away), away > 0 ? `${more}away` : "towards you"],
  ]
    .filter(([length]) => length > tolerance.length / 2 && distance(spot(from), spot(to)) > tolerance.length)
    .sort((a, b) => b[0] - a[0])
    .map(([length, way]) => `${units.roughly(length)} ${way}`);
  const turn = turnBetween(from.facing, to.facing);
  if (Math.abs(turn) > tolerance.degrees) {
    const degrees = Math.round(Math.abs(turn) / 5) * 5;
    steps.push(
      degrees > 165 ? "turn it about" : `turn ${degrees}° ${turn > 0 ? "anticlockwise" : "clockwise"}`,
    );
  }
  return steps.join(", ");
}

/** `missed` is set once a hand has put the miniature down, and not in the right place. */
export function hintFor(errand, piece, play) {
  const from = piece.seen ?? errand.start;
  if (!from || !errand.to) return { text: "", missed: false };
  const missed = !errand.start || distance(spot(from), spot(errand.start)) > play.game.tolerance.length / 2;
  return { text: correction(from, errand.to, play, missed), missed };
}

export function instruction({ piece, start, to }, { tolerance }) {
  if (!to) return `Take ${piece} off the table.`;
  if (!start) return `Put ${piece} on the table, on its ghost.`;
  const onTheSpot = distance(spot(start), spot(to)) < tolerance.length / 2;
  return onTheSpot ? `Turn ${piece} to match its ghost.` : `Move ${piece} to its ghost.`;
}
