// @ts-check
// The parts of a feature: a hill's foot, a floor's underside, holes, windows and doors.
import { html } from "../shared/ui.js";
import { useBench } from "./bench.js";
import { Choice, Stepper } from "./fields.js";
import { rounded, spoken } from "./words.js";

/** @import { Opening, Terrain } from "#view" */
/** @typedef {"foot" | "hole" | "window" | "door"} Part */
/** @typedef {{ part?: Part, tool?: string, storey?: number }} Load */

export const PART_HINTS = {
  foot: "Draw round the bottom of its slopes.",
  hole: "Draw round the part that is open.",
  window: "Tap the wall at each window, or drag along its width.",
  door: "Tap the wall at each door, or drag along its width.",
};
/** @type {Record<string, Part[]>} */
const PARTS = {
  wall: ["window", "door", "hole"],
  building: ["hole", "window", "door"],
  hill: ["foot"],
  floor: ["hole"],
  woods: ["hole"],
  ruin: ["hole"],
  impassable: ["hole"],
};
const FLOOR_INCHES = 0.125;

/** @param {{ label: string, value: number, least?: number, onStep: (inches: number) => unknown }} props */
export function LengthStepper({ label, value, least = 0, onStep }) {
  const { units } = useBench();
  const inCm = units.name === "cm";
  const shown = (/** @type {number} */ inches) => rounded(units.fromInches(inches), inCm ? 1 : 2);
  return html`<${Stepper}
    label=${label}
    value=${shown(value)}
    least=${shown(least)}
    step=${inCm ? 0.5 : 0.25}
    unit=${inCm ? "\u00a0cm" : "″"}
    onStep=${(/** @type {number} */ length) => onStep(rounded(units.toInches(length), 2))}
  />`;
}

/** @param {{ feature: Terrain, load: Load, onLoad: (load: Load) => void, set: (keys: object) => unknown }} props */
export function Parts({ feature, load, onLoad, set }) {
  const { units, scenario } = useBench();
  const parts = PARTS[feature.kind] ?? [];
  /** @type {Terrain[]} */
  const floors = scenario.terrain.filter(
    (/** @type {Terrain} */ { kind, height }) => kind === "floor" && height < feature.height,
  );
  const storeys = [...new Set([0, ...floors.map(({ height }) => height)])].sort((low, high) => low - high);

  /** @param {Part} part */
  function take(part) {
    const tool = part === "window" || part === "door" ? "wall" : "freehand";
    onLoad(part === load.part ? {} : { part, tool, storey: load.storey ?? 0 });
  }

  /** @param {number} index @param {Opening[]} instead */
  const replace = (index, instead) =>
    set({ openings: feature.openings.flatMap((each, n) => (n === index ? instead : [each])) });

  return html`
    ${
      feature.kind === "floor" &&
      html`<${LengthStepper}
        label="Room under it"
        value=${feature.bottom ?? feature.height - FLOOR_INCHES}
        onStep=${(/** @type {number} */ bottom) => set({ bottom: bottom < feature.height ? bottom : null })}
      />`
    }
    ${
      parts.length > 0 &&
      html`<${Choice}
        label="Draw on it"
        options=${parts.map((part) => [part, spoken(part)])}
        value=${load.part}
        onChoose=${take}
      />`
    }
    ${
      load.tool === "wall" &&
      storeys.length > 1 &&
      html`<${Choice}
        label="On which floor"
        options=${storeys.map((height) => [height, height ? `${units.length(height)} up` : "Ground"])}
        value=${load.storey}
        onChoose=${(/** @type {number} */ storey) => onLoad({ ...load, storey })}
      />`
    }
    ${
      feature.openings.length > 0 &&
      html`<details>
        <summary>Size its windows and doors</summary>
        ${feature.openings.map(
          (opening, n) =>
            html`<${OpeningFields}
              opening=${opening}
              number=${n + 1}
              onChange=${(/** @type {Opening[]} */ instead) => replace(n, instead)}
            />`,
        )}
      </details>`
    }
    ${feature.foot && html`<button onClick=${() => set({ foot: null })}>Remove its foot</button>`}
    ${feature.holes.length > 0 && html`<button onClick=${() => set({ holes: feature.holes.slice(0, -1) })}>Fill the last hole</button>`}
  `;
}

/** @param {{ opening: Opening, number: number, onChange: (instead: Opening[]) => unknown }} props */
function OpeningFields({ opening, number, onChange }) {
  const { units } = useBench();
  const { width, bottom, top } = opening;
  /** @param {string} label @param {number} value @param {number} least @param {(inches: number) => object} keys */
  const field = (label, value, least, keys) =>
    html`<${LengthStepper}
      label=${label}
      value=${value}
      least=${least}
      onStep=${(/** @type {number} */ inches) => onChange([{ ...opening, ...keys(inches) }])}
    />`;
  return html`
    <details>
      <summary>Opening ${number}: ${units.length(bottom)} to ${units.length(top)}</summary>
      <div class="stack">
        ${field("Width", width, 0.25, (inches) => ({ width: inches }))}
        ${field("Bottom", bottom, 0, (inches) => ({ bottom: inches, top: rounded(inches + top - bottom, 2) }))}
        ${field("Top", top, bottom + 0.25, (inches) => ({ top: inches }))}
        <button onClick=${() => onChange([])}>Wall it up</button>
      </div>
    </details>
  `;
}
