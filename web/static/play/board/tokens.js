// The pieces and dice on the board.
import { classes, html } from "../../shared/ui.js";
import { between, clamp, distance, linePath, spot } from "../geometry.js";
import { isUpstairs, shownAt } from "../places.js";

const LEGIBLE_PX = 6.5;
const TRACKING = { covered: "covered", missing: "missing from its place", unseen: "not seen by the camera" };

/** Each piece that is drawn, with its place and the inches to its nearest neighbour. */
export function standingOn(game) {
  const all = game.pieces
    .map((piece) => ({ piece, place: shownAt(game, piece) }))
    .filter(({ place }) => place);
  const points = all.map(({ place }) => spot(place));
  const gapFrom = (point) =>
    points.reduce((gap, other) => (other === point ? gap : Math.min(gap, distance(point, other))), Infinity);
  return all.map((each, n) => ({ ...each, gap: gapFrom(points[n]) }));
}

/** A token is drawn larger than its base where there is room, to be read at arm's length. */
export function tokenRadius({ piece, gap = Infinity }, scale) {
  const base = (Math.min(piece.width, piece.length) / 2) * scale;
  const wanted = clamp(scale * 0.66, 8.5, 20);
  return Math.max(Math.min(base * 0.85, 20), Math.min(wanted, gap * scale * 0.44), 3);
}

export function Base({ piece, scale }) {
  const [length, width] = [piece.length * scale, piece.width * scale];
  const corner = piece.round ? width / 2 : Math.min(3, width / 8);
  return html`<rect
    class="base"
    x=${-length / 2}
    y=${-width / 2}
    width=${length}
    height=${width}
    rx=${corner}
  />`;
}

export function Nose({ reach }) {
  const size = clamp(reach * 0.55, 3, 8);
  return html`<path class="nose" d="M${reach + size * 1.25} 0L${reach - size / 2} ${size}V${-size}Z" />`;
}

function describe(piece, game) {
  const resuming =
    game.pause === "resuming" && piece.tracking && (piece.in_place ? "in place" : "not in place");
  return [piece.name, piece.side, isUpstairs(game, piece) && "upstairs", ...piece.badges, resuming || TRACKING[piece.tracking]]
    .filter(Boolean)
    .join(", ");
}

export function Token({ standing, game, look, viewport, state, onChoose }) {
  const { piece, place } = standing;
  const radius = tokenRadius(standing, viewport.scale);
  const reach = Math.max(radius, (piece.length / 2) * viewport.scale);
  const halo = Math.max(reach, (piece.width / 2) * viewport.scale) + 5;
  const awaited = game.pause === "resuming" && piece.tracking && !piece.in_place;
  const doubt = !game.pause && TRACKING[piece.tracking] && piece.tracking;
  const onKeyDown = (event) => ["Enter", " "].includes(event.key) && onChoose(piece, event);
  const control = onChoose && {
    role: "button",
    tabindex: 0,
    onKeyDown,
    onClick: (event) => event.detail === 0 && onChoose(piece, event),
  };
  return html`
    <g
      class=${classes("piece", `side-${look.colour}`, state, doubt, awaited && "awaited", piece.out && "out", piece.secret && "secret", piece.active && "active", piece.spent && "spent")}
      style=${{ transform: `translate(${place.x}px, ${place.y}px)` }}
      role="img"
      aria-label=${describe(piece, game)}
      data-piece=${piece.name}
      ...${control}
    >
      <g transform=${viewport.upright}>
        <circle class="halo" r=${halo} />
        <g transform="rotate(${viewport.angle(place.facing)})">
          <${Base} piece=${piece} scale=${viewport.scale} />
          <${Nose} reach=${reach} />
        </g>
        <path class="token" d=${look.shape} transform="scale(${radius})" />
        ${isUpstairs(game, piece) && html`<path class="nose" d="M0 -7L6 3H-6Z" transform="translate(${radius} ${-radius})" />`}
        ${radius >= LEGIBLE_PX && html`<text font-size=${radius * 0.98} dy="0.36em">${doubt === "missing" ? "?" : piece.initials}</text>`}
      </g>
    </g>
  `;
}

export const dieRadius = (scale) => clamp(scale * 0.42, 7, 20);

export function Die({ die, viewport }) {
  const radius = dieRadius(viewport.scale);
  const unread = die.value === null && die.colour === "red";
  return html`
    <g
      class=${classes("die", die.colour, unread && "unread")}
      transform="translate(${viewport.toScreen(spot(die))})"
      role="img"
      aria-label="${die.colour} die, ${die.value ?? "unread"}"
    >
      <rect x=${-radius} y=${-radius} width=${2 * radius} height=${2 * radius} rx=${radius / 3} />
      <text font-size=${radius * 1.4} dy="0.36em">${unread ? "?" : die.value}</text>
    </g>
  `;
}

/** The handle that turns the selected piece. */
export const Knob = ({ from, at }) => html`
  <g class="knob">
    <path d=${linePath([between(from, at, 0.55), at])} />
    <g transform="translate(${at})">
      <circle r="10" />
      <path d="M3.5 3.5A5 5 0 1 1 5-1M5.5-5V-.5H1" />
    </g>
  </g>
`;
