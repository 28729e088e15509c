// Where trees, rubble and bushes go on a terrain feature. The same outline always gets the same ones.
import { between, boundsOf, distance, inside } from "../geometry.js";

// A forest the size of the table gets larger trees, not thousands of them.
const MOST = 400;

/** A fixed number from 0 to 1 for a place. */
export function chance([x, y], salt) {
  const wave = Math.sin(x * 127.1 + y * 311.7 + salt * 74.7) * 43758.5453;
  return wave - Math.floor(wave);
}

/** Discs {at, radius} on a shaken honeycomb, each wholly inside. `fill` is the radius as a share of the spacing. */
export function scatter(rings, spacing, fill) {
  const { left, right, low, high } = boundsOf(rings[0]);
  const step = Math.max(spacing, Math.sqrt(((right - left) * (high - low)) / MOST));
  const discs = [];
  for (let row = 0, y = low + step * 0.45; y < high; row++, y += step * 0.85) {
    for (let x = left + step * (row % 2 ? 0.95 : 0.45); x < right; x += step) {
      const at = [x + (chance([x, y], 1) - 0.5) * step * 0.45, y + (chance([x, y], 2) - 0.5) * step * 0.45];
      const fits = (r) =>
        [
          [r, 0],
          [-r, 0],
          [0, r],
          [0, -r],
        ].every(([dx, dy]) => inside([at[0] + dx, at[1] + dy], rings));
      const full = step * fill * (0.75 + 0.45 * chance(at, 3));
      const radius = [full, full * 0.6].find((r) => fits(r * 0.85));
      if (radius) discs.push({ at, radius });
    }
  }
  return discs;
}

/** Points round an outline, about `spacing` apart. */
export function alongEdge(ring, spacing) {
  return ring.flatMap((corner, n) => {
    const next = ring[(n + 1) % ring.length];
    const count = Math.min(MOST, Math.max(1, Math.round(distance(corner, next) / spacing)));
    return Array.from({ length: count }, (_, step) => between(corner, next, step / count));
  });
}
