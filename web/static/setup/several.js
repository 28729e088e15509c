// @ts-check
// Several cameras on one table: which are in use, and which one the guide is showing.
import { html } from "../shared/ui.js";
import { showCamera } from "./bench.js";
import { Patient } from "./fields.js";

/** @typedef {{ camera: string | null, cameras: string[] }} Look */

const MOST_CAMERAS = 4;

/** @param {{ look: Look, onChange: () => void }} props */
export function CameraTabs({ look, onChange }) {
  if (!(look.cameras?.length > 1)) return null;
  /** @param {string} name */
  const tab = (name) => {
    const show = () => {
      showCamera(name);
      onChange();
    };
    return html`<button aria-pressed=${String(name === look.camera)} onClick=${show}>${name}</button>`;
  };
  return html`<div class="row" role="group" aria-label="Cameras in use">${look.cameras.map(tab)}</div>`;
}

/** @param {{ look: Look, beside: boolean, onBeside: (beside: boolean) => void, onRemove: () => void }} props */
export function AddOrRemove({ look, beside, onBeside, onRemove }) {
  if (!look.camera) return null;
  return html`
    <div class="row">
      ${
        look.cameras.length < MOST_CAMERAS &&
        html`<button aria-pressed=${String(beside)} onClick=${() => onBeside(!beside)}>Add another camera</button>`
      }
      ${look.cameras.length > 1 && html`<${Patient} onClick=${onRemove}>Remove this one<//>`}
    </div>
    ${beside && html`<p class="note">Choose it now. Each camera must see three anchor cards that are not in a line.</p>`}
  `;
}
