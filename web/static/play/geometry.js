// Points are [x, y]. On the table they are inches with y up; on the screen, pixels with y down.

export const spot = ({ x, y }) => [x, y];
export const distance = (a, b) => Math.hypot(b[0] - a[0], b[1] - a[1]);
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const between = (a, b, share) => [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share];
export const bearing = (a, b) => ((Math.atan2(b[1] - a[1], b[0] - a[0]) * 180) / Math.PI + 360) % 360;
export const last = (list) => list[list.length - 1];

/** Degrees anticlockwise from one facing to the other, from -180 to 180. */
export const turnBetween = (facing, other) => ((((other - facing + 180) % 360) + 360) % 360) - 180;

export function ahead([x, y], degrees, length) {
  const angle = (degrees * Math.PI) / 180;
  return [x + length * Math.cos(angle), y + length * Math.sin(angle)];
}

export const lengthOf = (path) => path.slice(1).reduce((sum, point, n) => sum + distance(path[n], point), 0);

export function halfway(path) {
  let left = lengthOf(path) / 2;
  for (let n = 1; n < path.length; n++) {
    const leg = distance(path[n - 1], path[n]);
    if (leg > 0 && left <= leg) return between(path[n - 1], path[n], left / leg);
    left -= leg;
  }
  return path[0];
}

export function boundsOf(points) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  return { left: Math.min(...xs), right: Math.max(...xs), low: Math.min(...ys), high: Math.max(...ys) };
}

/** Whether a point is inside an outline and outside its holes. */
export function inside([x, y], rings) {
  let within = false;
  for (const ring of rings) {
    ring.forEach(([ax, ay], n) => {
      const [bx, by] = ring[(n + 1) % ring.length];
      if (ay > y !== by > y && x < ax + ((y - ay) / (by - ay)) * (bx - ax)) within = !within;
    });
  }
  return within;
}

/** The item whose point is nearest, if any is within `reach`. */
export function nearest(items, pointOf, point, reach = Infinity) {
  let found = null;
  for (const item of items) {
    const gap = distance(pointOf(item), point);
    if (gap <= reach) [found, reach] = [item, gap];
  }
  return found;
}

const pair = ([x, y]) => `${+x.toFixed(2)} ${+y.toFixed(2)}`;
export const linePath = (points) => `M${points.map(pair).join("L")}`;
export const areaPath = (rings) => rings.map((ring) => `${linePath(ring)}Z`).join("");

export function circlePath([x, y], radius) {
  const r = +radius.toFixed(2);
  return `M${pair([x - r, y])}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
}
