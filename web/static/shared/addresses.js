// @ts-check
// A computer may be on several networks, and cannot tell which one the other device is on.
import { html } from "./ui.js";

/** @param {{ ways: { address: string }[], chosen: number, onChoose: (way: number) => void }} props */
export function OtherAddresses({ ways, chosen, onChoose }) {
  if (ways.length < 2) return null;
  return html`
    <p class="muted small">If it does not load, try another of this computer’s addresses.</p>
    <div class="row" role="group" aria-label="Addresses">
      ${ways.map(
        ({ address }, way) =>
          html`<button aria-pressed=${String(way === chosen)} onClick=${() => onChoose(way)}>
            ${new URL(address).hostname}
          </button>`,
      )}
    </div>
  `;
}
