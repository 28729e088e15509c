// A scenario in plan. Drawings are in inches, with y turned over: the near edge is at the bottom.
import { Terrain } from "../play/board/terrain.js";
import { html, useId } from "../shared/ui.js";
import { useBench } from "./bench.js";
import { MM_PER_INCH } from "./words.js";

const CARD_INCHES = 80 / MM_PER_INCH;

export const ringsOf = (feature) => [feature.outline, ...feature.holes];
export const pathOf = (rings) =>
  rings.map((ring) => `M${ring.map(([x, y]) => `${x},${-y}`).join("L")}Z`).join("");

/** The class that gives a side its colour. */
export const sideClass = (scenario, side) => `side-${scenario.looks[side].colour}`;

export function Mat({ table: { width, depth } }) {
  const every = useBench().units.grid;
  const marks = (length) => Array.from({ length: Math.ceil(length / every) - 1 }, (_, n) => (n + 1) * every);
  const lines = [
    ...marks(width).map((x) => `M${x},0V${-depth}`),
    ...marks(depth).map((y) => `M0,${-y}H${width}`),
  ];
  return html`
    <rect class="mat" y=${-depth} width=${width} height=${depth} />
    <path class="mat-lines" d=${lines.join("")} />
  `;
}

/** As the play screen will draw it. */
export function Scenery({ terrain }) {
  return html`<g class="untouchable" transform="scale(1 -1)"
    ><${Terrain} terrain=${terrain} id=${useId()}
  /></g>`;
}

export function Plan({ scenario, cards = false }) {
  const { width, depth } = scenario.table;
  const placed = scenario.pieces.filter((piece) => piece.at);
  return html`
    <svg
      class="plan"
      viewBox=${`0 ${-depth} ${width} ${depth}`}
      role="img"
      aria-label=${`Plan of ${scenario.name}`}
    >
      <${Mat} table=${scenario.table} />
      <${Scenery} terrain=${scenario.terrain} />
      ${placed.map(
        ({ at: [x, y], side }) =>
          html`<circle class=${`figure ${sideClass(scenario, side)}`} cx=${x} cy=${-y} r="0.6" />`,
      )}
      ${cards && html`<${Cards} table=${scenario.table} />`}
    </svg>
  `;
}

function Cards({ table: { width, depth } }) {
  const places = [
    [0, 0],
    [1, 0],
    [1, 1],
    [0, 1],
    [0.5, 0],
    [1, 0.5],
    [0.5, 1],
    [0, 0.5],
  ];
  // Larger than life on a large table, so that the numbers can be read.
  const side = Math.max(CARD_INCHES, Math.min(width, depth) / 8);
  return places.map(
    ([across, up], code) => html`
      <g
        class="anchor"
        transform=${`translate(${across * (width - side)} ${-side - up * (depth - side)}) scale(${side})`}
      >
        <rect width="1" height="1" />
        <path d="M.5,.08l.17,.22h-.34Z" />
        <text transform="translate(.5 .85) scale(.04)">${code}</text>
      </g>
    `,
  );
}
