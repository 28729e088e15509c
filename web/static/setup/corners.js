// For a table with no anchor cards: tap its four corners, then nudge them.
import { html, useRef, useState } from "../shared/ui.js";
import { useKept } from "./bench.js";
import { Patient } from "./fields.js";
import { Picture, pointIn, pointList } from "./picture.js";

const NAMES = ["near left", "near right", "far right", "far left"];
// A corner follows the finger at this share of its speed, which is how it can be put on a pixel.
const GEARING = 0.35;

export function Corners({ look, afresh = false, onDone, onCancel }) {
  // After a knock, or on a tripod, the last corners are nearly right.
  const [last, keep] = useKept(`corners-${look.size.join("x")}`, []);
  const [corners, setCorners] = useState(afresh ? [] : last);
  const [held, setHeld] = useState(null);
  const drag = useRef(null);
  const radius = Math.max(...look.size) / 36;

  function press(event) {
    const at = pointIn(event.currentTarget, event);
    const gaps = corners.map(([x, y]) => Math.hypot(x - at[0], y - at[1]));
    const nearest = gaps.indexOf(Math.min(...gaps));
    const isNew = corners.length < 4 && !(gaps[nearest] < 2 * radius);
    if (isNew) setCorners([...corners, at]);
    drag.current = {
      index: isNew ? corners.length : nearest,
      from: at,
      start: isNew ? at : corners[nearest],
    };
    setHeld(drag.current.index);
    event.currentTarget.setPointerCapture(event.pointerId);
  }

  function move(event) {
    if (!drag.current) return;
    const { index, from, start } = drag.current;
    const moved = pointIn(event.currentTarget, event).map(
      (now, axis) => start[axis] + (now - from[axis]) * GEARING,
    );
    setCorners((before) => before.map((corner, n) => (n === index ? moved : corner)));
  }

  function use() {
    keep(corners);
    return onDone(corners);
  }

  const release = () => (drag.current = null);
  return html`
    <section class="stack whole">
      <h1 role="status">
        ${corners.length < 4 ? `Tap the ${NAMES[corners.length]} corner` : "Drag each into place"}
      </h1>
      <${Picture}
        look=${look}
        loupe=${corners[held]}
        class="touchable"
        onPointerDown=${press}
        onPointerMove=${move}
        onPointerUp=${release}
        onPointerCancel=${release}
      >
        <polygon class="tapped" points=${pointList(corners)} />
        ${corners.map(
          ([x, y]) => html`
            <g class="crosshair" transform=${`translate(${x} ${y}) scale(${radius})`}>
              <circle r="1" />
              <path d="M-1,0H-.2M1,0H.2M0,-1V-.2M0,1V.2" />
            </g>
          `,
        )}
      <//>
      <div class="row spread">
        <p class="muted small roomy">
          Left and right are as you stand at the table, whichever way up the picture is.
        </p>
        <button class="quiet" onClick=${onCancel}>Cancel</button>
        <button disabled=${!corners.length} onClick=${() => setCorners([])}>Start again</button>
        <${Patient} class="primary" disabled=${corners.length < 4} onClick=${use}>Use these corners<//>
      </div>
    </section>
  `;
}
