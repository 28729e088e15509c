import { html } from "../../shared/ui.js";
import { usePlay } from "../context.js";

/** The danger map's key, and the choice between now and after the next move. */
export function DangerKey() {
  const { danger, umpire } = usePlay();
  if (!danger.when) return null;
  const choice = (when, label) =>
    html`<button aria-pressed=${danger.when === when} onClick=${() => danger.show(when)}>${label}</button>`;
  return html`
    <section class="stack danger-key" aria-label="Danger map">
      ${
        danger.piece && !danger.problem
          ? html`<p class="small">
              If <b>${danger.piece.name}</b> moved there:<br />
              <span class="spotted">spotted</span><span class="sneak">safe only by sneaking</span><br />
              <span class="muted">The way there is not judged.</span>
            </p>`
          : html`<p class="note">
              ${danger.problem?.message ?? "Tap a piece to see where it would be spotted."}
            </p>`
      }
      ${umpire && html`<div class="segments">${choice("now", "Now")} ${choice("later", "After they move")}</div>`}
    </section>
  `;
}
