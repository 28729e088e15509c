// Tapping in real dice, of any number and any faces.
import { classes, html, useState } from "../../shared/ui.js";
import { IconButton } from "../icons.js";

const MOST_BUTTONS = 20;
// Each face's pips on a three by three grid.
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

export const Pips = ({ value }) => html`
  <svg viewBox="-0.9 -0.9 3.8 3.8" aria-hidden="true">
    ${PIPS[value - 1].map((place) => html`<circle cx=${place % 3} cy=${Math.floor(place / 3)} r="0.38" />`)}
  </svg>
`;

function Keypad({ faces, onRolled }) {
  const [value, setValue] = useState(0);
  // A digit that would make too large a number starts a new one.
  const type = (digit) => setValue(value * 10 + digit <= faces ? value * 10 + digit : digit);
  return html`
    <div class="faces">
      ${[1, 2, 3, 4, 5, 6, 7, 8, 9, 0].map((digit) => html`<button data-repeats onClick=${() => type(digit)}>${digit}</button>`)}
      <button class="primary enter" disabled=${!value} onClick=${() => onRolled(value)}>
        Enter ${value || ""}
      </button>
    </div>
  `;
}

export function Faces({ faces, onRolled }) {
  if (faces > MOST_BUTTONS) return html`<${Keypad} faces=${faces} onRolled=${onRolled} />`;
  const face = (_, n) => html`
    <button class="face" aria-label=${n + 1} onClick=${() => onRolled(n + 1)}>
      ${faces === 6 ? html`<${Pips} value=${n + 1} />` : n + 1}
    </button>
  `;
  return html`<div class="faces d${faces}">${Array.from({ length: faces }, face)}</div>`;
}

/** The last die sends them all. `onRolled([])` asks the app to roll. */
export function Dice({ dice, onRolled }) {
  const [rolled, setRolled] = useState([]);
  const add = (value) =>
    rolled.length + 1 < dice.length ? setRolled([...rolled, value]) : onRolled([...rolled, value]);
  const slot = (faces, n) =>
    html`<span class=${classes("slot", n === rolled.length && "next", n < rolled.length && "filled")}
      >${rolled[n] ?? `d${faces}`}</span
    >`;
  return html`
    ${
      dice.length > 1 &&
      html`
        <div class="slots">
          <p aria-live="polite">${dice.map(slot)}</p>
          <${IconButton}
            icon="erase"
            label="Take the last die back"
            data-repeats
            disabled=${!rolled.length}
            onClick=${() => setRolled(rolled.slice(0, -1))}
          />
        </div>
      `
    }
    <div
      role="group"
      aria-label="What the d${dice[rolled.length]} shows"
      data-repeats=${dice[rolled.length + 1] === dice[rolled.length] ? "" : undefined}
    >
      <${Faces}
        key=${dice[rolled.length] > MOST_BUTTONS && rolled.length}
        faces=${dice[rolled.length]}
        onRolled=${add}
      />
    </div>
    <button onClick=${() => onRolled([])}>Roll for me</button>
  `;
}
