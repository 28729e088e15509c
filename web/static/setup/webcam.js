// @ts-check
// What can be set on a webcam.
import { post } from "../shared/api.js";
import { html } from "../shared/ui.js";
import { url, useBench } from "./bench.js";
import { Patient } from "./fields.js";

const SIZES = ["3840 × 2160", "2560 × 1440", "1920 × 1080", "1280 × 720"];

/** @param {{ look: { webcam: { size: number[] | null } | null }, onChange: () => void }} props */
export function WebcamSettings({ look, onChange }) {
  const { attempt } = useBench();
  if (!look.webcam) return null;
  /** @param {object} setting */
  const set = (setting) => attempt(() => post(url("webcam"), setting)).then(onChange);
  /** @param {{ currentTarget: HTMLSelectElement }} event */
  const choose = ({ currentTarget: { value } }) => set({ size: value ? value.split("×").map(Number) : null });
  return html`
    <div class="across lopsided">
      <label class="field">
        Picture size
        <select value=${look.webcam.size?.join(" × ") ?? ""} onChange=${choose}>
          <option value="">The largest that is fast enough</option>
          ${SIZES.map((size) => html`<option value=${size}>${size}</option>`)}
        </select>
      </label>
      <${Patient} onClick=${() => set({ focus: true })}>Focus again<//>
    </div>
  `;
}
