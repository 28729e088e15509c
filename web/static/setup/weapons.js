// @ts-check
// A model's weapons, under any names. A range holds for all who carry that weapon.
import { html } from "../shared/ui.js";
import { useBench } from "./bench.js";
import { Length, Text } from "./fields.js";

/** @param {string} name */
const plain = (name) => name.toLowerCase().replace(/[\s_-]+/g, "-");

/** @param {{label: string, value: string[], onSet: (weapons: string[]) => unknown}} props */
export function Weapons({ label, value, onSet }) {
  const { scenario, edit } = useBench();
  const armoury = scenario.weapons ?? {};
  /** @param {string} weapon */
  function row(weapon) {
    const listed = Object.keys(armoury).find((name) => plain(name) === plain(weapon)) ?? weapon;
    return html`
      <div class="across" key=${weapon}>
        <${Length}
          label="Range of ${weapon}"
          value=${armoury[listed]?.range}
          placeholder="0 for close combat"
          onCommit=${(/** @type {number} */ range) => edit({ type: "change-weapon", name: listed, range })}
        />
        <button aria-label="Remove ${weapon}" onClick=${() => onSet(value.filter((each) => each !== weapon))}>✕</button>
      </div>
    `;
  }
  /** @param {string} name */
  const add = (name) => name.trim() && onSet([...new Set([...value, name.trim()])]);
  return html`
    <div class="stack" role="group" aria-label=${label}>
      ${value.map(row)}
      <${Text} label="Add a weapon" value="" maxlength="80" onCommit=${add} />
    </div>
  `;
}
