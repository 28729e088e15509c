// What a tap or a drag on the board means.
import { carried, inRanks, moveAll, movingWith } from "../formations.js";
import { answerDoubt, doubtAsked } from "../doubts.js";
import { ahead, bearing, clamp, distance, nearest, spot } from "../geometry.js";
import { nameFigure, pieceOn } from "../naming.js";
import { take } from "../panel/actions.js";
import { baseAt } from "../picture.js";
import { errandFor, pieceNamed, shownAt, undeployed } from "../places.js";

// Half of a 44 px target: a token may be smaller than a fingertip, so the nearest one in reach is meant.
const FINGER_PX = 22;
const KNOB_PX = 46;

export const onTable = ({ width, depth }, [x, y]) => [clamp(x, 0, width), clamp(y, 0, depth)];

/** A piece that a real camera follows is dragged only once selected, so that a pan cannot overrule the camera. */
export function mayDrag({ view, game, umpire, focus }, piece) {
  if (!umpire || game.pause || game.prompt || piece.out) return false;
  return view.camera.simulated || !piece.tracking || focus.selected?.name === piece.name;
}

/** Where the knob that turns the selected piece is, in pixels. */
export function knobOf(play, viewport, facing) {
  const { selected, other, mode } = play.focus;
  const place = selected && !other && !mode && mayDrag(play, selected) && shownAt(play.game, selected);
  if (!place) return null;
  const from = viewport.toScreen(spot(place));
  const reach = KNOB_PX + Math.max(0, (selected.length / 2) * viewport.scale - 12);
  return { from, at: ahead(from, viewport.angle(facing ?? place.facing), reach), place };
}

function pieceAt(game, point, scale) {
  const shown = game.pieces.filter((piece) => shownAt(game, piece));
  const middle = (piece) => spot(shownAt(game, piece));
  const covers = (piece) => distance(middle(piece), point) <= Math.max(piece.width, piece.length) / 2;
  return nearest(shown, middle, point, FINGER_PX / scale) ?? shown.find(covers);
}

/** A target may stand for a whole team, and then any of the team will do. */
export function targetFor(game, action, piece) {
  const isTeamMate = (other) =>
    Boolean(piece.team) && other?.team === piece.team && other.side === piece.side;
  return (
    action.targets.find(({ id }) => id === piece.name) ??
    action.targets.find(({ id }) => isTeamMate(pieceNamed(game, id)))
  );
}

export function choosePiece(play, piece) {
  const { focus } = play;
  const { selected, other, mode } = focus;
  if (mode?.action?.needs === "target") {
    const target = targetFor(play.game, mode.action, piece);
    return target && take(play, mode.action, { target: target.id });
  }
  if (selected?.name === piece.name) return focus.select(other ? piece.name : null);
  const isEnemy = selected?.place && piece.place && piece.side !== selected.side;
  const itsTurn = piece.active && !selected?.active;
  if (isEnemy && !itsTurn && other?.name !== piece.name) focus.compare(selected.name, piece.name);
  else focus.select(piece.name);
}

/** Two pieces under the ruler's ends are compared, base to base, whatever their sides. */
function measure({ game, focus }, points, scale, tapped = false) {
  const [one, other] = points.map((point) =>
    nearest(
      game.pieces.filter(({ place }) => place),
      ({ place }) => spot(place),
      point,
      FINGER_PX / 2 / scale,
    ),
  );
  if (one && other && one !== other) focus.compare(one.name, other.name);
  else focus.enter({ kind: "ruler", points, tapped });
}

/** A new piece starts with its back to the nearest edge. One that the camera lost keeps its facing. */
export function placeFigure(play, name, [x, y]) {
  const { game, focus, drag, pending, picture } = play;
  const piece = pieceNamed(game, name);
  if (piece.place) {
    drag(piece, [x, y], piece.place.facing, Boolean(picture));
    return focus.leave();
  }
  const gaps = [x, y, game.table.width - x, game.table.depth - y];
  const facing = 90 * gaps.indexOf(Math.min(...gaps));
  // On the picture each miniature is where it is, and gets a tap of its own.
  const models = picture ? [piece] : movingWith(play, piece);
  if (models.length > 1) moveAll(play, inRanks(game, models, { x, y, facing }));
  else drag(piece, [x, y], facing, Boolean(picture));
  const waiting = undeployed(game).filter(
    (each) => !models.includes(each) && !pending.some((sent) => sent.piece === each.name),
  );
  const next = waiting.find(({ side }) => side === piece.side);
  focus.select(null);
  if (next) focus.enter({ kind: "place", piece: next.name });
}

export const wantsPoint = (mode) => Boolean(mode) && mode.action?.needs !== "target";

export function choosePoint(play, point, scale) {
  const { mode, enter } = play.focus;
  if (mode.kind === "ruler")
    measure(play, mode.points.length === 1 ? [...mode.points, point] : [point], scale, true);
  else if (mode.kind === "redraw") enter({ ...mode, via: [...mode.via, point] });
  else if (mode.kind === "place") placeFigure(play, mode.piece, point);
  else if (mode.kind === "name") nameFigure(play, mode, point);
  else take(play, mode.action, { point });
}

/** A miniature that has no token under it may be named, or measured from. */
async function lookFor({ game, focus, picture }, point) {
  const mayBeUnknown = !game.has_turns || game.pieces.some((piece) => !piece.out && piece.tracking !== "seen");
  const base = picture && mayBeUnknown && !game.pause && (await baseAt(point));
  const piece = base && pieceOn(game, base);
  if (piece) focus.select(piece.name);
  else if (base) focus.enter({ kind: "ruler", points: [point], tapped: true });
}

/** True unless the tap only chose what to look at. */
export function tapBoard(play, viewport, pixel) {
  const { game, focus, umpire, openSheet } = play;
  const point = viewport.toTable(pixel);
  if (wantsPoint(focus.mode)) {
    choosePoint(play, onTable(game.table, point), viewport.scale);
    return true;
  }
  const asked = doubtAsked(play);
  const meant = asked && nearest(asked.places, spot, point, Math.max(1, FINGER_PX / viewport.scale));
  if (meant) {
    answerDoubt(play, asked.name, meant);
    return true;
  }
  const piece = pieceAt(game, point, viewport.scale);
  const reach = Math.min(
    FINGER_PX / viewport.scale,
    piece ? distance(spot(shownAt(game, piece)), point) : Infinity,
  );
  const die = umpire && !focus.mode && !game.prompt && nearest(game.dice, spot, point, reach);
  if (die) openSheet({ kind: "die", die });
  else if (piece) choosePiece(play, piece);
  else if (!focus.mode) {
    if (!focus.selected) lookFor(play, point);
    focus.select(null);
  }
  return Boolean(die || focus.mode);
}

export function putDown(play, piece, place) {
  const placings = carried(play, piece, place);
  if (placings.length > 1) moveAll(play, placings);
  else play.drag(piece, spot(place), place.facing);
}

/** A drag whose every point gives a place for the piece. `hold` shows it under the finger. */
function carry(play, piece, hold, placeAt) {
  return {
    move: (pixel) => hold({ piece: piece.name, ...placeAt(pixel) }),
    cancel: () => hold(null),
    drop(pixel) {
      const place = placeAt(pixel);
      hold(null);
      putDown(play, piece, place);
    },
  };
}

export function grabBoard(play, viewport, pixel, hold) {
  const { game, focus } = play;
  const { toTable, scale } = viewport;
  const start = toTable(pixel);
  if (focus.mode?.kind === "ruler") {
    const ends = (end) => [start, toTable(end)].map((point) => onTable(game.table, point));
    const move = (end) => focus.enter({ kind: "ruler", points: ends(end) });
    return { move, drop: (end) => measure(play, ends(end), scale), cancel() {} };
  }
  const knob = knobOf(play, viewport);
  const piece = focus.mode ? null : pieceAt(game, start, scale);
  const toPiece = piece ? distance(spot(shownAt(game, piece)), start) * scale : FINGER_PX;
  if (knob && distance(knob.at, pixel) <= toPiece) {
    const { x, y } = knob.place;
    return carry(play, focus.selected, hold, (end) => ({
      x,
      y,
      facing: bearing([x, y], toTable(end)),
      turning: true,
    }));
  }
  if (!piece || !mayDrag(play, piece)) return null;
  const [from, goal] = [shownAt(game, piece), errandFor(game, piece.name)?.to];
  if (!goal) focus.select(piece.name);
  return carry(play, piece, hold, (end) => {
    const [x, y] = onTable(
      game.table,
      toTable(end).map((value, axis) => value - start[axis] + spot(from)[axis]),
    );
    return goal && distance([x, y], spot(goal)) * scale <= FINGER_PX ? goal : { x, y, facing: from.facing };
  });
}
