// Terrain, drawn in table inches. Each feature keeps its true outline, since the rules measure to it.
import { html, useMemo } from "../../shared/ui.js";
import { ahead, areaPath, bearing, between, circlePath, distance, linePath, nearest } from "../geometry.js";
import { alongEdge, chance, scatter } from "./scatter.js";

// What lies underneath is drawn first.
const ORDER = [
  "hill",
  "trench",
  "impassable",
  "clutter",
  "woods",
  "ruin",
  "hedge",
  "floor",
  "wall",
  "building",
  "smoke",
];

// An opening as tall as a figure is drawn as a door.
const DOOR_INCHES = 1.25;

const discs = (all, size = 1, shift = 0) =>
  all
    .map(({ at, radius }) => circlePath([at[0] + radius * shift, at[1] - radius * shift], radius * size))
    .join("");

const blocks = (all) =>
  areaPath(
    all.map(({ at, radius }) =>
      [0, 75, 180, 255].map((turn) => ahead(at, turn + 180 * chance(at, 4), radius)),
    ),
  );

/** A crown of five lobes. */
const crowns = (trees, size, shift) =>
  trees
    .map(({ at, radius }) => {
      const centre = [at[0] + radius * shift, at[1] - radius * shift];
      const lobe = (n) =>
        circlePath(ahead(centre, 72 * (n + chance(at, 5)), radius * size * 0.48), radius * size * 0.54);
      return [0, 1, 2, 3, 4].map(lobe).join("");
    })
    .join("");

function Shadow({ shape, height }) {
  const reach = Math.min(0.35, 0.08 + height * 0.1);
  return html`<path
    class="shadow"
    d=${shape}
    fill-rule="evenodd"
    transform="translate(${reach} ${-reach})"
  />`;
}

function Woods({ rings, density }) {
  const trees = density === "dense" ? scatter(rings, 1.1, 0.62) : scatter(rings, 1.6, 0.4);
  return html`
    <path class="shadow" d=${discs(trees, 1, 0.22)} />
    <path class="crown" d=${crowns(trees, 1, 0)} />
    <path class="lit" d=${crowns(trees, 0.56, -0.2)} />
  `;
}

function Hill({ shape, clip, foot }) {
  if (foot) return null;
  return html`
    <g clip-path=${clip}>
      ${[1.9, 1.2, 0.55].map((width) => html`<path class="slope" d=${shape} stroke-width=${width} />`)}
    </g>
  `;
}

/** With hachures, as on a map: they run down from the top. */
function Hillside({ outline, foot, holes }) {
  const few = (points) => points.filter((_, n) => n % Math.ceil(points.length / 120) === 0);
  const rim = few(alongEdge(outline, 0.2));
  const strokes = few(alongEdge(foot, 0.5)).map((low, n) => {
    const high = nearest(rim, (point) => point, low);
    return linePath([between(high, low, n % 2 ? 0.4 : 0), between(high, low, 0.88)]);
  });
  const shape = areaPath([foot, ...holes]);
  return html`
    <path class="ground" d=${shape} />
    <path class="hillside" d=${shape} />
    <path class="hachures" d=${strokes.join("")} />
  `;
}

/** Doors go last, as a window upstairs must not hide the way in. */
const Openings = ({ openings, clip }) =>
  [...openings]
    .sort((a, b) => b.bottom - a.bottom)
    .map(
      ({ at, width, bottom, top }) =>
        html`<path
          class=${top - bottom >= DOOR_INCHES ? "door" : "window"}
          d=${circlePath(at, width / 2)}
          clip-path=${clip}
        />`,
    );

const Ruin = ({ rings, shape, clip }) => html`
  <path class="rubble" d=${blocks(scatter(rings, 0.75, 0.24).filter(({ at }) => chance(at, 6) < 0.6))} />
  <path class="broken-wall" d=${shape} clip-path=${clip} />
`;

/** A hipped roof on four corners; any other plan gets a flat one with a parapet. */
function Building({ rings, shape, clip }) {
  const [ring] = rings;
  if (ring.length !== 4 || rings.length > 1)
    return html`<path class="parapet" d=${shape} clip-path=${clip} />`;
  const [a, b, c, d] =
    distance(ring[0], ring[1]) >= distance(ring[1], ring[2]) ? ring : [...ring.slice(1), ring[0]];
  const ends = [between(a, d, 0.5), between(b, c, 0.5)];
  const hip = Math.min(0.5, distance(a, d) / 2 / distance(...ends));
  const [p, q] = [between(...ends, hip), between(...ends, 1 - hip)];
  const faces = [
    [a, b, q, p],
    [b, c, q],
    [c, d, p, q],
    [d, a, p],
  ];
  const shade = (face) =>
    0.17 +
    0.17 * Math.cos(((bearing(between(p, q, 0.5), between(face[0], face[1], 0.5)) + 55) * Math.PI) / 180);
  return html`
    <g clip-path=${clip}>
      ${faces.map((face) => html`<path d=${areaPath([face])} opacity=${shade(face)} />`)}
      <path
        class="ridge"
        d=${[
          [a, p, d],
          [b, q, c],
          [p, q],
        ]
          .map(linePath)
          .join("")}
      />
    </g>
  `;
}

function Hedge({ rings }) {
  const bushes = rings
    .flatMap((ring) => alongEdge(ring, 0.3))
    .map((at) => ({ at, radius: 0.1 + 0.1 * chance(at, 7) }));
  return html`
    <path class="crown" d=${discs(bushes)} />
    <path
      class="lit"
      d=${discs(
        bushes.filter(({ at }) => chance(at, 8) < 0.5),
        0.55,
        -0.3,
      )}
    />
  `;
}

const DETAILS = {
  woods: Woods,
  hill: Hill,
  ruin: Ruin,
  building: Building,
  hedge: Hedge,
  wall: ({ shape, clip }) => html`<path class="stones" d=${shape} clip-path=${clip} />`,
  floor: ({ shape }) => html`<path d=${shape} fill="url(#boards)" fill-rule="evenodd" />`,
  trench: ({ shape }) => html`<path class="sandbags" d=${shape} />`,
  clutter: ({ rings }) => html`<path class="crates" d=${blocks(scatter(rings, 0.8, 0.36))} />`,
  smoke: ({ rings }) => html`<path class="puffs" d=${discs(scatter(rings, 0.9, 0.7))} />`,
  impassable: ({ shape }) => html`<path d=${shape} fill="url(#no-way)" fill-rule="evenodd" />`,
};

function Feature({ feature, id }) {
  const rings = [feature.outline, ...(feature.holes ?? [])];
  const shape = areaPath(rings);
  const casts = feature.height > 0 && !feature.foot && !["woods", "smoke", "ruin"].includes(feature.kind);
  const clip = `url(#${id})`;
  return html`
    <g class="feature ${feature.kind}">
      <clipPath id=${id}><path d=${shape} clip-rule="evenodd" /></clipPath>
      ${casts && html`<${Shadow} shape=${shape} height=${feature.kind === "hill" ? 0.5 : feature.height} />`}
      ${feature.foot && html`<${Hillside} ...${feature} />`}
      <path class="ground" d=${shape} />
      <${DETAILS[feature.kind]} rings=${rings} shape=${shape} clip=${clip} ...${feature} />
      ${feature.objective && html`<path class="objective" d=${shape} />`}
      <${Openings} openings=${feature.openings ?? []} clip=${clip} />
    </g>
  `;
}

/** Each drawing on one page needs an `id` of its own. */
export function Terrain({ terrain, id = "feature" }) {
  // Every view brings the terrain afresh, though it seldom changes.
  return useMemo(() => {
    const sorted = [...terrain].sort(
      (a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind) || a.height - b.height,
    );
    return html`
      <g class="terrain" aria-hidden="true">
        <pattern
          id="no-way"
          width="0.5"
          height="0.5"
          patternUnits="userSpaceOnUse"
          patternTransform="rotate(45)"
        >
          <path d="M0 .25H.5" />
        </pattern>
        <pattern id="boards" width="1" height="0.35" patternUnits="userSpaceOnUse">
          <path d="M0 0H1" />
        </pattern>
        ${sorted.map((feature, n) => html`<${Feature} feature=${feature} id="${id}-${n}" />`)}
      </g>
    `;
  }, [JSON.stringify(terrain)]);
}
