// A guided move, and the guide for setting the table out again after a pause.
import { html } from "../../shared/ui.js";
import { usePlay } from "../context.js";
import { correction, hintFor } from "../hints.js";
import { pieceNamed } from "../places.js";
import { Emblem } from "../sides.js";
import { Actions, actionsOf } from "./actions.js";

const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export function Errand({ errand }) {
  const { game, settings, units, looks, focus } = usePlay();
  const piece = pieceNamed(game, errand.piece);
  const { text, missed } = hintFor(errand, piece, { game, settings, units });
  const others = game.errands.length - 1;
  return html`
    <section class="ask errand stack" aria-label="Guided move">
      <h2 class="titled">
        <${Emblem} look=${looks.get(piece.side)} /><span>${piece.name}</span>
        ${others > 0 && html`<small>then ${others} more</small>`}
      </h2>
      ${text && html`<p class=${missed ? "hint missed" : "hint"} aria-live="polite">${capital(text)}</p>`}
      ${errand.why && html`<p class="muted">${errand.why}</p>`}
      ${missed && focus.selected !== piece && html`<${Actions} actions=${actionsOf(game, piece.name, false)} />`}
    </section>
  `;
}

export function Resuming() {
  const { game, settings, units, looks, umpire } = usePlay();
  const watched = game.pieces.filter((piece) => piece.place && piece.tracking && !piece.secret);
  const awaited = watched.filter((piece) => !piece.in_place);
  const line = (piece) => html`
    <li class="titled">
      <${Emblem} look=${looks.get(piece.side)} /><span>${piece.name}</span>
      <small
        >${piece.seen ? correction(piece.seen, piece.place, { game, settings, units }) : "not seen yet"}</small
      >
    </li>
  `;
  return html`
    <section class="ask stack" aria-label="Setting out">
      ${watched.length > 0 && html`<h2>${watched.length - awaited.length} of ${watched.length} pieces in place</h2>`}
      ${
        awaited.length > 0 &&
        html`<ul class="awaited">
          ${awaited.map(line)}
        </ul>`
      }
      <p class="muted">No move counts until play continues.</p>
      ${umpire && html`<a class="button" href="/setup#terrain">The terrain has shifted</a>`}
    </section>
  `;
}
