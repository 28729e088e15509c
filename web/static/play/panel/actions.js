// The ruleset's actions, as buttons. The page knows where each kind goes, and nothing of what it does.
import { classes, html } from "../../shared/ui.js";
import { usePlay } from "../context.js";

const MOST_STEPS = 3;
const LEAVING = { ruler: "Put the ruler away", name: "That is everyone" };

/** Sends an action, or first asks for the point or target that it `needs`. */
export async function take({ tap, focus }, action, aim) {
  if (action.needs && !aim) return focus.enter({ kind: "aim", id: action.id, piece: action.piece });
  if (await tap({ type: "act", action: action.id, piece: action.piece, ...aim })) focus.leave();
}

function percentage({ percent, fraction }) {
  // Rounding must not promise a certainty that the dice do not.
  if (percent < 0.5 && fraction !== "0") return "<1%";
  return percent >= 99.5 && fraction !== "1" ? ">99%" : `${Math.round(percent)}%`;
}

export function Odds({ odds }) {
  const chance = (each) =>
    html`<span title=${each.fraction}>${each.label} <b>${percentage(each)}</b></span>`;
  return odds.length > 0 && html`<span class="odds">${odds.map(chance)}</span>`;
}

/** A button with its odds and its reason under the label. */
export function Choice({ label, why, odds = [], primary, onClick }) {
  return html`
    <button
      class=${classes("choice", primary && "primary", (why || odds.length > 0) && "explained")}
      onClick=${onClick}
    >
      <span>${label}</span>
      <${Odds} odds=${odds} />
      ${why && html`<small>${why}</small>`}
    </button>
  `;
}

export function Actions({ actions, onTaken, children }) {
  const play = usePlay();
  const button = (action) => {
    const onClick = () => {
      take(play, action);
      onTaken?.();
    };
    return html`<${Choice}
      key="${action.id} ${action.piece}"
      ...${action}
      primary=${false}
      onClick=${onClick}
    />`;
  };
  return html`<div class="choices">${actions.map(button)}${children}</div>`;
}

/** Those that are not primary and answer no question: a piece's, or with null the game's. */
export const actionsOf = (game, piece, minor) =>
  game.actions.filter(
    (action) => action.piece === piece && action.minor === minor && !action.primary && !action.asks,
  );

/** Questions that can wait, each with its answers. */
export function Questions() {
  const { game } = usePlay();
  const questions = [...new Set(game.actions.map(({ asks }) => asks).filter(Boolean))];
  return questions.map(
    (text) => html`
      <section class="ask stack" key=${text} aria-label=${text}>
        <p>${text}</p>
        <${Actions} actions=${game.actions.filter(({ asks }) => asks === text)} />
      </section>
    `,
  );
}

function ModeSteps({ mode }) {
  const { tap, focus } = usePlay();
  const redraw = async () =>
    (await tap({ type: "redraw", piece: mode.piece, via: mode.via })) && focus.leave();
  return html`
    ${mode.kind === "redraw" && html`<button class="primary" onClick=${redraw}>${mode.via.length ? "Use this path" : "Shortest way"}</button>`}
    <button onClick=${focus.leave}>${LEAVING[mode.kind] ?? "Cancel"}</button>
  `;
}

/** The primary actions: those that fit under the panel, and the rest, which go in it. */
export function stepsOf(game) {
  const steps = game.actions.filter(({ primary, asks }) => primary && !asks);
  // While a miniature awaits a hand, nothing else should look like the next step.
  const first = steps
    .filter(({ id }) => !game.errands.length || id.startsWith("table:"))
    .slice(0, MOST_STEPS);
  return [first, steps.filter((step) => !first.includes(step))];
}

/** The primary actions, always in the same place under the thumb. */
export function NextSteps() {
  const play = usePlay();
  const { game, focus, umpire } = play;
  const button = (action, n) => html`
    <button
      key="${action.id} ${action.piece}"
      class=${classes(n === 0 && "primary")}
      onClick=${() => take(play, action)}
    >
      <span>${action.label}</span>
      <${Odds} odds=${action.odds} />
      ${n === 0 && action.why && !action.needs && html`<small>${action.why}</small>`}
    </button>
  `;
  const [steps] = stepsOf(game);
  return html`
    <footer class="next-steps">
      ${focus.mode ? html`<${ModeSteps} mode=${focus.mode} />` : steps.map(button)}
      ${!umpire && !focus.mode && html`<p class="caption">Players’ view</p>`}
    </footer>
  `;
}
