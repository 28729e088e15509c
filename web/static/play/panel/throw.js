// @ts-check
// Dice that the camera has read: shown for a moment, corrected by a tap, asked about when in doubt.
/** @import { Throw, ThrownDie } from "#view" */
import { post } from "../../shared/api.js";
import { classes, html, useState } from "../../shared/ui.js";
import { usePlay } from "../context.js";
import { Faces, Pips } from "./dice.js";

// The camera counts along the table's width, which each seat sees differently.
/** @type {Record<string, string>} */
const ORDERS = {
  near: "from left to right",
  far: "from right to left",
  left: "from the nearest to the furthest",
  right: "from the furthest to the nearest",
};

/** @param {{ count: number }} props */
export function ThrowHint({ count }) {
  const { settings } = usePlay();
  const order = ORDERS[settings.seat];
  return html`<p class="muted small">
    ${count > 1 ? `Throw them in view of the camera. They count ${order}, or as thrown one by one.` : "Throw it in view of the camera, or tap it in."}
  </p>`;
}

/** @param {number} count */
const diceOf = (count) => `${count} ${count === 1 ? "die" : "dice"}`;

/**
 * @param {readonly ThrownDie[]} read
 * @param {number} wanted
 * @param {number} chosen the die whose face is to be tapped, or -1
 */
function questionOf(read, wanted, chosen) {
  if (read.length > wanted)
    return `The camera read ${diceOf(read.length)}, and this roll takes ${wanted}. Throw again, or tap them in.`;
  const die = read[chosen];
  if (!die) return `That is ${read.length} of ${diceOf(wanted)}. Throw the rest, or tap them in.`;
  if (die.oddity === "emblem") return "What does the emblem count as?";
  if (die.value) return "What does this die show?";
  if (die.oddity === "cocked") return "This die is cocked. Throw it again, or tap what it counts as.";
  return "The camera cannot make this die out. What does it show?";
}

/** @param {{ thrown: Throw, wanted: number, onRolled: (dice: (number | null)[]) => void }} props */
export function Thrown({ thrown, wanted, onRolled }) {
  const { settings, complain } = usePlay();
  const { number, seconds } = thrown;
  const [tapped, setTapped] = useState({ number: 0, die: -1 });
  const dice = Array.from({ length: wanted }, (_, n) => (thrown.dice.length > wanted ? undefined : thrown.dice[n]));
  const lacking = dice.findIndex((die) => !die?.value);
  const chosen = tapped.number === number ? tapped.die : lacking;
  /** @param {{ die?: number, value?: number }} change */
  const correct = (change) => post("/api/throw", { number, ...change }).catch((problem) => complain(problem.message));

  /** @param {ThrownDie | undefined} die @param {number} n */
  const slot = (die, n) => html`
    <button
      class=${classes("face", !die?.value && "unread")}
      aria-label="Die ${n + 1}: ${die?.value ?? die?.oddity ?? "unread"}"
      aria-pressed=${n === chosen}
      onClick=${() => {
        setTapped({ number, die: n });
        if (seconds) correct({});
      }}
    >
      ${die?.oddity === "emblem" ? `★${die.value ?? ""}` : die?.value ? html`<${Pips} value=${die.value} />` : "?"}
    </button>
  `;
  const order = wanted > 1 ? ` Dice thrown together count ${ORDERS[settings.seat]}.` : "";
  return html`
    <div class="thrown" role="group" aria-label="What the camera read">${dice.map(slot)}</div>
    <p class=${chosen < 0 ? "muted small" : ""} aria-live="polite">
      ${chosen < 0 ? `Tap a die to correct it.${order}` : questionOf(thrown.dice, wanted, chosen)}
    </p>
    ${
      chosen >= 0 &&
      html`<div role="group" aria-label="What the d6 shows">
        <${Faces} faces=${6} onRolled=${(/** @type {number} */ value) => correct({ die: chosen, value })} />
      </div>`
    }
    ${
      lacking < 0
        ? html`<button
            key=${number}
            class=${classes("primary", seconds && "counting")}
            style=${{ "--seconds": `${seconds}s` }}
            onClick=${() => onRolled(dice.map((die) => die?.value ?? null))}
          >
            Go on
          </button>`
        : html`<button onClick=${() => onRolled([])}>Roll for me</button>`
    }
  `;
}
