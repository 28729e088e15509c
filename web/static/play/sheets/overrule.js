// The players' word on how one piece stands to another.
import { html, useState } from "../../shared/ui.js";
import { usePlay } from "../context.js";
import { Segments } from "./segments.js";

const SIGHT = [
  ["clear", "Clear"],
  ["partial", "Partial"],
  ["blocked", "Blocked"],
];
const SPOTTED = [
  [true, "Yes"],
  [false, "No"],
];
const COVER = [
  ["none", "None"],
  ["obscured", "Obscured"],
  ["hard", "Hard"],
  ["trench", "Trench"],
];

export function Overrule({ verdict, onClose }) {
  const { tap, units } = usePlay();
  const { observer, target } = verdict;
  const [word, setWord] = useState({});
  const said = { ...verdict, ...word };
  const rule = async (what) => (await tap({ type: "overrule", observer, target, ...what })) && onClose();
  const choice = (key, label, choices) => html`
    <${Segments}
      label=${label}
      choices=${choices}
      value=${said[key]}
      onChoose=${(value) => setWord({ ...word, [key]: value })}
    />
  `;
  const taped = Math.round(units.fromInches(said.range) * 10) / 10;
  const step = (by) => html`
    <button
      onClick=${() => setWord({ ...word, range: units.toInches(Math.max(0, Math.round((taped + by) * 10) / 10)) })}
    >
      ${by > 0 ? `+${by}` : `−${-by}`}
    </button>
  `;
  return html`
    <p class="muted">${verdict.why}</p>
    ${choice("sight", "Sight", SIGHT)}
    ${(verdict.spotted !== null || verdict.too_close) && choice("spotted", "Spotted", SPOTTED)}
    ${verdict.cover && choice("cover", "Cover", COVER)}
    <div class="setting" role="group" aria-label="Range">
      <span>Range <output>${units.length(said.range)}</output></span>
      <div class="segments">${[-1, -0.1, 0.1, 1].map(step)}</div>
    </div>
    <p class="muted small">Your word stands until either piece moves.</p>
    <div class="choices">
      <button class="choice primary" disabled=${!Object.keys(word).length} onClick=${() => rule(word)}>
        Rule it so
      </button>
      ${verdict.overruled && html`<button class="choice" onClick=${() => rule({})}>Back to as measured</button>`}
    </div>
  `;
}
