// Draws marks: the ruleset's, and the page's own in the same vocabulary, which add a `role` for their look.
import { classes, html } from "../../shared/ui.js";
import { ahead, areaPath, bearing, circlePath, clamp, distance, last, linePath } from "../geometry.js";
import { pieceNamed } from "../places.js";
import { Base, Nose, dieRadius, tokenRadius } from "./tokens.js";

/** Fades with distance like a torch's beam, so that many arcs do not wash the board out. */
function Arc({ mark, points: [at], viewport, id }) {
  const radius = mark.radius * viewport.scale;
  const [from, to] = [-0.5, 0.5].map((side) =>
    ahead(at, viewport.angle(mark.facing) + side * mark.spread, radius),
  );
  const wedge = `M${at}L${from}A${radius} ${radius} 0 ${+(mark.spread > 180)} 1 ${to}Z`;
  return html`
    <radialGradient id=${id} gradientUnits="userSpaceOnUse" cx=${at[0]} cy=${at[1]} r=${radius}>
      ${[1, 0.45, 0.18, 0.06].map((glow, n) => html`<stop offset=${n / 3} stop-opacity=${glow} />`)}
    </radialGradient>
    <path class="beam" d=${mark.spread >= 360 ? circlePath(at, radius) : wedge} fill="url(#${id})" />
  `;
}

/** A range from a rectangular base is that rectangle, grown. */
function Ring({ mark, points: [at], viewport: { scale, angle } }) {
  const radius = mark.radius * scale;
  if (!mark.around) return html`<path class="line" d=${circlePath(at, radius)} />`;
  const [length, width] = mark.around.map((side) => side * scale + 2 * radius);
  const place = `translate(${at}) rotate(${angle(mark.facing)})`;
  return html`<rect
    class="line"
    transform=${place}
    x=${-length / 2}
    y=${-width / 2}
    width=${length}
    height=${width}
    rx=${radius}
  />`;
}

/** The head stops short of the piece or ghost that it points at. */
function Arrow({ mark, points, viewport }) {
  const end = last(points);
  const [clearance, size] = [Math.max(9, viewport.scale * 0.6), mark.role === "errand" ? 14 : 9];
  const shaft = points.filter(
    (point, n) => n === 0 || points.slice(n).some((later) => distance(later, end) > clearance + size),
  );
  if (distance(last(shaft), end) <= clearance + size) return null;
  const back = bearing(end, last(shaft));
  const tip = ahead(end, back, clearance);
  return html`
    <path class="line" d=${linePath([...shaft, ahead(tip, back, size * 0.7)])} />
    <path class="head" d=${areaPath([[tip, ahead(tip, back - 28, size), ahead(tip, back + 28, size)]])} />
  `;
}

function Ghost({ mark, points: [at], viewport, game }) {
  const piece = pieceNamed(game, mark.piece);
  if (!piece) return null;
  const { scale } = viewport;
  const drawn =
    Math.max(1, (2 * tokenRadius({ piece }, scale)) / (Math.min(piece.width, piece.length) * scale)) * scale;
  return html`
    <g transform="translate(${at}) rotate(${viewport.angle(mark.facing)})">
      <${Base} piece=${piece} scale=${drawn} />
      <${Nose} reach=${(piece.length / 2) * drawn + 1} />
    </g>
  `;
}

function Point({ mark, points: [at], viewport }) {
  const radius = dieRadius(viewport.scale);
  return html`
    <g transform="translate(${at})">
      <rect x=${-radius} y=${-radius} width=${2 * radius} height=${2 * radius} rx=${radius / 3} />
      <text font-size=${radius * 1.4} dy="0.36em">${mark.label}</text>
    </g>
  `;
}

/** A runner stands on his own noise, so the outer ripples clear any figure's token and its glow. */
function Noise({ points: [at], viewport }) {
  const step = clamp(viewport.scale * 0.5, 6.5, 14);
  return [0.4, 1.4, 2.4, 3.4].map(
    (n) => html`<path class="line" opacity=${1.25 - n / 5} d=${circlePath(at, n * step)} />`,
  );
}

const Line = ({ points }) => html`<path class="line" d=${linePath(points)} />`;
const Spot = ({ points: [at] }) => html`<path class="head" d=${circlePath(at, 4)} />`;

const KINDS = {
  area: ({ points }) => html`<path class="wedge" d=${areaPath([points])} />`,
  arc: Arc,
  ring: Ring,
  route: Line,
  line: Line,
  arrow: Arrow,
  noise: Noise,
  point: Point,
  spot: Spot,
  ghost: Ghost,
};
const ORDER = Object.keys(KINDS);

/** `lit` names the pieces in focus: their marks stand out, and other pieces' fade. */
export function Marks({ marks, game, viewport, lit }) {
  const drawn = marks.filter((mark) => KINDS[mark.kind] && mark.points.length);
  drawn.sort((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind));
  return drawn.map(
    (mark, n) => html`
      <g class=${classes("mark", mark.kind, mark.tone, mark.role, lit.includes(mark.piece) && "lit")}>
        <${KINDS[mark.kind]}
          mark=${mark}
          points=${mark.points.map(viewport.toScreen)}
          viewport=${viewport}
          game=${game}
          id="mark-${n}"
        />
      </g>
    `,
  );
}
