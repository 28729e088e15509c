// What has happened, newest first.
import { html } from "../../shared/ui.js";
import { usePlay } from "../context.js";

export function Lines({ lines }) {
  return html`<ol class="lines">
    ${lines.map((line) => html`<li class=${line.tone}>${line.text}</li>`)}
  </ol>`;
}

export function Latest({ count }) {
  const { view } = usePlay();
  // Naming a force changes the set-up at every tap.
  const lines = view.log.filter((line, n) => line.kind !== "amend" || view.log[n + 1]?.kind !== "amend");
  return (
    view.log.length > 0 &&
    html`
      <section class="stack" aria-label="Latest">
        <h2 class="caption">Latest</h2>
        <${Lines} lines=${lines.slice(-count).reverse()} />
      </section>
    `
  );
}

export function Log() {
  const { view, game, umpire, tap, openSheet } = usePlay();
  const lines = [...view.log].reverse();
  const turns = [...new Set(lines.map(({ turn }) => turn))];
  return html`
    <section class="stack whole" aria-label="Log">
      <div class="choices">
        ${umpire && html`<button class="choice" disabled=${!view.can_undo || Boolean(game.pause)} onClick=${() => tap({ type: "undo" })}>Undo the last step</button>`}
        <button class="choice" onClick=${() => openSheet({ kind: "replay" })}>Replay</button>
      </div>
      ${turns.map(
        (turn) => html`
          <h2 class="caption">${turn ? `Turn ${turn}` : "Set-up"}</h2>
          <${Lines} lines=${lines.filter((line) => line.turn === turn)} />
        `,
      )}
    </section>
  `;
}
