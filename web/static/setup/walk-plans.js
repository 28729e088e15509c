// @ts-check
// A survey in plan: from where photos were taken and are wanted, and then what they showed.
import { classes, html } from "../shared/ui.js";
import { url, useBench } from "./bench.js";
import { Mat, Scenery, pathOf } from "./map.js";
import { boundsOf } from "./outlines.js";

/** @import { Terrain } from "#view" */
/** @typedef {{ id: number, parts: Terrain[], left_out: boolean }} Offer */
/**
 * @typedef {object} Walk
 * @property {{ name: string, bearing: number }[]} photos
 * @property {string[]} refused
 * @property {string[]} wanted
 * @property {number} least
 * @property {number} enough
 * @property {number | null} progress
 * @property {boolean} measured
 * @property {Offer[]} offers
 * @property {number} traced
 * @property {number[][][]} unmeasured
 */

// Anticlockwise from the right, 45° apart.
const SIDES = ["right", "far right", "far", "far left", "left", "near left", "near", "near right"];

/** @param {{ walk: Walk }} props */
export function Round({ walk }) {
  const { table, terrain } = useBench().scenario;
  const { width, depth } = table;
  const room = Math.max(width, depth) / 6;

  /** Beside the table, facing its middle. @param {number} degrees @param {string} kind @param {string} title */
  function station(degrees, kind, title) {
    const [across, up] = [Math.cos, Math.sin].map((part) => part((degrees * Math.PI) / 180));
    const longer = Math.max(Math.abs(across), Math.abs(up));
    const [x, y] = [(across / longer) * (width + room), (up / longer) * (depth + room)];
    const place = `translate(${(width + x) / 2} ${-(depth + y) / 2}) rotate(${-degrees}) scale(${room / 3})`;
    return html`<g class=${`station ${kind}`} transform=${place}>
      <title>${title}</title>
      <path d="M-.1,-.7h.9v1.4h-.9v-.45l-.6,.3v-1.1l.6,.3Z" />
    </g>`;
  }
  return html`
    <svg
      viewBox=${[-room, -depth - room, width + 2 * room, depth + 2.3 * room].join(" ")}
      role="img"
      aria-label="The table, and the places round it from which photos are wanted"
    >
      <${Mat} table=${table} />
      <${Scenery} terrain=${terrain} />
      ${walk.wanted.map((side) => station(45 * SIDES.indexOf(side), "wanted", side))}
      ${walk.photos.map(({ name, bearing }) => station(bearing, "taken", name))}
      <text class="edge" x=${width / 2} y=${room * 1.15} font-size=${room / 4}>The near side, with cards 0 and 1</text>
    </svg>
  `;
}

/** @param {{ walk: Walk, selected: number | null, onSelect: (id: number) => void }} props */
export function Found({ walk, selected, onSelect }) {
  const { scenario, units } = useBench();
  const { width, depth } = scenario.table;
  /** @param {number[][]} ring @param {string} words */
  function label(ring, words) {
    const [x, y] = boundsOf(ring).middle;
    return html`<text x=${x} y=${-y} font-size=${Math.max(width, depth) / 40}>${words}</text>`;
  }
  // A new measurement has another picture, and other photos.
  const picture = url("walk-round/plan.jpg", { of: walk.photos.map(({ bearing }) => bearing.toFixed(1)).join() });
  return html`
    <svg viewBox=${`0 ${-depth} ${width} ${depth}`} role="group" aria-label="What was found">
      <image href=${picture} y=${-depth} width=${width} height=${depth} preserveAspectRatio="none" />
      ${walk.unmeasured.map(
        (ring) => html`<g class="offer unmeasured"><path d=${pathOf([ring])} />${label(ring, "?")}</g>`,
      )}
      ${walk.offers.map(
        ({ id, parts, left_out }) => html`
          <g class=${classes("offer", id === selected && "chosen", left_out && "left-out")} onClick=${() => onSelect(id)}>
            <path class="reach" d=${pathOf([parts[0].foot ?? parts[0].outline])} />
            ${parts.map(
              ({ kind, outline, holes, foot }) =>
                html`<path class=${kind} d=${pathOf([outline, ...holes, ...(foot ? [foot] : [])])} />`,
            )}
            ${label(parts[0].outline, units.length(parts[0].height))}
          </g>
        `,
      )}
    </svg>
  `;
}
