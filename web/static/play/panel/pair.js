// Two pieces: the range, the verdict each way with its reason, and the heights between them.
import { classes, html } from "../../shared/ui.js";
import { usePlay } from "../context.js";
import { IconButton } from "../icons.js";
import { Odds } from "./actions.js";
import { EyeView } from "./eye-view.js";
import { VerdictBadges } from "./piece.js";
import { SideView } from "./side-view.js";

function Verdict({ verdict }) {
  const { game, umpire, openSheet } = usePlay();
  const { observer, target } = verdict;
  return html`
    <div class="verdict">
      <div>
        <h3>${observer} to ${target}</h3>
        <${VerdictBadges} verdict=${verdict} />
      </div>
      ${
        umpire &&
        !game.prompt &&
        html`<button
          aria-label="Overrule ${observer} to ${target}"
          onClick=${() => openSheet({ kind: "overrule", verdict })}
        >
          Overrule
        </button>`
      }
      <p class="small">${verdict.why} <${Odds} odds=${verdict.odds} /></p>
    </div>
  `;
}

export function PairCard({ one, other }) {
  const { measured, focus, units } = usePlay();
  if (!measured.data)
    return html`<section class="muted">${measured.problem?.message ?? "Measuring…"}</section>`;
  const {
    verdicts: [verdict],
    back: [back],
    side_view: sideView,
  } = measured.data;
  return html`
    <section class=${classes("stack", measured.stale && "stale")} aria-label="${one.name} and ${other.name}">
      <div class="titled">
        <p class="range">
          ${verdict.distance}
          ${verdict.error > 0.005 && html`<small> ± ${units.length(verdict.error)}</small>`}
        </p>
        <${IconButton} icon="swap" label="Select ${other.name}" onClick=${() => focus.select(other.name)} />
        <${IconButton} icon="close" label="Back to ${one.name}" onClick=${focus.back} />
      </div>
      <${SideView} view=${sideView} one=${one} other=${other} verdict=${verdict} />
      <${EyeView} verdict=${verdict} />
    </section>
    <section class=${classes("stack", measured.stale && "stale")}>
      <${Verdict} verdict=${verdict} />
      <${Verdict} verdict=${back} />
    </section>
  `;
}
