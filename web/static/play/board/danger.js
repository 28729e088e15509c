// The danger map: the server's grid of cells, as two smooth shaded areas.
import { classes, html, useMemo } from "../../shared/ui.js";
import { areaPath } from "../geometry.js";

const [SNEAK, SPOTTED] = ["1", "2"];

/** The borders of the cells that hold one of the digits, as loops of cell corners. */
function outlines({ columns, rows, cells }, digits) {
  const holds = (x, y) => x >= 0 && x < columns && y >= 0 && y < rows && digits.includes(cells[y * columns + x]);
  const onward = new Map();
  const join = (from, to) => onward.set(String(from), [...(onward.get(String(from)) ?? []), to]);
  for (let y = 0; y < rows; y++) {
    for (let x = 0; x < columns; x++) {
      if (!holds(x, y)) continue;
      if (!holds(x, y - 1)) join([x, y], [x + 1, y]);
      if (!holds(x + 1, y)) join([x + 1, y], [x + 1, y + 1]);
      if (!holds(x, y + 1)) join([x + 1, y + 1], [x, y + 1]);
      if (!holds(x - 1, y)) join([x, y + 1], [x, y]);
    }
  }
  const loops = [];
  for (const ways of onward.values()) {
    while (ways.length) {
      const loop = [];
      for (let corner = ways.pop(); corner; corner = onward.get(String(corner)).pop()) loop.push(corner);
      loops.push(loop);
    }
  }
  return loops;
}

const mean = (loop) =>
  loop.map(([x, y], n) => [
    (x + loop[(n + 1) % loop.length][0]) / 2,
    (y + loop[(n + 1) % loop.length][1]) / 2,
  ]);

// Three means take the steps out of a slope, and still leave each cell's centre on its own side.
const smooth = (loop) => mean(mean(mean(loop)));

/** The smoothed area of those cells, as a path in table inches. */
export function areaOf(map, digits, table) {
  const toInches = ([x, y]) => [(x * table.width) / map.columns, (y * table.depth) / map.rows];
  return areaPath(outlines(map, digits).map((loop) => smooth(loop).map(toInches)));
}

export function Danger({ map, stale, table }) {
  const areas = useMemo(() => [SNEAK, SPOTTED].map((digit) => areaOf(map, digit, table)), [map]);
  return html`
    <g class=${classes("danger-map", stale && "stale")} aria-hidden="true">
      <pattern
        id="sneak"
        width="0.45"
        height="0.45"
        patternUnits="userSpaceOnUse"
        patternTransform="rotate(-45)"
      >
        <path d="M0 .225H.45" />
      </pattern>
      <path class="sneak" d=${areas[0]} fill="url(#sneak)" />
      <path class="spotted" d=${areas[1]} />
    </g>
  `;
}
