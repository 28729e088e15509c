// The drawing surface. A drag on the selected feature changes it; any other drag draws; a tap selects.
// While the pen holds a part or a stamp, every drag and tap is the pen's.
import { classes, html, useRef, useState } from "../shared/ui.js";
import { useBench } from "./bench.js";
import { Mat, Scenery, pathOf, ringsOf } from "./map.js";
import { asSeen, boundsOf, gap, handlesOf, shifted, spliced, turnOf, turned } from "./outlines.js";
import { pointIn } from "./picture.js";
import { useZoom } from "./zoom.js";

// In pixels of the screen.
const TAP = 8;
const REACH = 18;
const TOGETHER = 12;
const KNOB = 40;
const STROKE_STEP = 3;
const LEAST_SIDE = 70;
const DOUBLE_TAP_MS = 450;

export function Tracing({ view, pen, selected, onSelect, onTrace, onReshape, onMove, children }) {
  const { scenario, kinds, parts } = useBench();
  const { table, terrain } = scenario;
  const svg = useRef();
  const zoom = useZoom(svg, table);
  const gesture = useRef(null);
  const lastTap = useRef({});
  // What is under the finger, or on its way to the server: `stroke` or `rings`.
  const [sketch, setSketch] = useState({});
  const px = 1 / zoom.pxPerInch;

  const lifted = (feature) => Boolean(view.viewpoint) && kinds[feature.kind].on_top;
  const seen = (feature, rings) => (lifted(feature) ? asSeen(rings, feature.height, view.viewpoint) : rings);
  const shown = terrain.map((feature, n) => {
    if (n === selected && sketch.rings) return sketch.rings;
    return [...seen(feature, ringsOf(feature)), ...(feature.foot ? [feature.foot] : [])];
  });
  const carried = new Set(Object.values(parts).flat());
  const isPartOf = (n, whole) => n === whole || parts[terrain[whole]?.name]?.includes(terrain[n]?.name);
  const isLoaded = Boolean(pen.part || pen.stamp);
  const rings = isLoaded ? null : shown[selected];
  const handles = rings ? [...handlesOf(rings, LEAST_SIDE * px), knobOf(rings, table, px)] : [];

  function pointOf(event) {
    const [x, y] = pointIn(svg.current, event);
    return [x, -y];
  }

  function press(event) {
    svg.current.setPointerCapture(event.pointerId);
    if (zoom.press(event)) return abandon();
    const from = pointOf(event);
    const under = Number(event.target.dataset.feature ?? NaN);
    // Inside a small feature, its handles must leave some of it to drag.
    const reach = (isPartOf(under, selected) ? REACH / 2 : REACH) * px;
    const [handle] = handles
      .filter(({ at }) => gap(at, from) < reach)
      .sort((a, b) => gap(a.at, from) - gap(b.at, from));
    gesture.current = {
      from,
      under,
      handle,
      rings: handle || isPartOf(under, selected) ? rings : null,
      stroke: [from],
    };
  }

  function move(event) {
    zoom.move(event);
    const now = gesture.current;
    const to = pointOf(event);
    if (!now || (!now.made && gap(now.from, to) < TAP * px)) return;
    if (gap(now.stroke[now.stroke.length - 1], to) > STROKE_STEP * px) now.stroke = [...now.stroke, to];
    now.made = now.rings ? dragged(now, to, px) : { stroke: [...now.stroke, to] };
    setSketch(now.made);
  }

  async function release(event) {
    zoom.release(event);
    const ended = gesture.current;
    gesture.current = null;
    if (!ended) return;
    if (!ended.made) return tap(ended, event.timeStamp);
    const { move, rings, stroke } = ended.made;
    await (move ? onMove(move) : rings ? onReshape(rings) : onTrace(stroke));
    setSketch((now) => (now === ended.made ? {} : now));
  }

  function tap({ handle, under, from }, when) {
    const again = when - lastTap.current.when < DOUBLE_TAP_MS && gap(from, lastTap.current.from) < REACH * px;
    // A stamp or a window that is tapped twice was meant once.
    if (again && lastTap.current.isLoaded) return;
    lastTap.current = again && !isLoaded ? {} : { when, from, isLoaded };
    if (isLoaded) return onTrace([from]);
    if (!handle) return onSelect(Number.isNaN(under) ? null : under);
    const isSpare = handle.isNew === false && rings[handle.which].length > 3;
    if (again && isSpare) onReshape(spliced(rings, handle.which, handle.index, 1));
  }

  function isUntraced(ring) {
    const { low, high, middle } = boundsOf(ring);
    return terrain.every(({ outline }) => gap(boundsOf(outline).middle, middle) > gap(low, high) / 4);
  }

  function abandon() {
    gesture.current = null;
    setSketch({});
  }

  function cancel(event) {
    zoom.release(event);
    abandon();
  }

  // The low first, so that a hut on a hill can be tapped, and a ruin under its own walls and floors.
  const level = ({ name, kind, height }) => (kind === "ruin" && parts[name].length ? 0 : height);
  const order = terrain.map((_, n) => n).sort((a, b) => level(terrain[a]) - level(terrain[b]));
  const nearMiss = (n) => html`<path class="near-miss" d=${pathOf(shown[n])} data-feature=${n} />`;
  // A hill's top is drawn twice, or it would be a hole.
  return html`
    <div class="surface">
      <svg
        ref=${svg}
        class=${classes("touchable", view.picture && "on-picture")}
        aria-label="The table from above"
        viewBox=${zoom.viewBox}
        onPointerDown=${press}
        onPointerMove=${move}
        onPointerUp=${release}
        onPointerCancel=${cancel}
        onWheel=${zoom.onWheel}
      >
        <${Mat} table=${table} />
        ${view.picture && html`<image href=${view.picture} y=${-table.depth} width=${table.width} height=${table.depth} preserveAspectRatio="none" />`}
        ${!view.picture && html`<${Scenery} terrain=${terrain} />`}
        ${order.map(nearMiss)}
        ${order.map(
          (n) =>
            html`<path
              key=${n}
              class=${classes("outline", terrain[n].kind, n === selected && "selected")}
              d=${pathOf(terrain[n].foot ? [...shown[n], shown[n][0]] : shown[n])}
              data-feature=${n}
              role="button"
              tabindex="0"
              aria-label=${terrain[n].name}
              onKeyDown=${(event) => event.key === "Enter" && onSelect(n)}
            />`,
        )}
        ${order.filter((n) => terrain[n].kind === "wall" && carried.has(terrain[n].name)).map(nearMiss)}
        <g class="untouchable">
          ${view.unmeasured?.filter(isUntraced).map(
            (ring) => html`
              <path class="footprint" d=${pathOf([ring])} />
              <${Label} feature=${{ name: "?" }} at=${boundsOf(ring).middle} px=${px} />
            `,
          )}
          ${terrain.flatMap((feature, n) =>
            feature.openings.map(({ at, width }, index) => {
              const [[[x, y]]] = seen(feature, [[at]]);
              const isShown = n === selected ? !sketch.rings : view.picture;
              const storey = feature.openings
                .slice(0, index)
                .filter((other) => gap(other.at, at) < width).length;
              return (
                isShown &&
                html`
                  <circle class="opening" cx=${x} cy=${-y} r=${width / 2} />
                  ${n === selected && html`<text class="label" transform=${`translate(${x} ${-y}) scale(${px})`} y=${18 + 14 * storey}>${index + 1}</text>`}
                `
              );
            }),
          )}
          ${terrain.map(
            (feature, n) =>
              (n === selected || !(carried.has(feature.name) || isPartOf(selected, n))) &&
              html`<${Label} feature=${feature} at=${boundsOf(shown[n][0]).middle} px=${px} />`,
          )}
          ${rings && !sketch.rings && lifted(terrain[selected]) && html`<path class="footprint" d=${pathOf(ringsOf(terrain[selected]))} />`}
          ${handles.map(
            ({ at: [x, y], isNew, isKnob }) => html`
              <g class=${classes("handle", isNew && "new")} transform=${`translate(${x} ${-y}) scale(${px})`}>
                <circle r=${isKnob ? 13 : isNew ? 5 : 7} />
                ${isKnob && html`<path d="M5,-3.5A6,6 0 1 0 6,1M5.5,-8V-3H.5" />`}
              </g>
            `,
          )}
          ${sketch.stroke && !pen.stamp && html`<${Stroke} pen=${pen} points=${sketch.stroke} px=${px} />`}
        </g>
      </svg>
    </div>
    <div class="tools">
      ${children}
      <button aria-label="Zoom out" disabled=${zoom.zoom === 1} onClick=${() => zoom.zoomBy(1 / 1.5)}>
        −
      </button>
      <button aria-label="Zoom in" onClick=${() => zoom.zoomBy(1.5)}>+</button>
    </div>
  `;
}

/** It turns the feature. It is above it, or below where that would be off the table. */
function knobOf(rings, table, px) {
  const [{ middle }, { low, high }] = [boundsOf(rings[0]), boundsOf(rings.flat())];
  const above = high[1] + KNOB * px;
  return { at: [middle[0], above < table.depth ? above : low[1] - KNOB * px], isKnob: true };
}

/** The `rings` to show, and the `move` if it keeps its shape. */
function dragged({ rings, handle, from }, to, px) {
  if (!handle) return { rings: shifted(rings, from, to), move: { by: [to[0] - from[0], to[1] - from[1]] } };
  if (!handle.isKnob) return { rings: reshaped(rings, handle, from, to, px) };
  const turn = turnOf(rings, from, to);
  return { rings: turned(rings, turn), move: { degrees: (turn * 180) / Math.PI } };
}

function reshaped(rings, handle, from, to, px) {
  const moved = (corner) => shifted([[corner]], from, to)[0][0];
  if (handle.isNew) return spliced(rings, handle.which, handle.index, 0, moved(handle.at));
  // Corners too close to tell apart go together, as those at a wall's end do.
  return rings.map((ring) =>
    ring.map((corner) => (gap(corner, handle.at) < TOGETHER * px ? moved(corner) : corner)),
  );
}

function Label({ feature, at: [x, y], px }) {
  const words = `${feature.objective ? "★ " : ""}${feature.name}`;
  return html`<text
    class="label"
    transform=${`translate(${x} ${-y}) scale(${px})`}
    y=${feature.kind === "floor" ? -15 : 0}
    >${words}</text
  >`;
}

function Stroke({ pen, points, px }) {
  const { units } = useBench();
  const [[x, y], [endX, endY]] = [points[0], points[points.length - 1]];
  const line =
    pen.tool === "rectangle"
      ? [
          [x, y],
          [endX, y],
          [endX, endY],
          [x, endY],
          [x, y],
        ]
      : points;
  const lengths = { rectangle: [endX - x, endY - y], wall: [gap([x, y], [endX, endY])] }[pen.tool];
  return html`
    <path class="stroke" d=${pathOf([line]).slice(0, -1)} />
    ${
      lengths &&
      html`<text class="label" transform=${`translate(${endX} ${-endY}) scale(${px})`} y="-44">
        ${lengths.map((length) => units.length(Math.abs(length))).join(" × ")}
      </text>`
    }
  `;
}
