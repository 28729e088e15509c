// Words on the board. Each takes the first free place near its subject; one that finds none is left out.
import { classes, html } from "../../shared/ui.js";
import { ahead, bearing, between, boundsOf, halfway, inside, spot } from "../geometry.js";
import { dieRadius, tokenRadius } from "./tokens.js";

// Past this many pieces the letters on the tokens must do, until the board is zoomed.
const FEW_PIECES = 20;
const NAMES_FROM_PX_PER_INCH = { few: 12, many: 30 };
// A label would hide a smaller ring than this, and so goes beside it.
const SMALL_RING_PX = 40;
const ruler = document.createElement("canvas").getContext("2d");
const widths = new Map();

function widthOf(text, size) {
  if (widths.size > 2000) widths.clear();
  if (!widths.has(text)) {
    ruler.font = `600 100px ${getComputedStyle(document.body).fontFamily}`;
    widths.set(text, ruler.measureText(text).width / 100);
  }
  return widths.get(text) * size;
}

/** Places are functions of the label's half width and half height. */
const on = (point) => () => point;
const beside = ([x, y], gap) => [
  (_, h) => [x, y + gap + h],
  (_, h) => [x, y - gap - h],
  (w) => [x + gap + w, y],
  (w) => [x - gap - w, y],
];

function placesFor(mark, { toScreen, scale, centre }) {
  const points = mark.points.map(toScreen);
  const [at] = points;
  if (mark.kind === "ring") {
    const reach = (mark.radius + (mark.around ? Math.min(...mark.around) / 2 : 0)) * scale;
    if (reach < SMALL_RING_PX) return beside(at, reach + 1);
    const first = bearing(at, centre);
    // Off to one side, since lines to the enemy mostly run towards the middle.
    return [-50, 50, -75, 75, -25, 25, 0, -110, 110, -145, 145, 180].map((turn) =>
      on(ahead(at, first + turn, reach)),
    );
  }
  if (mark.kind === "area") return [on(middleOf(points))];
  // The finger hides what is below it.
  if (mark.role === "dragged") return beside(at, 34).slice(1);
  if (points.length === 1) return beside(at, Math.max(12, scale * 0.8));
  const along = (...shares) =>
    points.length === 2 ? shares.map((share) => on(between(...points, share))) : [];
  // Sight lines fan out from one piece, so their labels are told apart best near the other end.
  const first = mark.role?.startsWith("sight") && !mark.urgent ? along(0.8, 0.7) : [];
  return [...first, on(halfway(points)), ...along(0.62, 0.38, 0.75, 0.25), ...beside(halfway(points), 14)];
}

function middleOf(points) {
  const { left, right, low, high } = boundsOf(points);
  return [(left + right) / 2, (low + high) / 2];
}

function terrainLabel({ name, outline, objective }, { toScreen }) {
  const points = outline.map(toScreen);
  const [x, y] = middleOf(points);
  const { low, high } = boundsOf(points);
  const within = [y, (y + high) / 2, (y + low) / 2]
    .map((level) => [x, level])
    .filter((point) => inside(point, [points]));
  const places =
    high - low > 24 && !objective
      ? within.map(on)
      : within.flatMap((point) => beside(point, (high - low) / 2 + 2).slice(0, 2));
  return {
    text: objective ? `★ ${name}` : name,
    look: classes("place-name", objective && "objective"),
    size: 0.72,
    places,
  };
}

/** Where there is no room to name each model, his unit is named. */
function unitNames(standing, lit, { toScreen, scale }) {
  const units = new Map();
  for (const each of standing) {
    const key = JSON.stringify([each.piece.side, each.piece.team ?? each.piece.name]);
    units.set(key, [...(units.get(key) ?? []), each]);
  }
  return [...units.values()]
    .filter((models) => !models.some(({ piece }) => lit.includes(piece.name)))
    .map((models) => {
      const points = models.map(({ place }) => toScreen(spot(place)));
      const { low, high } = boundsOf(points);
      const places = beside(middleOf(points), (high - low) / 2 + reachOf(models[0], scale) + 3).slice(0, 2);
      return { text: models[0].piece.team ?? models[0].piece.name, look: "name", size: 0.75, places };
    });
}

/** The most important first. */
function wanted({ game, standing, marks, lit, viewport }) {
  const { scale, toScreen } = viewport;
  const roomy = scale >= NAMES_FROM_PX_PER_INCH[standing.length <= FEW_PIECES ? "few" : "many"];
  const name = (each) => ({
    text: each.piece.name,
    look: classes("name", lit.includes(each.piece.name) && "lit"),
    size: lit.includes(each.piece.name) ? 0.9 : 0.75,
    places: beside(toScreen(spot(each.place)), reachOf(each, scale) + 3),
  });
  const tag = (mark) => ({
    text: mark.label,
    look: classes("tag", mark.tone, mark.role),
    size: 0.8,
    places: placesFor(mark, viewport),
    // The distance under a finger is wanted even in a crowd.
    always: mark.essential || mark.role === "dragged",
  });
  const isRepeat = (mark, n, all) =>
    mark.piece && all.slice(0, n).some(({ piece, label }) => piece === mark.piece && label === mark.label);
  const labelled = marks
    .filter((mark) => mark.label && mark.points.length && !["point", "arc"].includes(mark.kind))
    .filter((...each) => !isRepeat(...each));
  return [
    ...labelled.filter((mark) => mark.urgent).map(tag),
    ...standing.filter(({ piece }) => lit.includes(piece.name)).map(name),
    ...labelled.filter((mark) => !mark.urgent).map(tag),
    ...standing.filter(({ piece }) => roomy && !lit.includes(piece.name)).map(name),
    ...(game.has_units && !roomy ? unitNames(standing, lit, viewport) : []),
    ...game.terrain
      .filter(({ objective }) => roomy || objective)
      .map((feature) => terrainLabel(feature, viewport)),
  ];
}

const reachOf = (each, scale) =>
  Math.max(tokenRadius(each, scale) * 1.15, (Math.max(each.piece.width, each.piece.length) / 2) * scale);

export function Labels(board) {
  const { game, standing, marks, viewport, knob } = board;
  const { scale, toScreen, size } = viewport;
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  const box = ([x, y], w, h = w) => ({ x, y, w, h });
  const taken = [
    ...(knob ? [box(knob.at, 10)] : []),
    ...standing.map((each) => box(toScreen(spot(each.place)), reachOf(each, scale))),
    ...game.dice.map((die) => box(toScreen(spot(die)), dieRadius(scale))),
    ...marks
      .filter(({ kind }) => ["point", "ghost"].includes(kind))
      .map(({ points }) => box(toScreen(points[0]), dieRadius(scale) + 3)),
  ];
  const { left, right, low, high } = viewport.edges;
  const isFree = ({ x, y, w, h }) =>
    x - w >= Math.max(0, left - 8) &&
    x + w <= Math.min(size[0], right + 8) &&
    y - h >= Math.max(0, low - 8) &&
    y + h <= Math.min(size[1], high + 8) &&
    !taken.some((other) => Math.abs(other.x - x) < other.w + w && Math.abs(other.y - y) < other.h + h);

  return wanted(board).map(({ text, look, size: share, places, always }) => {
    const font = share * rem;
    const [w, h] = [widthOf(text, font) / 2 + 5, font * 0.72];
    const boxes = places.map((place) => box(place(w, h), w, h));
    const found = boxes.find(isFree) ?? (always && boxes[0]);
    if (!found) return null;
    taken.push(found);
    return html`
      <g class="label ${look}" transform="translate(${found.x} ${found.y})">
        <rect x=${-w} y=${-h} width=${2 * w} height=${2 * h} rx=${h} />
        <text font-size=${font} dy="0.35em">${text}</text>
      </g>
    `;
  });
}
