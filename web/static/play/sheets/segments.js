import { html } from "../../shared/ui.js";

/** One of a few: `choices` are [value, label]. */
export const Segments = ({ label, choices, value, onChoose }) => html`
  <div class="setting" role="group" aria-label=${label}>
    <span>${label}</span>
    <div class="segments">
      ${choices.map(([each, text]) => html`<button aria-pressed=${each === value} onClick=${() => onChoose(each)}>${text}</button>`)}
    </div>
  </div>
`;
