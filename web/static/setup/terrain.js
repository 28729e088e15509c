// Step 6: trace the terrain on the camera's top-down picture, or draw it on a plain plan.
import { get } from "../shared/api.js";
import { html, useEffect, useState } from "../shared/ui.js";
import { url, useBench } from "./bench.js";
import { Choice, Patient, Select, Text, Tick } from "./fields.js";
import { MyTerrain, keep } from "./my-terrain.js";
import { LengthStepper, PART_HINTS, Parts } from "./parts.js";
import { PhotoButton, fetchPicture, useReleased } from "./picture.js";
import { CameraTabs } from "./several.js";
import { Tracing } from "./tracing.js";
import { WalkRound } from "./walk-round.js";
import { numberIn, rounded, spoken } from "./words.js";

// What each kind is usually drawn with, and what it does.
const KINDS = {
  building: ["rectangle", "Blocks sight and movement. Figures may stand on top."],
  ruin: [
    "rectangle",
    "An area of hard cover, that hides as dense woods do. For true sight, draw its walls and floors.",
  ],
  wall: ["wall", "Blocks sight and movement. It may have windows and doors."],
  floor: ["rectangle", "A storey, a roof or a bridge: walked on and under."],
  hedge: ["wall", "Blocks sight, and takes a move to cross."],
  hill: ["freehand", "Blocks sight. Trace its flat top, then add its foot if it slopes."],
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
// A finger's slip past the edge is no matter.
const OVERHANG_INCHES = 0.25;
const DENSITIES = [
  ["sparse", "Sparse"],
  ["dense", "Dense"],
];

export function TerrainStep() {
  const bench = useBench();
  const { scenario, kinds, edit, attempt } = bench;
  const [pen, setPen] = useState({ kind: "building", tool: "rectangle" });
  // What the next stroke adds instead: a `part` of the selected feature, or a `stamp`.
  const [load, setLoad] = useState({});
  // The next wall is likely as high as the last.
  const [heights, setHeights] = useState({});
  const [selected, setSelected] = useState(null);
  const [view, setView] = useState({ awaited: true });
  const [isWalking, setWalking] = useState(false);
  useReleased(view.picture);

  async function retake() {
    const taken = await attempt(async () => {
      const { viewpoint = null, size, camera, cameras } = await get(url("look"));
      const { measured, unmeasured } = await get(url("walk-round"));
      // The survey's plan has everything in its true place, so it needs no viewpoint.
      const plan = viewpoint ? "plan.jpg" : measured && "walk-round/plan.jpg";
      const picture = plan && (await fetchPicture(plan));
      return { viewpoint, picture, unmeasured, couldHave: Boolean(size), byPhoto: !camera, camera, cameras };
    });
    setView(taken ?? {});
  }
  useEffect(() => {
    if (!isWalking) retake();
  }, [isWalking]);

  if (isWalking) return html`<${WalkRound} onDone=${() => setWalking(false)} />`;

  const feature = scenario.terrain[selected];
  const { viewpoint } = view;
  const change = (what) => edit({ type: "change-terrain", name: feature.name, viewpoint, ...what });

  const loaded = feature || load.stamp ? load : {};

  function select(index) {
    setSelected(index);
    setLoad({});
  }

  async function add(asked) {
    if (await edit(asked)) select(scenario.terrain.length);
  }

  async function trace(points) {
    if (loaded.stamp)
      return add({ type: "stamp-terrain", terrain: load.stamp.terrain, at: points[points.length - 1] });
    if (!loaded.part) {
      const keys = { kind: pen.kind, height: heights[pen.kind] ?? kinds[pen.kind].height };
      return add({ type: "trace", tool: pen.tool, points, keys, viewpoint });
    }
    const after = await edit({ type: "carve-terrain", name: feature.name, points, viewpoint, ...load });
    // A wall has many windows.
    if (after && load.tool !== "wall") setLoad({});
    return after;
  }

  function reshape(rings) {
    if (!feature.foot) return change({ rings });
    return change({ rings: rings.slice(0, -1), keys: { foot: rings[rings.length - 1] } });
  }

  function set(keys) {
    if ("height" in keys) setHeights({ ...heights, [feature.kind]: keys.height });
    return change({ keys });
  }

  function remove() {
    select(null);
    edit({ type: "remove-terrain", name: feature.name });
  }

  function takePen(kind) {
    setPen({ kind, tool: KINDS[kind][0] });
    select(null);
  }

  const part = kinds[pen.kind].on_top ? "top" : "base";
  const hint =
    PART_HINTS[loaded.part] ??
    (loaded.stamp && "Tap the table where it stands.") ??
    (feature && "Drag it or its handles. Double-tap a corner to drop it.") ??
    `${HOW[pen.tool]} ${view.picture ? `its ${part}` : "it"}. Tap terrain to change it.`;
  return html`
    <section class="canvas">
      <${Tracing}
        view=${view}
        pen=${{ ...pen, ...loaded }}
        selected=${feature ? selected : null}
        onSelect=${select}
        onTrace=${trace}
        onReshape=${reshape}
        onMove=${(move) => edit({ type: "move-terrain", name: feature.name, viewpoint, ...move })}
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
      <${Overhanging} onSelect=${select} />
      ${
        feature
          ? html`<${Feature}
              key=${selected}
              feature=${feature}
              set=${set}
              onRemove=${remove}
              onDone=${() => select(null)}
              onDuplicate=${() => add({ type: "duplicate-terrain", name: feature.name })}
              onKeep=${() => keep(bench, feature.name)}
            >
              <${Siblings} feature=${feature} onSelect=${select} />
              <${Parts} feature=${feature} load=${load} onLoad=${setLoad} set=${set} />
            <//>`
          : html`
              <button onClick=${() => setWalking(true)}>Measure it from photos</button>
              <${Palette} pen=${pen} onKind=${takePen} onTool=${(tool) => setPen({ ...pen, tool })} />
              <${MyTerrain} chosen=${load.stamp} onChoose=${(stamp) => setLoad(stamp ? { stamp } : {})} />
            `
      }
    </aside>
  `;
}

function Overhanging({ onSelect }) {
  const { table, terrain } = useBench().scenario;
  const isOff = ([x, y]) => Math.max(-x, -y, x - table.width, y - table.depth) > OVERHANG_INCHES;
  return terrain.map((feature, n) => {
    const corners = feature.foot ?? feature.outline;
    if (!corners.some(isOff)) return null;
    return html`<p class="note warning" role="alert">
      ${feature.name} is ${corners.every(isOff) ? "off" : "partly off"} the table. Check its place and the
      table's size. <button onClick=${() => onSelect(n)}>Select it</button>
    </p>`;
  });
}

/** One feature may lie wholly under another of the same piece of scenery, as a ruin does under its floor. */
function Siblings({ feature: { name }, onSelect }) {
  const { scenario, parts } = useBench();
  const names = scenario.terrain.map((each) => each.name);
  const wholes = names.filter((each) => each === name || parts[each].includes(name));
  const [whole] = wholes.sort((a, b) => parts[b].length - parts[a].length);
  if (!parts[whole].length) return null;
  const brief = (part) => (part.startsWith(`${whole} `) ? part.slice(whole.length + 1) : part);
  return html`<${Choice}
    label="Its parts"
    options=${[whole, ...parts[whole]].map((each) => [each, brief(each)])}
    value=${name}
    onChoose=${(each) => onSelect(names.indexOf(each))}
  />`;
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

function Feature({ feature, set, onRemove, onDone, onDuplicate, onKeep, children }) {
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
      <${LengthStepper}
        label="Height above the table"
        value=${feature.height}
        onStep=${(height) => set({ height })}
      />
      ${children}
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
        <${Patient} onClick=${onDuplicate}>Duplicate<//>
        <${Patient} onClick=${onKeep} aria-label="Keep in My terrain">Keep<//>
      </div>
      <div class="across">
        <button class="danger" onClick=${onRemove}>Delete</button>
        <button class="primary" onClick=${onDone}>Done</button>
      </div>
    </div>
  `;
}
