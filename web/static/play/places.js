// Where each miniature is, as against where the game has it.
import { distance, spot, turnBetween } from "./geometry.js";

// The server decides when an errand is done; these only word the hints and tick the resuming view.
export const NEAR = 0.5;
export const NEAR_DEGREES = 20;

export const pieceNamed = (game, name) => game.pieces.find((piece) => piece.name === name);
export const errandFor = (game, name) => game.errands.find((errand) => errand.piece === name);
export const undeployed = (game) => game.pieces.filter((piece) => !piece.place && !piece.out);

export const isNear = (place, goal) =>
  distance(spot(place), spot(goal)) <= NEAR &&
  Math.abs(turnBetween(place.facing, goal.facing)) <= NEAR_DEGREES;

export const isInPlace = (piece) => Boolean(piece.seen && piece.place && isNear(piece.seen, piece.place));

/** Where a piece is drawn: one that awaits a hand stays where its miniature is, and its ghost goes ahead. */
export function shownAt(game, piece) {
  const errand = !game.pause && errandFor(game, piece.name);
  return errand ? (piece.seen ?? errand.start) : piece.place;
}
