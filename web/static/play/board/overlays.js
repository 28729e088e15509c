// The page's own marks: moves, errands, ranges, sight lines and the ruler.
import { carried, unitOf } from "../formations.js";
import { doubtMarks } from "../doubts.js";
import { distance, lengthOf, spot } from "../geometry.js";
import { unitMarks } from "../panel/unit.js";
import { errandFor, pieceNamed } from "../places.js";

// More lines than this hide the board; the panel lists them all.
const MOST_SIGHT_LINES = 6;
const MOST_TAGS_NAMED = 8;

const ghost = (piece, place, role, more) => ({
  kind: "ghost",
  piece,
  points: [spot(place)],
  facing: place.facing,
  role,
  ...more,
});

/** For when other arrows are the ones to follow. */
export const withoutArrows = (marks) => marks.filter(({ kind }) => !["arrow", "ghost"].includes(kind));

export function moveMarks(game, units) {
  return game.pieces
    .filter((piece) => piece.start && piece.place)
    .flatMap((piece) => {
      const { name, path, moved } = piece;
      const furthest = unitOf(game, piece).reduce((most, each) => (each.moved > most.moved ? each : most));
      const arrow = { kind: "arrow", points: path, piece: name };
      if (furthest !== piece) return { ...arrow, tone: "plain" };
      return [{ kind: "spot", points: [path[0]], role: "move" }, { ...arrow, role: "move", label: units.length(moved) }];
    });
}

function errandMarks(game) {
  return game.errands.flatMap(({ piece, start, to, path }, n) => {
    const role = n === 0 ? "errand" : "queued";
    const from = pieceNamed(game, piece).seen ?? start;
    if (!to) return [];
    const stillThere = start && path.length > 1 && distance(spot(from), path[0]) < 1;
    const arrow = from &&
      n === 0 && { kind: "arrow", points: stillThere ? path : [spot(from), spot(to)], role };
    return [ghost(piece, to, role, { label: n === 0 && !from ? piece : "", urgent: true }), arrow].filter(
      Boolean,
    );
  });
}

const resumingMarks = (game) =>
  game.pieces
    .filter((piece) => piece.place && piece.seen && !piece.in_place)
    .flatMap(({ seen, place }) => [
      { kind: "spot", points: [spot(seen)], role: "move" },
      { kind: "arrow", points: [spot(seen), spot(place)], role: "move" },
    ]);

/** Moves are measured between centres from where the piece began; ranges from its base's edge. */
function ringMarks(piece) {
  return piece.rings.map(({ kind, label, radius, from_centre: fromCentre }) => {
    const ring = { kind: "ring", label, radius, points: [spot(piece.place)], role: `${kind}-ring` };
    if (kind === "move") return { ...ring, points: [spot(piece.start ?? piece.place)] };
    if (fromCentre) return ring;
    if (piece.round) return { ...ring, radius: radius + piece.width / 2 };
    return { ...ring, around: [piece.length, piece.width], facing: piece.place.facing };
  });
}

function sightMarks({ game, focus, measured }) {
  const { verdicts = [], back = [], side_view: sideView } = measured.data ?? {};
  const pairs = verdicts.map((verdict, n) => ({
    verdict,
    spotted: game.has_danger_map && (verdict.spotted || back[n].spotted),
  }));
  const shown = pairs.filter(({ verdict, spotted }) => focus.other || spotted || verdict.sight !== "blocked");
  shown.sort((a, b) => Boolean(b.spotted) - Boolean(a.spotted) || a.verdict.range - b.verdict.range);
  // The ruleset may have drawn that line already, as for a spotting.
  const isDrawn = (enemy) =>
    game.marks.some(
      ({ kind, piece, points }) =>
        kind === "line" && piece === focus.selected.name && distance(points[0], spot(enemy)) < 0.1,
    );
  const lines = shown.slice(0, MOST_SIGHT_LINES).flatMap(({ verdict, spotted }) => {
    const target = pieceNamed(game, verdict.target)?.place;
    const role = `sight ${verdict.sight}${measured.stale ? " stale" : ""}`;
    const line = {
      kind: "line",
      role,
      tone: spotted && "danger",
      label: verdict.distance,
      urgent: Boolean(focus.other),
    };
    if (!target || (!focus.other && isDrawn(target))) return [];
    return [{ ...line, points: [spot(focus.selected.place), spot(target)] }];
  });
  const blockers = sideView ? game.terrain.filter(({ name }) => name === verdicts[0].blocker) : [];
  return [
    ...lines,
    ...blockers.map(({ outline }) => ({ kind: "area", points: outline, tone: "warning", role: "blocker" })),
  ];
}

function modeMarks({ game, focus: { mode }, units, ruler }) {
  const piece = pieceNamed(game, mode.piece);
  const tape = (points) => [
    ...points.map((point) => ({ kind: "spot", points: [point], role: "ruler" })),
    {
      kind: "line",
      points,
      role: "ruler",
      label: points.length > 1 ? units.length(lengthOf(points)) : "",
      urgent: true,
    },
  ];
  const end = (each) => ({ kind: each.radius ? "ring" : "spot", points: [spot(each)], radius: each.radius, role: "ruler" });
  if (mode.kind === "ruler") return [...ruler.ends.map(end), ...tape(ruler.tape)];
  if (mode.kind === "redraw") return tape([spot(piece.start), ...mode.via, spot(piece.place)]);
  if (mode.kind !== "aim" || !mode.action.reach || !piece?.place) return [];
  const { reach } = mode.action;
  return [
    {
      kind: "ring",
      points: [spot(piece.place)],
      radius: reach,
      role: "move-ring",
      label: units.length(reach),
    },
  ];
}

/** `held` is the piece under the finger: {piece, x, y, facing}. */
function heldMarks(held, play) {
  const { game, units } = play;
  const piece = pieceNamed(game, held.piece);
  const start = piece?.place && !errandFor(game, piece.name) && spot(piece.start ?? piece.place);
  const label = start && !held.turning ? units.length(distance(start, spot(held))) : "";
  const line = label && { kind: "line", points: [start, spot(held)], role: "ruler" };
  const ghosts = (piece ? carried(play, piece, held) : []).map((each) =>
    ghost(each.piece, each, "dragged", each.piece === held.piece && { label, urgent: true }),
  );
  return [...ghosts, line].filter(Boolean);
}

export function marksFor(play, held, cursor) {
  const { view, game, focus, units, pending, danger } = play;
  const { selected, other, mode } = focus;
  if (game.pause === "resuming")
    return [...game.marks.filter(({ kind }) => ["point", "noise"].includes(kind)), ...resumingMarks(game)];
  const measuring = selected?.place && !mode;
  const ruled = game.errands.length ? withoutArrows(game.marks) : game.marks;
  return [
    // The danger map says all that the arcs do, and more exactly.
    ...ruled.filter(({ kind }) => kind !== "arc" || !danger.data),
    ...(game.prompt?.marks ?? []).map((mark) => ({ ...mark, role: "asked", urgent: true })),
    ...doubtMarks(play),
    ...moveMarks(game, units),
    ...(game.pause ? [] : errandMarks(game)),
    ...(measuring && !other ? ringMarks(selected) : []),
    ...(measuring && !held && (other || !(game.prompt || danger.data)) ? sightMarks(play) : []),
    ...(measuring && !held ? unitMarks(play) : []),
    ...(mode ? modeMarks(play) : []),
    ...(held ? heldMarks(held, play) : []),
    ...(cursor ? [{ kind: "spot", points: [cursor], role: "ruler" }] : []),
    ...pending.map((drag) =>
      ghost(drag.piece, drag, "pending", { label: view.camera.simulated ? "moving…" : "" }),
    ),
    ...view.camera.unknown_tags.map((tag) => ({
      kind: "spot",
      points: [spot(tag)],
      tone: "warning",
      // A whole army of labels would bury the picture.
      label: view.camera.unknown_tags.length > MOST_TAGS_NAMED ? "" : `tag ${tag.code}?`,
    })),
  ];
}
