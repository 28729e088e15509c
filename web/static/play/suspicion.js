// @ts-check
// The defenders' suspicion, for the umpire: its shading on the board, and its key.
import { classes, html, useMemo, useState } from "../shared/ui.js";
import { areaOf } from "./board/danger.js";
import { usePlay } from "./context.js";
import { useFetched } from "./fetched.js";

/** Each shade lies on top of the fainter ones, so it covers its own digit and those above. */
const SHADES = { possible: "123", likely: "23", "very likely": "3" };

/**
 * @param {import("#view").GameView} game
 * @param {string} version
 */
export function useSuspicion(game, version) {
  const [wanted, show] = useState(false);
  const shown = wanted && game.has_suspicion_map;
  return { ...useFetched(shown ? "/api/suspicion" : null, version), shown, show };
}

export function SuspicionShading() {
  const { game, suspicion } = usePlay();
  const { data, stale } = suspicion;
  const areas = useMemo(() => Object.values(SHADES).map((digits) => areaOf(data, digits, game.table)), [data]);
  return html`
    <g class=${classes("suspicion-map", stale && "stale")} aria-hidden="true">
      ${areas.map((area) => html`<path d=${area} />`)}
    </g>
  `;
}

export function SuspicionKey() {
  const { shown, data, problem } = usePlay().suspicion;
  if (!shown) return null;
  const isEmpty = data && !/[^0]/.test(data.cells);
  const note = problem?.message ?? (isEmpty && "The defenders suspect nobody but those whom they can see.");
  return html`
    <section class="stack suspicion-key" aria-label="Suspicion map">
      ${
        note
          ? html`<p class="note">${note}</p>`
          : html`<p class="small">
              Where the defenders think that unseen raiders are:<br />
              ${Object.keys(SHADES).map((name, n) => html`<span style=${{ "--layers": n + 1 }}>${name}</span>`)}
            </p>`
      }
    </section>
  `;
}
