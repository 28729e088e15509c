// A question that holds up the game. Its text is the headline; here are its reason and its answers.
import { html } from "../../shared/ui.js";
import { usePlay } from "../context.js";
import { Choice, Odds, take } from "./actions.js";
import { Dice } from "./dice.js";
import { Lines } from "./log.js";
import { ThrowHint, Thrown } from "./throw.js";

function Roll({ dice }) {
  const { view, tap } = usePlay();
  const answer = (rolled) => tap({ type: "answer", dice: rolled });
  if (view.throw) return html`<${Thrown} thrown=${view.throw} wanted=${dice.length} onRolled=${answer} />`;
  const { state, simulated } = view.camera;
  const readable = state === "tracking" && !simulated && dice.every((faces) => faces === 6);
  return html`
    ${readable && html`<${ThrowHint} count=${dice.length} />`}
    <${Dice} key="${view.moment} ${dice}" dice=${dice} onRolled=${answer} />
  `;
}

export function Prompt({ prompt }) {
  const { tap } = usePlay();
  const option = ({ id, ...rest }) =>
    html`<${Choice} key=${id} ...${rest} onClick=${() => tap({ type: "answer", option: id })} />`;
  return html`
    <section class="ask prompt stack" aria-label=${prompt.text}>
      ${prompt.why && html`<p>${prompt.why}</p>`}
      <${Odds} odds=${prompt.odds} />
      ${
        prompt.options.length
          ? html`<div class="choices">${prompt.options.map(option)}</div>`
          : html`<${Roll} dice=${prompt.dice} />`
      }
    </section>
  `;
}

export const SoFar = ({ lines }) =>
  lines.length > 0 &&
  html`<section class="stack">
    <h2 class="caption">So far</h2>
    <${Lines} lines=${[...lines].reverse()} />
  </section>`;

export function Targets({ action }) {
  const play = usePlay();
  const option = ({ id, ...rest }) =>
    html`<${Choice} key=${id} ...${rest} onClick=${() => take(play, action, { target: id })} />`;
  return html`
    <section class="ask whole stack" aria-label=${action.label}>
      <h2 class="caption">${action.label}</h2>
      ${action.why && html`<p class="small">${action.why}</p>`}
      <${Odds} odds=${action.odds} />
      ${action.targets.length > 0 && html`<div class="choices">${action.targets.map(option)}</div>`}
    </section>
  `;
}
