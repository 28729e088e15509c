// @ts-check
// Terrain that has been knocked: the map may follow it, or it goes back to where the map has it.
import { post } from "../../shared/api.js";
import { html, useEffect, useState } from "../../shared/ui.js";
import { Terrain } from "../board/terrain.js";
import { usePlay } from "../context.js";
import { areaPath, boundsOf } from "../geometry.js";
import { IconButton } from "../icons.js";

/** @typedef {{ name: string, by: [number, number], degrees: number }} Knock */

const LOOK_MS = 2500;
// Less is lost in the width of a finger.
const LEAST_INCHES = 0.15;
const LEAST_DEGREES = 3;

export function Knocked() {
  const { view, game, umpire, live, units, complain } = usePlay();
  const watching = umpire && live && Boolean(view.camera.table_picture) && game.terrain.length > 0;
  const [knocks, setKnocks] = useState(/** @type {Knock[]} */ ([]));
  useEffect(() => {
    const look = () =>
      document.hidden ||
      post("/api/knocks", {}).then(
        (found) => setKnocks(found.knocks),
        () => {},
      );
    const timer = watching ? setInterval(look, LOOK_MS) : undefined;
    return () => clearInterval(timer);
  }, [watching]);
  // Those that the players leave be, each with its outline, so that one which is redrawn is watched afresh.
  const [settled, setSettled] = useState(/** @type {string[]} */ ([]));

  return (watching ? knocks : []).map(({ name, by, degrees }) => {
    const feature = game.terrain.find((each) => each.name === name);
    const id = JSON.stringify([name, feature?.outline]);
    if (!feature || settled.includes(id)) return null;
    const { left, right, low, high } = boundsOf(feature.outline);
    const room = Math.hypot(...by) + 1;
    const [x, y] = by;
    const steps = [
      Math.abs(x) >= LEAST_INCHES &&
        `${units.roughly(Math.abs(x))} towards the ${x > 0 ? "left" : "right"} edge`,
      Math.abs(y) >= LEAST_INCHES &&
        `${units.roughly(Math.abs(y))} towards the ${y > 0 ? "near" : "far"} edge`,
      Math.abs(degrees) >= LEAST_DEGREES &&
        `${Math.abs(degrees)}° ${degrees > 0 ? "clockwise" : "anticlockwise"}`,
    ].filter(Boolean);
    function follow() {
      setKnocks(knocks.filter((each) => each.name !== name));
      const edit = { type: "move-terrain", name, by, degrees };
      // Two screens that answer at once move it once.
      post("/api/setup/edit", { key: `knock ${view.revision} ${by}`, edit }).catch(({ message }) =>
        complain(message),
      );
    }
    return html`
      <section class="ask stack knocked" aria-label="Knocked terrain">
        <div class="titled">
          <h2>${name} has been knocked</h2>
          <${IconButton}
            icon="close"
            label="Leave ${name} be"
            onClick=${() => setSettled([...settled, id])}
          />
        </div>
        <svg
          viewBox="${left - room} ${-high - room} ${right - left + 2 * room} ${high - low + 2 * room}"
          aria-hidden="true"
        >
          <g transform="scale(1 -1)">
            <${Terrain} terrain=${game.terrain} id="knocked-${game.terrain.indexOf(feature)}" />
            <path
              class="now"
              d=${areaPath([feature.outline])}
              transform="translate(${x} ${y}) rotate(${degrees} ${(left + right) / 2} ${(low + high) / 2})"
            />
          </g>
        </svg>
        <p class="small">It is on the dashed line. To put it back: ${steps.join(", ") || "a touch"}.</p>
        <button onClick=${follow}>Move it on the map</button>
      </section>
    `;
  });
}
