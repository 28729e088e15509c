// The table cut along the line between two pieces. Heights are stretched to be seen.
import { html } from "../../shared/ui.js";
import { usePlay } from "../context.js";
import { areaPath, clamp } from "../geometry.js";

const [WIDTH, HEIGHT, FLOOR, MARGIN] = [300, 92, 86, 16];
const LETTER_WIDTH = 6;

export function SideView({ view, one, other, verdict }) {
  const { looks, units } = usePlay();
  const { length, observer, target, stretches } = view;
  const tallest = Math.max(observer.top, target.top, ...stretches.map(({ height }) => height), 2);
  const x = (along) => MARGIN + ((WIDTH - 2 * MARGIN) * along) / (length || 1);
  const y = (height) => FLOOR - ((FLOOR - 20) * height) / tallest;
  const eye = [x(0), y(observer.top)];

  function block({ start, end, height, bottom, profile, kind }) {
    const [left, right, base] = [x(start), Math.max(x(end), x(start) + 2), y(bottom)];
    const tops = (profile.length ? profile : [height, height]).map((top, n, all) => [
      left + ((right - left) * n) / (all.length - 1),
      profile.length ? y(top) : Math.min(y(top), base - 2),
    ]);
    return html`<path class="block ${kind}" d=${areaPath([[...tops, [right, base], [left, base]]])} />`;
  }
  const figure = (piece, along, { feet, top }) => html`
    <rect
      class="figure side-${looks.get(piece.side).colour}"
      x=${x(along) - 4}
      y=${y(top)}
      width="8"
      height=${y(feet) - y(top)}
      rx="4"
    />
  `;
  const highFirst = [...stretches].sort((a, b) => b.height - a.height);
  const named = highFirst.find(({ name }) => name === verdict.blocker) ?? highFirst[0];
  const caption = named && `${named.name}, ${units.length(named.height)} high`;
  const half = named && Math.min(WIDTH, caption.length * LETTER_WIDTH) / 2;

  return html`
    <svg class="side-view" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="Side view: ${verdict.why}">
      ${highFirst.map(block)}
      <path class="gaze" d=${areaPath([[eye, [x(length), y(target.top)], [x(length), y(target.feet)]]])} />
      <path class="table-top" d="M0 ${FLOOR}H${WIDTH}" />
      ${figure(one, 0, observer)} ${figure(other, length, target)}
      ${named && html`<text x=${clamp(x((named.start + named.end) / 2), half, WIDTH - half)} y="13" text-anchor="middle">${caption}</text>`}
    </svg>
    <p class="ends"><span>${one.name}</span><span>${other.name}</span></p>
  `;
}
