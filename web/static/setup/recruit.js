// Choosing a side, a profile and a name for a new figure.
import { html, useState } from "../shared/ui.js";
import { useBench } from "./bench.js";
import { Choice, Select, Text } from "./fields.js";
import { sidesOf, spoken } from "./words.js";

const ANOTHER = Symbol("another side");

/** The sides in use, and then the ruleset's own, until there are as many as it suggests. */
export function useSides() {
  const { scenario, catalogue, fixed_sides: fixed } = useBench();
  if (fixed) return catalogue.sides;
  const used = sidesOf(scenario);
  const spare = catalogue.sides.filter((side) => !used.includes(side));
  return [...used, ...spare.slice(Math.max(0, spare.length + used.length - catalogue.sides.length))];
}

export function useRecruit() {
  const { catalogue } = useBench();
  const sides = useSides();
  const [chosen, setChosen] = useState({});
  const side = chosen.side ?? sides[0];
  const presets = catalogue.presets.filter(({ keys }) => (keys.side ?? side) === side);
  const preset = presets.find(({ label }) => label === chosen.label) ??
    presets[0] ?? { label: "Figure", keys: {} };
  // A label may go on to describe the profile.
  const usualName = preset.label.split(/[,(:]/)[0].trim();
  return {
    sides: [...new Set([...sides, side])],
    presets,
    preset,
    usualName,
    typed: chosen.name ?? "",
    name: chosen.name?.trim() || usualName,
    keys: { ...preset.keys, side },
    choose: (change) => setChosen((before) => ({ ...before, ...change })),
  };
}

export function PickProfile({ recruit }) {
  const { fixed_sides: fixed } = useBench();
  const [naming, setNaming] = useState(false);
  const sides = recruit.sides.map((side) => [side, spoken(side)]);

  function chooseSide(side) {
    setNaming(side === ANOTHER);
    if (side && side !== ANOTHER) recruit.choose({ side, name: "" });
  }

  return html`
    <${Choice}
      label="Side"
      options=${fixed ? sides : [...sides, [ANOTHER, "Another"]]}
      value=${recruit.keys.side}
      onChoose=${chooseSide}
    />
    ${naming && html`<${Text} label="Name of the new side" value="" maxlength="80" onCommit=${(side) => chooseSide(side.trim())} />`}
    <${Select}
      label="Profile"
      options=${recruit.presets.map(({ label }) => [label, label])}
      value=${recruit.preset.label}
      onChoose=${(label) => recruit.choose({ label, name: "" })}
    />
    <label class="field">
      Name
      <input
        value=${recruit.typed}
        placeholder=${recruit.usualName}
        maxlength="70"
        onInput=${(event) => recruit.choose({ name: event.currentTarget.value })}
      />
    </label>
  `;
}
