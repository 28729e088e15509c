// @ts-check
// Ready-made options for a kind of game, and the players' own.
import { get, post } from "../shared/api.js";
import { html, useEffect, useState } from "../shared/ui.js";
import { upload, url, useBench } from "./bench.js";
import { FileButton, Select, Text } from "./fields.js";

/**
 * @typedef {object} Conventions
 * @property {string} name
 * @property {string} about
 * @property {string} ruleset
 * @property {string} units
 * @property {{width: number, depth: number}} table
 * @property {Record<string, unknown>} options
 * @property {string} [own] the file's name, if it is a player's
 */
/** @typedef {{key: string, default: unknown, of_table: boolean}} Switch */

const NONE = { conventions: /** @type {Conventions[]} */ ([]), faults: /** @type {string[]} */ ([]) };

export function ConventionPicker() {
  const { scenario, catalogue, in_play: inPlay, units, edit, attempt, say } = useBench();
  const [{ conventions, faults }, setShelf] = useState(NONE);
  const [naming, setNaming] = useState(false);
  const [chosen, setChosen] = useState("");
  const { ruleset } = scenario;
  const look = () => get(url("conventions", { ruleset }), null).then(setShelf, () => setShelf(NONE));
  useEffect(() => void look(), [ruleset]);
  if (!conventions.length) return null;

  /** @type {Switch[]} */
  const switches = catalogue.switches.filter((/** @type {Switch} */ each) => !each.of_table);
  /** @param {Record<string, unknown>} options */
  const whole = (options) => Object.fromEntries(switches.map(({ key }) => [key, options[key] ?? null]));
  /** @param {Conventions} set */
  const holds = (set) =>
    switches.every((each) => (set.options[each.key] ?? each.default) === (scenario.options[each.key] ?? each.default));
  const inForce = conventions.find((set) => set.name === chosen && holds(set)) ?? conventions.find(holds);

  /** @param {Conventions} set */
  async function use(set) {
    // The terrain and the miniatures of a game in play are on the table as it is.
    const table = inPlay ? {} : set.table;
    if (await edit({ type: "change-game", table, options: whole(set.options) })) units.choose(set.units);
    setChosen(set.name);
  }

  /** @param {string} name */
  async function save(name) {
    const options = Object.fromEntries(Object.entries(whole(scenario.options)).filter(([, value]) => value !== null));
    const table = { width: scenario.table.width, depth: scenario.table.depth };
    const set = { name, ruleset, units: units.name, table, options };
    const saved = await attempt(() => post(url("conventions"), set, {}));
    if (!saved) return;
    await look();
    setChosen(saved.name);
    setNaming(false);
    say(`${saved.name} is kept for other games.`);
  }

  /** @param {File} file */
  async function takeIn(file) {
    const set = await attempt(() => upload("conventions/file", file));
    await look();
    if (set?.ruleset === ruleset) await use(set);
    else if (set) say(`${set.name} is for other rules, and is kept with them.`, "warning");
  }

  /** @param {Conventions} set */
  async function forget({ name, own }) {
    if (confirm(`Delete ${name}?`)) await attempt(() => post(url("conventions/delete", { own }), {}, {})).then(look);
  }

  return html`
    <${Select}
      label="Conventions"
      options=${[...(inForce ? [] : [[-1, "As set under Options"]]), ...conventions.map(({ name }, n) => [n, name])]}
      value=${inForce ? conventions.indexOf(inForce) : -1}
      onChoose=${(/** @type {number} */ n) => conventions[n] && use(conventions[n])}
    />
    ${inForce?.about && html`<p class="muted small">${inForce.about}</p>`}
    ${faults.map((fault) => html`<p class="note warning">${fault}</p>`)}
    <div class="row">
      <button class="quiet small" onClick=${() => setNaming(!naming)}>Save as my own</button>
      <${FileButton} kind="quiet small" onFile=${takeIn}>Open a file<//>
      ${
        inForce?.own &&
        html`
          <a class="button quiet small" href=${url("conventions/file", { own: inForce.own })} download>Share</a>
          <button class="quiet small" onClick=${() => forget(inForce)}>Delete</button>
        `
      }
    </div>
    ${naming && html`<${Text} label="Name of these conventions" value="" maxlength="80" onCommit=${save} />`}
  `;
}
