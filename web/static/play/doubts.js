// @ts-check
// When the camera may have taken one figure for another it asks, about one at a time.
import { pieceNamed } from "./places.js";

/** @import { FigureDoubt } from "#view" */
/** @import { Playing } from "./context.js" */

/**
 * Who is asked about, who it may be confused with, and where it may be, the camera's own guess first.
 * @param {Playing} play
 */
export function doubtAsked({ view, game, focus }) {
  const { doubts } = view.camera;
  if (!doubts.length || game.prompt || game.pause || game.outcome || focus.mode) return null;
  const [name, ...others] = doubts[0].names;
  return { name, others, places: doubts.filter(({ names }) => names.includes(name)) };
}

/** @param {Playing} play @param {string} name @param {FigureDoubt} place */
export function answerDoubt({ game, drag }, name, { x, y, facing }) {
  const piece = pieceNamed(game, name);
  if (piece) drag(piece, [x, y], facing);
}

/** @param {Playing} play */
export function doubtMarks(play) {
  const asked = doubtAsked(play);
  const radius = asked && (pieceNamed(play.game, asked.name)?.length ?? 1) / 2 + 0.5;
  const ring = { kind: "ring", radius, tone: "warning", role: "doubt", label: `${asked?.name}?`, urgent: true };
  return (asked?.places ?? []).map(({ x, y }) => ({ ...ring, points: [[x, y]] }));
}
