// The board in play: what is drawn on it, and how fingers and keys work it.
import { classes, html, useState } from "../../shared/ui.js";
import { Announcer } from "../announcer.js";
import { usePlay } from "../context.js";
import { spot } from "../geometry.js";
import { pieceNamed, shownAt } from "../places.js";
import { SuspicionShading } from "../suspicion.js";
import { Board } from "./board.js";
import { Danger } from "./danger.js";
import {
  choosePiece,
  choosePoint,
  grabBoard,
  knobOf,
  mayDrag,
  onTable,
  putDown,
  tapBoard,
  targetFor,
  wantsPoint,
} from "./handling.js";
import { marksFor } from "./overlays.js";
import { useViewport } from "./viewport.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const [KEY_INCHES, KEY_DEGREES] = [0.5, 15];

/** Arrow keys carry the selected piece, or a cursor when a point is wanted; Enter puts it down. */
function useKeys(play, viewport, held, hold) {
  const { game, focus } = play;
  const [steered, setCursor] = useState(null);
  const cursor = wantsPoint(focus.mode) ? steered : null;

  function step(point, [across, up]) {
    const moved = point.map(
      (value, axis) => value + KEY_INCHES * (across * viewport.right[axis] + up * viewport.away[axis]),
    );
    return onTable(game.table, moved);
  }

  function steer(arrow, turning) {
    const place = focus.selected && shownAt(game, focus.selected);
    if (wantsPoint(focus.mode))
      return setCursor(step(cursor ?? (place ? spot(place) : viewport.toTable(viewport.centre)), arrow));
    if (!place || !mayDrag(play, focus.selected)) return;
    const from = held?.piece === focus.selected.name ? held : { ...place, piece: focus.selected.name };
    const [x, y] = turning ? spot(from) : step(spot(from), arrow);
    hold({ ...from, x, y, facing: from.facing - (turning ? arrow[0] * KEY_DEGREES : 0) });
  }

  function onKeyDown(event) {
    if (ARROWS[event.key]) {
      event.preventDefault();
      steer(ARROWS[event.key], event.shiftKey);
    } else if (event.key === "Enter" && cursor) choosePoint(play, cursor, viewport.scale);
    else if (["Enter", "Escape"].includes(event.key) && held) {
      if (event.key === "Enter") putDown(play, pieceNamed(game, held.piece), held);
      hold(null);
    }
  }

  return { cursor, onKeyDown };
}

export function PlayBoard() {
  const play = usePlay();
  const { game, focus, settings, danger, suspicion, picture } = play;
  const viewport = useViewport(game.table, settings.seat);
  const [held, hold] = useState(null);
  const { cursor, onKeyDown } = useKeys(play, viewport, held, hold);
  const knob = (!held || held.turning) && knobOf(play, viewport, held?.facing);
  const aimed = focus.mode?.action;
  const asked = [game.prompt?.piece, !game.pause && game.errands[0]?.piece];
  const lit = [focus.selected?.name, focus.other?.name, ...asked].filter(Boolean);
  const walked = play.view.camera.followed.filter((each) => each.facing_from === "walk").map(({ name }) => name);
  const stateOf = (piece) =>
    classes(
      aimed && targetFor(game, aimed, piece) ? "target" : lit.includes(piece.name) && "selected",
      walked.includes(piece.name) && "walked",
    );

  return html`
    <${Board}
      ...${{ game, viewport, lit, knob, picture, onKeyDown }}
      marks=${marksFor(play, held, cursor)}
      stateOf=${stateOf}
      shading=${
        suspicion.data
          ? html`<${SuspicionShading} />`
          : danger.data && html`<${Danger} map=${danger.data} stale=${danger.stale} table=${game.table} />`
      }
      onTap=${(pixel) => tapBoard(play, viewport, pixel)}
      onGrab=${(pixel) => grabBoard(play, viewport, pixel, hold)}
      onChoose=${(piece) => !held && !cursor && choosePiece(play, piece)}
    />
    <${Announcer} viewport=${viewport} />
  `;
}
