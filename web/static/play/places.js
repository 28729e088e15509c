// Where each miniature is, as against where the game has it.
import { inside, spot } from "./geometry.js";

export const pieceNamed = (game, name) => game.pieces.find((piece) => piece.name === name);
export const errandFor = (game, name) => game.errands.find((errand) => errand.piece === name);
export const undeployed = (game) => game.pieces.filter((piece) => !piece.place && !piece.out);

/** A map does not show by itself that he is on a floor and not under it. */
export function isUpstairs(game, { place }) {
  const bears = ({ kind, height, floors }) => (kind === "floor" ? [height] : floors).includes(place.z);
  return place?.z > 0 && game.terrain.some((each) => bears(each) && inside(spot(place), [each.outline]));
}

/** Where a piece is drawn: one that awaits a hand stays where its miniature is, and its ghost goes ahead. */
export function shownAt(game, piece) {
  const errand = !game.pause && errandFor(game, piece.name);
  return errand ? (piece.seen ?? errand.start) : piece.place;
}
