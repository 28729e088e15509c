// The board, for play and for the replay: mat, terrain, marks, dice, pieces and labels, in that order.
import { classes, html, useMemo } from "../../shared/ui.js";
import { usePlay } from "../context.js";
import { distance, spot } from "../geometry.js";
import { IconButton } from "../icons.js";
import { errandFor } from "../places.js";
import { looksOf } from "../sides.js";
import { useGestures } from "./gestures.js";
import { Labels } from "./labels.js";
import { Marks } from "./marks.js";
import { TablePicture } from "./table-picture.js";
import { Terrain } from "./terrain.js";
import { Die, Knob, Token, standingOn } from "./tokens.js";

const ZOOM_KEYS = { "+": 1.5, "=": 1.5, "-": 1 / 1.5, 0: 0 };

function Mat({ width, depth, every }) {
  const lines = (length) => Array.from({ length: Math.ceil(length / every) - 1 }, (_, n) => (n + 1) * every);
  const grid = [
    ...lines(width).map((x) => `M${x} 0V${depth}`),
    ...lines(depth).map((y) => `M0 ${y}H${width}`),
  ];
  return html`
    <rect class="mat" width=${width} height=${depth} />
    <path class="grid" d=${grid.join("")} />
  `;
}

/** A die that stands for a patrol point is drawn once, as the point. */
const looseDice = (game, marks) =>
  game.dice.filter(
    (die) =>
      !marks.some(
        ({ kind, label, points }) =>
          kind === "point" && label === String(die.value) && distance(points[0], spot(die)) < 0.5,
      ),
  );

/** `lit` names the pieces in focus, `stateOf` gives a piece's look, and `shading` goes in table inches. */
export function Board({
  game,
  viewport,
  marks,
  lit = [],
  stateOf,
  shading,
  picture,
  knob,
  onTap,
  onGrab,
  onChoose,
  onKeyDown,
}) {
  const { units } = usePlay();
  const gestures = useGestures(viewport, { onTap, onGrab });
  const standing = useMemo(() => standingOn(game), [game]);
  const looks = looksOf(game);
  const { width, depth } = game.table;

  function onKey(event) {
    if (event.key in ZOOM_KEYS && !event.ctrlKey && !event.metaKey)
      viewport.move(viewport.centre, viewport.centre, ZOOM_KEYS[event.key]);
    else onKeyDown?.(event);
  }

  const { left, right, low, high } = viewport.edges;
  const edge = { x: left, y: low, width: right - left, height: high - low };
  const token = (each) => html`
    <${Token}
      key=${each.piece.name}
      standing=${each}
      game=${game}
      look=${looks.get(each.piece.side)}
      viewport=${viewport}
      state=${stateOf?.(each.piece)}
      onChoose=${onChoose}
    />
  `;
  const drawing = () => html`
    <svg role="group" aria-label="The table" tabindex="0" onKeyDown=${onKey} ...${gestures}>
      <g clip-path="url(#table-edge)" aria-hidden="true">
        <clipPath id="table-edge"><rect ...${edge} /></clipPath>
        <g transform=${viewport.screenFromTable}>
          <${Mat} width=${width} depth=${depth} every=${units.grid} />
          ${picture && html`<${TablePicture} />`}
          <${Terrain} terrain=${game.terrain} />
          ${shading}
        </g>
        <${Marks}
          marks=${marks}
          game=${game}
          viewport=${viewport}
          lit=${lit.filter((name) => !errandFor(game, name))}
        />
      </g>
      <rect class="edge" ...${edge} />
      <g>${looseDice(game, marks).map((die) => html`<${Die} die=${die} viewport=${viewport} />`)}</g>
      <g transform=${viewport.screenFromTable}>${standing.map(token)}</g>
      <g aria-hidden="true">
        <${Labels} ...${{ game, standing, marks, lit, viewport, knob, units }} />
        ${knob && html`<${Knob} ...${knob} />`}
      </g>
    </svg>
  `;
  return html`
    <div class=${classes("board", picture && `shows-${picture}`)} ref=${viewport.ref}>
      ${viewport.size && drawing()}
      ${viewport.zoom > 1 && html`<${IconButton} icon="fit" label="Show the whole table" onClick=${viewport.fit} />`}
    </div>
  `;
}
