// The selected piece: what it is, what it can do, and how it stands to each enemy.
import { classes, html } from "../../shared/ui.js";
import { usePlay } from "../context.js";
import { IconButton } from "../icons.js";
import { isUpstairs, pieceNamed } from "../places.js";
import { Emblem } from "../sides.js";
import { Actions, Odds, actionsOf } from "./actions.js";
import { UnitOrders } from "./unit.js";
import { WhyUnseen } from "./unseen.js";

const TRACKING = {
  covered: ["covered", "plain"],
  missing: ["missing", "warning"],
  unseen: ["not seen", "warning"],
};
// In the list of enemies. Tapping one gives the rest.
const MOST_ODDS = 3;
const SIGHT = { clear: "In sight", partial: "Partly seen", blocked: "No sight" };
const COVER = { obscured: "obscured", hard: "hard cover", trench: "in a trench" };

export const Badge = ({ text, tone = "plain" }) => html`<span class="badge ${tone}">${text}</span>`;

export function Badges({ piece }) {
  const { units, game } = usePlay();
  const badges = [
    piece.out ? [piece.out, "warning"] : !piece.place && ["not deployed", "warning"],
    piece.place && !game.pause && TRACKING[piece.tracking],
    piece.moved !== null && [`moved ${units.length(piece.moved)}`, "accent"],
    ...[...new Set([...piece.badges, ...(piece.out ? [] : piece.status)])]
      .filter((badge) => badge !== piece.out)
      .map((badge) => [badge]),
    isUpstairs(game, piece) && [`${units.length(piece.place.z)} up`],
    piece.figures > 1 && [`${piece.figures} figures`],
    piece.secret && ["secret"],
  ];
  return html`<span class="badges"
    >${badges.filter(Boolean).map(([text, tone]) => html`<${Badge} text=${text} tone=${tone} />`)}</span
  >`;
}

/** `back` is the verdict the other way, which says whether the enemy has spotted this piece. */
export function VerdictBadges({ verdict, back }) {
  const { game } = usePlay();
  const either = (key) => verdict[key] || back?.[key];
  // Where there is a danger map, being spotted is the news. Elsewhere it is usual, and its lack is.
  const spotted = game.has_danger_map && either("spotted");
  const unspotted = !game.has_danger_map && verdict.spotted === false && verdict.sight !== "blocked";
  return html`
    <span class="badges">
      <${Badge} text=${SIGHT[verdict.sight]} tone=${verdict.sight === "blocked" ? "plain" : "accent"} />
      ${verdict.sight !== "blocked" && COVER[verdict.cover] && html`<${Badge} text=${COVER[verdict.cover]} />`}
      ${spotted && html`<${Badge} text="spotted" tone="danger" />`}
      ${unspotted && html`<${Badge} text="not spotted" tone="warning" />`}
      ${either("too_close") && html`<${Badge} text="too close to call" tone="warning" />`}
      ${either("overruled") && html`<${Badge} text="overruled" tone="warning" />`}
    </span>
  `;
}

export function Enemies({ piece }) {
  const { game, measured, focus, looks } = usePlay();
  const { verdicts = [], back = [] } = measured.data ?? {};
  const pairs = verdicts.map((verdict, n) => ({
    verdict,
    back: back[n],
    enemy: pieceNamed(game, verdict.target),
  }));
  const row = ({ verdict, back, enemy }) => html`
    <li key=${enemy.name}>
      <button
        class=${classes("entry", verdict.sight === "blocked" && "faint")}
        onClick=${() => focus.compare(piece.name, enemy.name)}
      >
        <${Emblem} look=${looks.get(enemy.side)} />
        <span>
          <b>${enemy.name}</b> <${VerdictBadges} verdict=${verdict} back=${back} />
          ${verdict.sight !== "blocked" && html`<${Odds} odds=${verdict.odds.slice(0, MOST_ODDS)} />`}
        </span>
        <strong>${verdict.distance}</strong>
      </button>
    </li>
  `;
  const rows = pairs
    .filter(({ enemy }) => enemy)
    .sort((a, b) => a.verdict.range - b.verdict.range)
    .map(row);
  return (
    rows.length > 0 &&
    html`<section>
      <ul class=${classes("entries", measured.stale && "stale")} aria-label="Ranges">
        ${rows}
      </ul>
    </section>`
  );
}

export function PieceCard({ piece, children }) {
  const { game, focus, looks, umpire, openSheet } = usePlay();
  // A line is about two pieces, and its reason is in their verdict.
  const own = game.marks.filter((mark) => mark.piece === piece.name && mark.kind !== "line");
  const reasons = new Set(own.map(({ why }) => why));
  const free = umpire && !game.prompt && !game.pause;
  const enter = (kind) => () => focus.enter({ kind, piece: piece.name, via: [] });
  return html`
    <section class="stack" aria-label=${piece.name}>
      <div>
        <div class="titled">
          <${Emblem} look=${looks.get(piece.side)} />
          <h2>${piece.name}</h2>
          ${
            actionsOf(game, piece.name, true).length > 0 &&
            html`<button class="quiet" onClick=${() => openSheet({ kind: "piece", name: piece.name })}>
              More
            </button>`
          }
          <${IconButton} icon="close" label="Deselect" onClick=${() => focus.select(null)} />
        </div>
        <p class="muted small">${piece.about || piece.side} <${Badges} piece=${piece} /></p>
      </div>
      ${[piece.notes, ...reasons].filter(Boolean).map((text) => html`<p class="small">${text}</p>`)}
      <${WhyUnseen} piece=${piece} />
      <${Actions} actions=${actionsOf(game, piece.name, false)}>
        ${free && piece.start && html`<button class="choice" onClick=${enter("redraw")}>Redraw the path</button>`}
        ${free && !piece.place && !piece.out && html`<button class="choice" onClick=${enter("place")}>Put it on the board</button>`}
      <//>
      ${free && html`<${UnitOrders} piece=${piece} />`}
      ${children}
    </section>
  `;
}
