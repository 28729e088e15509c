// Step 1: the rules, and the size of the table.
import { html } from "../shared/ui.js";
import { useBench } from "./bench.js";
import { ConventionPicker } from "./conventions.js";
import { Choice, Figure, Length, Select, Text, Tick } from "./fields.js";
import { Plan } from "./map.js";
import { boundsOf } from "./outlines.js";
import { count, rounded, spoken } from "./words.js";

const PRESETS = {
  in: [
    ["2 × 2 ft", 24, 24],
    ["30 × 22″", 30, 22],
    ["3 × 3 ft", 36, 36],
    ["4 × 4 ft", 48, 48],
    ["60 × 44″", 60, 44],
    ["6 × 4 ft", 72, 48],
  ],
  cm: [
    [60, 60],
    [80, 80],
    [90, 90],
    [120, 90],
    [120, 120],
    [180, 120],
  ].map((cm) => [cm.join(" × "), ...cm]),
};
const LEAST_INCHES = 6;
const UNTITLED = "Untitled game";

export function TableStep() {
  const { scenario, in_play: inPlay, stranded = [], rulesets, units, edit, say } = useBench();
  const { table } = scenario;
  const change = (what) => edit({ type: "change-game", ...what });
  const strays = scenario.terrain.filter(({ outline }) => {
    const { low } = boundsOf(outline);
    return low[0] >= table.width || low[1] >= table.depth;
  });

  async function changeRules(ruleset) {
    if (ruleset === scenario.ruleset || !(await change({ ruleset })) || !scenario.pieces.length) return;
    say("The figures keep their names and tags, but not their profiles. Undo takes this back.", "warning");
  }

  return html`
    <section class="stack">
      <h1>What are you playing?</h1>
      <${GameName} />
      <${Choice}
        label="Rules"
        kind="described"
        options=${Object.entries(rulesets).map(([id, { title, about }]) => [id, html`${title}<small>${about}</small>`])}
        value=${scenario.ruleset}
        disabled=${inPlay}
        onChoose=${changeRules}
      />
      <${ConventionPicker} />
      <${Switches} change=${change} described />
      <${TableSize} table=${table} onResize=${(sides) => change({ table: sides })} />
      ${strays.length > 0 && html`<p class="note warning">${count(strays.length, "piece of terrain lies", "pieces of terrain lie")} beyond the edge of a table this small.</p>`}
      ${stranded.map((why) => html`<p class="note warning">${why} Undo takes this back.</p>`)}
      <${Options} change=${change} />
    </section>
    <aside class="stack preview">
      <${Plan} scenario=${scenario} />
      <p class="muted small">You stand on this side. Lines are ${units.roughly(units.grid)} apart.</p>
      ${!inPlay && html`<a class="button quiet" href="#games">Start from a sample instead</a>`}
    </aside>
  `;
}

/** `onResize` gets the width, the depth or both. */
export function TableSize({ table, onResize }) {
  const { units, say } = useBench();
  const inches = (length) => rounded(units.toInches(length), 3);
  const resize = (width, depth) => onResize({ width: inches(width), depth: inches(depth) });
  const side = (key) => (length) =>
    units.name === "in" && length > 0 && length < LEAST_INCHES
      ? say(`A table's ${key} is at least ${LEAST_INCHES}″. If that is feet, type ${length} ft.`, "danger")
      : onResize({ [key]: length });
  const preset = PRESETS[units.name].find(
    ([, width, depth]) => inches(width) === table.width && inches(depth) === table.depth,
  );
  return html`
    <${Choice}
      label="Size of the play area"
      kind="thirds"
      options=${PRESETS[units.name].map((each) => [each, each[0]])}
      value=${preset}
      onChoose=${([, width, depth]) => resize(width, depth)}
    />
    <div class="across">
      <${Length} label="Width" value=${table.width} onCommit=${side("width")} />
      <${Length} label="Depth" value=${table.depth} onCommit=${side("depth")} />
      <${Choice}
        label="Measured in"
        options=${[
          ["in", "in"],
          ["cm", "cm"],
        ]}
        value=${units.name}
        onChoose=${units.choose}
      />
    </div>
  `;
}

export function GameName() {
  const { scenario, edit } = useBench();
  // On a tablet, a name that has to be deleted first is a nuisance.
  return html`<${Text}
    label="Name of the game"
    value=${scenario.name === UNTITLED ? "" : scenario.name}
    placeholder=${UNTITLED}
    maxlength="80"
    onCommit=${(name) => edit({ type: "change-game", name: name.trim() || UNTITLED })}
  />`;
}

/** Those whose choices are `described`, or the rest. */
function Switches({ change, described = false }) {
  const { scenario, catalogue } = useBench();
  return catalogue.switches
    .filter(({ about, of_sides: ofSides }) => !ofSides && about.length > 0 === described)
    .map((each) => {
      const section = each.of_table ? "table" : "options";
      return html`<${Switch}
        key=${each.key}
        about=${each}
        value=${scenario[section][each.key] ?? each.default}
        onSet=${(value) => change({ [section]: { [each.key]: value === each.default ? null : value } })}
      />`;
    });
}

function Options({ change }) {
  const { scenario } = useBench();
  return html`
    <details class="card">
      <summary>Options and house rules</summary>
      <div class="stack">
        <${Switches} change=${change} />
        <${Length}
          mm
          label="Size of the dice, in mm"
          value=${scenario.table.die_mm}
          onCommit=${(mm) => change({ table: { die_mm: mm } })}
        />
      </div>
    </details>
  `;
}

function Switch({ about, value, onSet }) {
  const { units } = useBench();
  const measured = about.length ? `${about.label}, in ${units.name === "cm" ? "cm" : "inches"}` : about.label;
  const label = about.house ? `${measured} (house rule)` : measured;
  if (about.length) return html`<${Length} label=${label} value=${value} optional onCommit=${onSet} />`;
  if (about.about.length) {
    const options = about.choices.map((choice, n) => [choice, html`${spoken(choice)}<small>${about.about[n]}</small>`]);
    return html`<${Choice} label=${label} kind="described" options=${options} value=${value} onChoose=${onSet} />`;
  }
  if (about.choices.length) {
    const options = about.choices.map((choice) => [choice, spoken(choice)]);
    return html`<${Select} label=${label} options=${options} value=${value} onChoose=${onSet} />`;
  }
  if (typeof about.default === "boolean")
    return html`<${Tick} label=${label} value=${value} onTick=${onSet} />`;
  if (typeof about.default === "string")
    return html`<${Text} label=${label} value=${value} onCommit=${onSet} />`;
  return html`<${Figure} label=${label} value=${value} optional onCommit=${onSet} />`;
}
