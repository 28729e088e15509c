// @ts-check
// Adding the miniatures on the picture to the game, a tap for each.
import { post } from "../shared/api.js";
import { freshKey } from "../shared/keys.js";
import { distance, spot } from "./geometry.js";
import { baseAt } from "./picture.js";

/** @import { GameView } from "#view" */
/** @import { Playing } from "./context.js" */
/** @import { Base, Point } from "./picture.js" */

const MM_PER_INCH = 25.4;
let queue = Promise.resolve();

/**
 * The name itself if it is free, or else the next that is: Ork 1, Ork 2. The server numbers them alike.
 * @param {GameView} game
 * @param {string} name
 */
export function nextName(game, name) {
  const taken = new Set(game.pieces.map((piece) => piece.name));
  const stem = name.replace(/(\S) \d+$/, "$1");
  let [next, number] = [name, taken.has(stem) ? 2 : 1];
  while (taken.has(next)) next = `${stem} ${number++}`;
  return next;
}

/** @param {GameView} game @param {Base} base */
export const pieceOn = (game, base) =>
  game.pieces.find(({ place }) => place && distance(spot(place), spot(base)) < base.radius * 0.6);

/**
 * Quick taps are numbered in the order that they were made.
 * @param {Playing} play
 * @param {{name: string, side: string}} who
 * @param {Point} point
 */
export function nameFigure({ game, view, complain }, { name, side }, point) {
  async function add() {
    const base = await baseAt(point);
    const known = base && pieceOn(game, base);
    if (known) return complain(`That is ${known.name} already.`);
    const size = base && { base_mm: Math.round(2 * base.radius * MM_PER_INCH) };
    const keys = { side, at: base ? spot(base) : point, ...size };
    const edit = { type: "add-pieces", name, keys, tagging: "none" };
    await post(`/api/setup/edit?showing=${encodeURIComponent(view.game_id)}`, { key: freshKey(), edit });
  }
  queue = queue.then(add).catch(({ message }) => complain(message));
}
