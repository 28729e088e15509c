// Step 6: trace the terrain on the camera's top-down picture, or draw it on a plain plan.
import { get } from "../shared/api.js";
import { html, useEffect, useState } from "../shared/ui.js";
import { url, useBench } from "./bench.js";
import { Choice, Patient, Select, Stepper, Text, Tick } from "./fields.js";
import { PhotoButton, fetchPicture, useReleased } from "./picture.js";
import { CameraTabs } from "./several.js";
import { Tracing } from "./tracing.js";
import { numberIn, rounded, spoken } from "./words.js";

// What each kind is usually drawn with, and what it does.
const KINDS = {
  building: ["rectangle", "Blocks sight and movement. Figures may stand on top."],
  ruin: ["rectangle", "Hard cover, with floors. Hides as dense woods do."],
  wall: ["wall", "Blocks sight and movement."],
  hedge: ["wall", "Blocks sight, and takes a move to cross."],
  hill: ["freehand", "Blocks sight. Figures walk on its flat top."],
  woods: ["freehand", "Seen into and out of, never through."],
  trench: ["wall", "Gives cover."],
  clutter: ["freehand", "Makes figures harder to spot."],
  smoke: ["freehand", "Blocks sight, and not movement."],
  impassable: ["freehand", "Blocks movement."],
};
const TOOLS = [
  ["rectangle", "Box"],
  ["wall", "Line"],
  ["freehand", "Freehand"],
];
const HOW = { rectangle: "Drag from corner to corner of", wall: "Drag along", freehand: "Draw round" };
const DENSITIES = [
  ["sparse", "Sparse"],
  ["dense", "Dense"],
];

export function TerrainStep() {
  const { scenario, kinds, edit, attempt } = useBench();
  const [pen, setPen] = useState({ kind: "building", tool: "rectangle" });
  // The next wall is likely as high as the last.
  const [heights, setHeights] = useState({});
  const [selected, setSelected] = useState(null);
  const [view, setView] = useState({ awaited: true });
  useReleased(view.picture);

  async function retake() {
    const taken = await attempt(async () => {
      const { viewpoint = null, size, camera, cameras } = await get(url("look"));
      const picture = viewpoint && (await fetchPicture("plan.jpg"));
      return { viewpoint, picture, couldHave: Boolean(size), byPhoto: !camera, camera, cameras };
    });
    setView(taken ?? {});
  }
  useEffect(() => {
    retake();
  }, []);

  const feature = scenario.terrain[selected];
  const { viewpoint } = view;
  const change = (what) => edit({ type: "change-terrain", name: feature.name, viewpoint, ...what });

  async function trace(points) {
    const keys = { kind: pen.kind, height: heights[pen.kind] ?? kinds[pen.kind].height };
    const after = await edit({ type: "trace", tool: pen.tool, points, keys, viewpoint });
    if (after) setSelected(after.scenario.terrain.length - 1);
  }

  function set(keys) {
    if ("height" in keys) setHeights({ ...heights, [feature.kind]: keys.height });
    return change({ keys });
  }

  function remove() {
    setSelected(null);
    edit({ type: "remove-terrain", name: feature.name });
  }

  function takePen(kind) {
    setPen({ kind, tool: KINDS[kind][0] });
    setSelected(null);
  }

  const part = kinds[pen.kind].on_top ? "top" : "base";
  const hint = feature
    ? "Drag it or its handles. Double-tap a corner to drop it."
    : `${HOW[pen.tool]} ${view.picture ? `its ${part}` : "it"}. Tap terrain to change it.`;
  return html`
    <section class="canvas">
      <${Tracing}
        view=${view}
        pen=${pen}
        selected=${feature ? selected : null}
        onSelect=${setSelected}
        onTrace=${trace}
        onReshape=${(rings) => change({ rings })}
      >
        <p class="muted small" role="status">
          ${view.awaited ? "Looking at the table…" : hint}
          ${view.couldHave && !view.picture && html` <a href="#calibrate">Find the table</a> to trace on its picture.`}
        </p>
        <${CameraTabs} look=${view} onChange=${retake} />
        ${view.byPhoto && html`<${PhotoButton} onTaken=${retake}>Photo<//>`}
        ${view.picture && !view.byPhoto && html`<${Patient} aria-label="Refresh picture" title="Refresh picture" onClick=${retake}>↻<//>`}
      <//>
    </section>
    <aside class="stack">
      ${
        feature
          ? html`<${Feature}
              key=${selected}
              feature=${feature}
              set=${set}
              onRemove=${remove}
              onDone=${() => setSelected(null)}
            />`
          : html`<${Palette} pen=${pen} onKind=${takePen} onTool=${(tool) => setPen({ ...pen, tool })} />`
      }
    </aside>
  `;
}

function Palette({ pen, onKind, onTool }) {
  const kinds = Object.keys(KINDS).map((kind) => [
    kind,
    html`<i class=${`swatch ${kind}`}></i>${spoken(kind)}`,
  ]);
  return html`
    <h1>Trace the terrain</h1>
    <${Choice} label="What is it?" kind="palette" options=${kinds} value=${pen.kind} onChoose=${onKind} />
    <p class="muted small">${KINDS[pen.kind][1]}</p>
    <${Choice} label="Draw it with" options=${TOOLS} value=${pen.tool} onChoose=${onTool} />
  `;
}

function Feature({ feature, set, onRemove, onDone }) {
  const { units, say } = useBench();
  const inCm = units.name === "cm";
  const shown = (inches) => rounded(units.fromInches(inches), inCm ? 1 : 2);
  const inches = (length) => rounded(units.toInches(length), 2);

  function setFloors(text) {
    const floors = text
      .split(/,\s+|[\s;]+/)
      .filter(Boolean)
      .map(numberIn);
    if (floors.some(Number.isNaN))
      return say("Floors: type their heights with spaces between, such as 0 3.", "danger");
    const all = [...new Set([0, ...floors.map(inches)])].sort((low, high) => low - high);
    return set({ floors: all, height: Math.max(feature.height, ...all) });
  }

  return html`
    <div class="card stack">
      <${Text} label="Name" value=${feature.name} maxlength="80" onCommit=${(name) => set({ name })} />
      <${Select}
        label="Kind"
        options=${Object.keys(KINDS).map((kind) => [kind, spoken(kind)])}
        value=${feature.kind}
        onChoose=${(kind) => set({ kind, floors: null, density: null })}
      />
      <${Stepper}
        label="Height above the table"
        value=${shown(feature.height)}
        step=${inCm ? 0.5 : 0.25}
        unit=${inCm ? "\u00a0cm" : "″"}
        onStep=${(height) => set({ height: inches(height) })}
      />
      ${
        feature.kind === "woods" &&
        html`<${Choice}
          label="Trees"
          options=${DENSITIES}
          value=${feature.density}
          onChoose=${(density) => set({ density })}
        />`
      }
      ${
        feature.kind === "ruin" &&
        html`<${Text}
          label=${`Heights of its floors, such as ${inCm ? "0 7.5" : "0 3"}`}
          value=${feature.floors.map(shown).join(" ")}
          onCommit=${setFloors}
        />`
      }
      <${Tick}
        label="It is an objective"
        value=${feature.objective}
        onTick=${(objective) => set({ objective })}
      />
      <div class="across">
        <button class="danger" onClick=${onRemove}>Delete</button>
        <button class="primary" onClick=${onDone}>Done</button>
      </div>
    </div>
  `;
}
