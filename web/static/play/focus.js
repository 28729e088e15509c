// What this screen is looking at: the selected piece, a second one, and what the next tap on the board means.
import { useLayoutEffect, useRef, useState } from "../shared/ui.js";
import { errandFor, pieceNamed } from "./places.js";

// mode: {kind: "ruler", points, tapped}, {kind: "aim", id, piece}, {kind: "place", piece},
// {kind: "name", name, side} or {kind: "redraw", piece, via}.
const NOTHING = { selected: null, other: null, mode: null, panel: null };

/** A mode lapses when the game no longer allows it, as when another screen has acted. */
function standing(mode, game) {
  if (!mode || mode.kind === "ruler") return mode;
  if (game.prompt || game.pause) return null;
  if (mode.kind === "name") return mode;
  if (mode.kind === "aim") {
    const action = game.actions.find(({ id, piece }) => id === mode.id && piece === mode.piece);
    return action ? { ...mode, action } : null;
  }
  const piece = pieceNamed(game, mode.piece);
  const unplaced = piece && !piece.out && (mode.again || !piece.place || piece.tracking === "missing");
  return (mode.kind === "redraw" ? piece?.start : unplaced) ? mode : null;
}

/** The piece that a hand has just lifted or moved. When many go at once, it was a sleeve or an undo. */
function handled(before, game) {
  const earlier = new Map(before.pieces.map((piece) => [piece.name, piece]));
  const found = game.pieces.filter((piece) => {
    const was = earlier.get(piece.name);
    if (!was || !piece.place || errandFor(game, piece.name)) return false;
    const lifted = piece.tracking === "missing" && was.tracking !== "missing";
    return lifted || (piece.moved !== null && Math.abs(piece.moved - (was.moved ?? 0)) > 0.1);
  });
  return found.length === 1 && !game.pause ? found[0].name : null;
}

// When any of these changes, what was selected is no longer what matters.
const stageOf = (game) => JSON.stringify([game.turn, game.phase, game.pause, game.errands[0]?.piece]);

export function useFocus(game) {
  // With nobody in the game there is only measuring.
  const [state, setState] = useState(game.pieces.length ? NOTHING : { ...NOTHING, mode: { kind: "ruler", points: [] } });
  // Whether a model is dragged without his unit.
  const [alone, dragAlone] = useState(false);
  const change = (changes) => setState((old) => ({ ...old, ...changes }));
  const mode = standing(state.mode, game);
  const selected = pieceNamed(game, state.selected) ?? null;
  const other = selected?.place ? pieceNamed(game, state.other) : null;

  const before = useRef(game);
  useLayoutEffect(() => {
    const was = before.current;
    before.current = game;
    const name = handled(was, game);
    if (stageOf(game) !== stageOf(was)) change({ selected: null, other: null });
    if (name && !mode) change({ selected: name, other: null });
    if (state.mode && !mode) change({ mode: null });
    if (game.prompt && game.prompt.text !== was.prompt?.text) change({ panel: null, mode: null });
  }, [game]);

  return {
    selected,
    other: other?.place ? other : null,
    mode,
    panel: state.panel,
    alone,
    dragAlone,
    select: (name) => change({ ...NOTHING, selected: name }),
    compare: (name, second) => change({ ...NOTHING, selected: name, other: second }),
    enter: (next) => change({ mode: next, other: null, panel: null }),
    leave: () => change({ mode: null }),
    togglePanel: (panel) => change({ panel: state.panel === panel ? null : panel }),
    /** One step back towards the plain board. */
    back: () =>
      change(mode ? { mode: null } : state.panel ? { panel: null } : other ? { other: null } : NOTHING),
  };
}
