// Every piece and its state, side by side.
import { classes, html } from "../../shared/ui.js";
import { usePlay } from "../context.js";
import { unitOf } from "../formations.js";
import { undeployed } from "../places.js";
import { Emblem } from "../sides.js";
import { Badges } from "./piece.js";

/** A piece that is not yet deployed is picked up, to be put on the board. */
function choose({ game, focus, umpire }, piece) {
  focus.select(piece.name);
  if (umpire && undeployed(game).includes(piece)) focus.enter({ kind: "place", piece: piece.name });
}

export function Roster() {
  const play = usePlay();
  const { game, looks } = play;
  const row = (piece) => html`
    <li key=${piece.name}>
      <button class=${classes("entry", piece.out && "faint")} onClick=${() => choose(play, piece)}>
        <${Emblem} look=${looks.get(piece.side)} />
        <span>
          <b>${piece.name}</b> <${Badges} piece=${piece} />
          ${piece.about && html`<small>${piece.about}</small>`}
        </span>
      </button>
    </li>
  `;
  return game.sides.map((side) => {
    const pieces = game.pieces.filter((piece) => piece.side === side);
    return html`
      <section aria-label=${side}>
        <h2 class="caption">
          ${side} · ${pieces.filter(({ place }) => place).length} of ${pieces.length} on the table
        </h2>
        <ul class="entries">
          ${pieces.map(row)}
        </ul>
      </section>
    `;
  });
}

/** A few pieces as buttons, under a caption. */
export function Chips({ caption, pieces }) {
  const play = usePlay();
  // A unit is one button.
  const chip = (piece) => {
    const unit = unitOf(play.game, piece).filter((each) => pieces.includes(each));
    return (
      unit[0] === piece &&
      html`<button key=${piece.name} onClick=${() => choose(play, piece)}>
        <${Emblem} look=${play.looks.get(piece.side)} />${unit.length > 1 ? `${piece.team} ×${unit.length}` : piece.name}
      </button>`
    );
  };
  return (
    pieces.length > 0 &&
    html`
      <section class="stack" aria-label=${caption}>
        <h2 class="caption">${caption}</h2>
        <div class="chips">${pieces.map(chip)}</div>
      </section>
    `
  );
}
