// What a finger does to an outline. `rings` are the outline, its holes and any foot, as lists of [x, y].

const mapped = (rings, move) => rings.map((ring) => ring.map(move));

export const gap = ([x, y], [otherX, otherY]) => Math.hypot(x - otherX, y - otherY);
export const midway = ([x, y], [otherX, otherY]) => [(x + otherX) / 2, (y + otherY) / 2];

/** Where rings at that height appear in a picture of the table taken from `viewpoint`. */
export function asSeen(rings, height, [x, y, z]) {
  const swell = z / Math.max(z - height, z / 5);
  return mapped(rings, (point) => [x + (point[0] - x) * swell, y + (point[1] - y) * swell]);
}

export function boundsOf(ring) {
  const [xs, ys] = [0, 1].map((axis) => ring.map((point) => point[axis]));
  const [low, high] = [Math.min, Math.max].map((pick) => [pick(...xs), pick(...ys)]);
  return { low, high, middle: midway(low, high) };
}

export const shifted = (rings, from, to) =>
  mapped(rings, ([x, y]) => [x + to[0] - from[0], y + to[1] - from[1]]);

/** In radians, about the outline's middle. */
export function turnOf(rings, from, to) {
  const [cx, cy] = boundsOf(rings[0]).middle;
  return Math.atan2(to[1] - cy, to[0] - cx) - Math.atan2(from[1] - cy, from[0] - cx);
}

export function turned(rings, turn) {
  const [cx, cy] = boundsOf(rings[0]).middle;
  const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
  return mapped(rings, ([x, y]) => [
    cx + (x - cx) * cos - (y - cy) * sin,
    cy + (x - cx) * sin + (y - cy) * cos,
  ]);
}

/** With `removed` corners of one ring, from `index`, replaced by `added`. */
export const spliced = (rings, which, index, removed, ...added) =>
  rings.map((ring, n) =>
    n === which ? [...ring.slice(0, index), ...added, ...ring.slice(index + removed)] : ring,
  );

/** Each corner, and the middle of each side longer than `least`, where a corner can be added. */
export function handlesOf(rings, least) {
  return rings.flatMap((ring, which) =>
    ring.flatMap((at, index) => {
      const next = ring[(index + 1) % ring.length];
      const middle =
        gap(at, next) > least ? [{ at: midway(at, next), which, index: index + 1, isNew: true }] : [];
      return [{ at, which, index, isNew: false }, ...middle];
    }),
  );
}
