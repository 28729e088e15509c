// One figure's sheet. Each change counts at once, and Undo takes it back.
import { Sheet } from "../shared/sheet.js";
import { html, useState } from "../shared/ui.js";
import { useBench } from "./bench.js";
import { Choice, Figure, Length, Select, Stepper, Text, Tick } from "./fields.js";
import { useSides } from "./recruit.js";
import { Weapons } from "./weapons.js";
import { TAGGINGS, isTagged, spoken, taggingOf } from "./words.js";

const SHAPES = [
  [false, "Round"],
  [true, "Oblong"],
];
const MOUNTS = [
  ["tab", "On a tab"],
  ["top", "On its roof"],
];

export function PieceSheet({ piece, onClose }) {
  const { scenario, catalogue, in_play: inPlay, edit, leave } = useBench();
  const sides = useSides();
  const [unsure, setUnsure] = useState(false);
  const [forTeam, setForTeam] = useState(false);
  const mates = scenario.pieces.filter(({ team, side }) => team && team === piece.team && side === piece.side);
  const set = (keys, team = false) => edit({ type: "change-piece", name: piece.name, keys, team });
  const setter = (key) => (value) =>
    set({ ...goneWith(key, catalogue.fields), [key]: value === "" ? null : value }, forTeam);
  const applies = (field) => Object.entries(field.only_with).every(([key, value]) => piece[key] === value);

  function remove() {
    // Undo would bring it back to the roster, and not to where it stood in the game.
    if (inPlay && !unsure) return setUnsure(true);
    onClose();
    return edit({ type: "remove-piece", name: piece.name });
  }

  return html`
    <${Sheet} title=${piece.name} onClose=${onClose} wide>
      ${mates.length > 1 && html`<${Tick} label="Change all ${mates.length} of ${piece.team} alike" value=${forTeam} onTick=${setForTeam} />`}
      <div class="halves">
        <div class="stack">
          <div class="across">
            <${Text} label="Name" value=${piece.name} maxlength="80" onCommit=${(name) => set({ name })} />
            <${Select}
              label="Side"
              options=${sides.map((side) => [side, spoken(side)])}
              value=${piece.side}
              onChoose=${setter("side")}
            />
          </div>
          ${catalogue.fields
            .filter(applies)
            .map(
              (field) =>
                html`<${RulesField}
                  key=${field.key}
                  field=${field}
                  value=${piece[field.key] ?? field.default}
                  onSet=${setter(field.key)}
                />`,
            )}
          <${Tick}
            label="Secret: kept from the players' view until revealed"
            value=${piece.secret}
            onTick=${setter("secret")}
          />
          <${Text} label="Notes" value=${piece.notes} maxlength="2000" onCommit=${setter("notes")} />
        </div>
        <div class="stack">
          <${Model} piece=${piece} setter=${setter} />
          <${Choice}
            label="Tracked by"
            options=${TAGGINGS}
            value=${taggingOf(piece)}
            onChoose=${(tagging) => edit({ type: "change-piece", name: piece.name, tagging })}
          />
          ${isTagged(piece) && html`<${Tag} piece=${piece} setter=${setter} />`}
        </div>
      </div>
      <div class="row spread">
        <button class="danger" onClick=${remove}>
          ${unsure ? "Tap again: it leaves the game" : "Remove"}
        </button>
        <button class="primary" onClick=${() => leave(onClose)}>Done</button>
      </div>
    <//>
  `;
}

/** The keys that no longer make sense once that one has changed, each as null. */
function goneWith(key, fields) {
  const own = fields.find((field) => field.key === key)?.clears ?? [];
  const dependent = fields.filter((field) => key in field.only_with).map((field) => field.key);
  return Object.assign({}, ...[...own, ...dependent].map((each) => ({ [each]: null, ...goneWith(each, fields) })));
}

/** One of the ruleset's own keys. */
function RulesField({ field: { kind, label, choices, placeholder }, value, onSet }) {
  if (kind === "count") return html`<${Stepper} label=${label} value=${value} least=${1} onStep=${onSet} />`;
  if (kind === "length") return html`<${Length} label=${label} value=${value} optional onCommit=${onSet} />`;
  if (kind === "weapons") return html`<${Weapons} label=${label} value=${value ?? []} onSet=${onSet} />`;
  if (kind === "word" || kind === "words") {
    const chosen = kind === "words" ? (value ?? []) : value;
    return html`<${Words} label=${label} words=${choices} value=${chosen} onSet=${onSet} />`;
  }
  const read = (text) => (kind === "digits" ? (text.match(/\d/g) ?? []).map(Number) : text);
  return html`<${Text}
    label=${label}
    value=${[value ?? []].flat().join(" ")}
    placeholder=${placeholder}
    maxlength="80"
    onCommit=${(text) => onSet(read(text))}
  />`;
}

/** One of the words, or, where the piece holds a list, any of them in the order tapped. */
function Words({ label, words, value, onSet }) {
  const options = words.map((word) => [word, spoken(word)]);
  if (!Array.isArray(value)) {
    return html`<${Select}
      label=${label}
      options=${[["", "—"], ...options]}
      value=${value ?? ""}
      onChoose=${onSet}
    />`;
  }
  const toggle = (word) =>
    onSet(value.includes(word) ? value.filter((each) => each !== word) : [...value, word]);
  return html`
    <div class="field" role="group" aria-label=${label}>
      ${label}
      <div class="row">
        ${value.map((word) => html`<button aria-pressed="true" onClick=${() => toggle(word)}>${spoken(word)} ✕</button>`)}
        <select
          key=${value.length}
          aria-label=${`Add to ${label}`}
          onChange=${(event) => toggle(event.currentTarget.value)}
        >
          <option>Add…</option>
          ${options.map(([word, said]) => !value.includes(word) && html`<option value=${word}>${said}</option>`)}
        </select>
      </div>
    </div>
  `;
}

function Model({ piece, setter }) {
  const setBase = setter("base_mm");
  const oblong = Array.isArray(piece.base_mm);
  const [width, length] = oblong ? piece.base_mm : [piece.base_mm, piece.base_mm];
  return html`
    <${Choice}
      label="Base"
      options=${SHAPES}
      value=${oblong}
      onChoose=${(now) => setBase(now ? [width, length] : width)}
    />
    <div class="across">
      <${Length} mm label="Width, mm" value=${width} onCommit=${(mm) => setBase(oblong ? [mm, length] : mm)} />
      ${oblong && html`<${Length} mm label="Length, mm" value=${length} onCommit=${(mm) => setBase([width, mm])} />`}
      <${Length} mm label="Height, mm" value=${piece.height_mm} onCommit=${setter("height_mm")} />
    </div>
  `;
}

function Tag({ piece, setter }) {
  return html`
    <${Choice} label="The tag goes" options=${MOUNTS} value=${piece.mount} onChoose=${setter("mount")} />
    <div class="across">
      ${
        piece.qr === null
          ? html`<${Figure} label="Tag number" value=${piece.aruco} onCommit=${setter("aruco")} />`
          : html`<${Text}
              label="The code's text"
              value=${piece.qr}
              maxlength="80"
              onCommit=${setter("qr")}
            />`
      }
      <${Length} mm label="Tag size, mm" value=${piece.tag_mm} onCommit=${setter("tag_mm")} />
    </div>
  `;
}
