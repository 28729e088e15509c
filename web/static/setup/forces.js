// Step 2: who is on the table.
import { classes, html, useState } from "../shared/ui.js";
import { upload, useBench, useLook } from "./bench.js";
import { useDroppedFiles } from "./dropping.js";
import { Choice, FileButton, Patient, Stepper, Text, Tick } from "./fields.js";
import { sideClass } from "./map.js";
import { PieceSheet } from "./piece.js";
import { PickProfile, useRecruit } from "./recruit.js";
import { Strangers } from "./strangers.js";
import { TAGGINGS, count, isTagged, sidesOf, spoken } from "./words.js";

export function ForcesStep() {
  const bench = useBench();
  const { scenario } = bench;
  const [look] = useLook(1200);
  // By its place in the roster, as its name may be the thing that is changed.
  const [opened, setOpened] = useState(null);
  const [imported, setImported] = useState(null);
  const seen = new Set(look?.pieces?.map((piece) => piece.name));

  async function importRoster(file) {
    const after = await bench.attempt(() => upload("roster", file));
    setImported(after);
    if (!after) return;
    const { added, changed } = after;
    const done = [
      added && `${count(added, "figure")} added`,
      changed.length && `${count(changed.length, "figure")} changed`,
    ];
    bench.say(`${file.name}: ${done.filter(Boolean).join(", ") || "nothing has changed"}.`);
  }

  useDroppedFiles(importRoster);

  return html`
    <section class="stack">
      <div class="row spread">
        <h1>Who is fighting?</h1>
        <${FileButton} onFile=${importRoster}>Import a list<//>
      </div>
      ${imported?.warnings.map((warning) => html`<p class="note warning">${warning}</p>`)}
      ${imported?.changed.length > 0 && html`<div class="note small">${imported.changed.map((change) => html`<p>${change}</p>`)}</div>`}
      <${Strangers} look=${look} />
    </section>
    <section class="stack roll">
      ${sidesOf(scenario).map((side) => html`<${Side} key=${side} side=${side} seen=${seen} onOpen=${setOpened} />`)}
      ${
        !scenario.pieces.length &&
        html`<div class="empty">
          <p><b>Nobody yet.</b> Add figures here, and each is given its own tag.</p>
          <p class="small">
            Or drop a file here: an army list from BattleScribe, New Recruit or Army Forge, or a spreadsheet
            with a column for <i>name</i> and one for <i>side</i>.
          </p>
        </div>`
      }
    </section>
    <aside class="card stack"><${Recruit} /></aside>
    ${scenario.pieces[opened] && html`<${PieceSheet} piece=${scenario.pieces[opened]} onClose=${() => setOpened(null)} />`}
  `;
}

function Side({ side, seen, onOpen }) {
  const { scenario, catalogue, fixed_sides: fixed, in_play: inPlay, edit } = useBench();
  const [renaming, setRenaming] = useState(false);
  const pieces = scenario.pieces.filter((piece) => piece.side === side);
  const rename = (to) => edit({ type: "rename-side", side, to }).then(() => setRenaming(false));
  return html`
    <div class=${classes("stack side", sideClass(scenario, side))}>
      <div class="row">
        <h2>${spoken(side)}</h2>
        <span class="muted">${count(pieces.length, "figure")}</span>
        ${!fixed && html`<button class="quiet small" onClick=${() => setRenaming(!renaming)}>Rename</button>`}
        ${!fixed && !inPlay && html`<button class="quiet small" onClick=${() => edit({ type: "remove-side", side })}>Remove all</button>`}
      </div>
      ${renaming && html`<${Text} label="Name of this side" value=${side} maxlength="80" onCommit=${rename} />`}
      ${catalogue.switches.filter((each) => each.of_sides).map((each) => html`<${SideTick} key=${each.key} about=${each} side=${side} />`)}
      <div class="roster">
        ${pieces.map(
          (piece) => html`
            <button class="tile" onClick=${() => onOpen(scenario.pieces.indexOf(piece))}>
              <b>${piece.name}</b>
              ${described(piece, catalogue) && html`<small>${described(piece, catalogue)}</small>`}
              <small class=${classes(seen.has(piece.name) && "seen")}>
                ${isTagged(piece) ? `Tag ${piece.aruco ?? piece.qr}` : "No tag"}${seen.has(piece.name) && " · in view"}
              </small>
            </button>
          `,
        )}
      </div>
    </div>
  `;
}

/** For an option that lists sides. */
function SideTick({ about, side }) {
  const { scenario, edit } = useBench();
  const listed = [scenario.options[about.key] ?? []].flat().map(String);
  const others = listed.filter((each) => each.toLowerCase() !== side.toLowerCase());
  function tick(on) {
    const sides = on ? [...others, side] : others;
    return edit({ type: "change-game", options: { [about.key]: sides.length ? sides : null } });
  }
  return html`<${Tick} label=${about.label} value=${others.length < listed.length} onTick=${tick} />`;
}

function described(piece, { fields }) {
  const said = ({ key, kind }) => {
    const [first] = [piece[key] ?? []].flat();
    return first && kind.startsWith("word") ? spoken(first) : first;
  };
  return fields.filter((field) => field.on_tile).map(said).filter(Boolean).join(" · ");
}

function Recruit() {
  const { scenario, edit, say } = useBench();
  const recruit = useRecruit();
  const [many, setMany] = useState(1);
  const [tagging, setTagging] = useState("aruco");
  const asTeam = recruit.preset.team && many > 1;

  async function add() {
    const keys = asTeam ? { ...recruit.keys, team: freeTeam(scenario, recruit.keys.side) } : recruit.keys;
    const added = await edit({ type: "add-pieces", name: recruit.name, keys, count: many, tagging });
    if (added)
      say(`Added ${many === 1 ? added.scenario.pieces.slice(-1)[0].name : `${many} × ${recruit.name}`}.`);
  }

  return html`
    <h2>Add figures</h2>
    <${PickProfile} recruit=${recruit} />
    <${Choice} label="Tracked by" options=${TAGGINGS} value=${tagging} onChoose=${setTagging} />
    ${tagging === "qr" && html`<p class="muted small">QR codes need three times the pixels: a 4K camera.</p>`}
    ${tagging === "none" && html`<p class="muted small">Tap each once on the picture, and a live camera follows it. Without one, you drag them.</p>`}
    <div class="across">
      <${Stepper} label="How many" value=${many} least=${1} onStep=${setMany} />
      <${Patient} class="primary" onClick=${add}>${asTeam ? "Add a team" : "Add"}<//>
    </div>
  `;
}

function freeTeam(scenario, side) {
  const teams = new Set(scenario.pieces.map((piece) => piece.team));
  for (let n = 1; ; n += 1) if (!teams.has(`${spoken(side)} team ${n}`)) return `${spoken(side)} team ${n}`;
}
