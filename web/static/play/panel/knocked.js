// @ts-check
// Terrain that has been knocked: the map may follow it, or it goes back to where the map has it.
import { post } from "../../shared/api.js";
import { html, useEffect, useState } from "../../shared/ui.js";
import { Terrain } from "../board/terrain.js";
import { usePlay } from "../context.js";
import { areaPath, boundsOf } from "../geometry.js";
import { SEATS } from "../hints.js";
import { IconButton } from "../icons.js";

/** @typedef {{ name: string, by: [number, number], degrees: number }} Knock */

const LOOK_MS = 2500;
// Less is lost in the width of a finger.
const LEAST_INCHES = 0.15;
const LEAST_DEGREES = 3;

export function Knocked() {
  const { view, game, umpire, live, units, settings, complain } = usePlay();
  const seat = SEATS[/** @type {keyof typeof SEATS} */ (settings.seat)];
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
    const [midX, midY] = [(left + right) / 2, (low + high) / 2];
    const room = 2 * (Math.hypot(...by) + 1);
    const [wide, deep] = [seat.right, seat.away].map(
      ([east, north]) => Math.abs(east * (right - left) + north * (high - low)) + room,
    );
    const asSeated = [seat.right[0], -seat.away[0], seat.right[1], -seat.away[1], 0, 0].join(" ");
    const [x, y] = by;
    const [across, away] = [seat.right, seat.away].map(([east, north]) => x * east + y * north);
    const steps = [
      Math.abs(across) >= LEAST_INCHES && `${units.roughly(Math.abs(across))} to your ${across > 0 ? "left" : "right"}`,
      Math.abs(away) >= LEAST_INCHES && `${units.roughly(Math.abs(away))} ${away > 0 ? "towards" : "away from"} you`,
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
          viewBox="${-wide / 2} ${-deep / 2} ${wide} ${deep}"
          aria-hidden="true"
        >
          <g transform="matrix(${asSeated}) translate(${-midX} ${-midY})">
            <${Terrain} terrain=${game.terrain} id="knocked-${game.terrain.indexOf(feature)}" />
            <path
              class="now"
              d=${areaPath([feature.outline])}
              transform="translate(${x} ${y}) rotate(${degrees} ${midX} ${midY})"
            />
          </g>
        </svg>
        <p class="small">It is on the dashed line. To put it back: ${steps.join(", ") || "a touch"}.</p>
        <button onClick=${follow}>Move it on the map</button>
      </section>
    `;
  });
}
