// Each side's colour and shape, and the letters on a piece's token.
import { html } from "../shared/ui.js";

// Outlines about a unit circle. A colour always goes with the same shape.
const LOOKS = [
  { colour: "blue", shape: "M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0" },
  {
    colour: "red",
    shape: "M-.2-1.1Q0-1.3.2-1.1L1.1-.2Q1.3 0 1.1.2L.2 1.1Q0 1.3-.2 1.1L-1.1.2Q-1.3 0-1.1-.2Z",
  },
  { colour: "yellow", shape: "M-.88-.88H.88V.88H-.88Z" },
  { colour: "purple", shape: "M-1.1 0L-.55-.95H.55L1.1 0L.55.95H-.55Z" },
  { colour: "green", shape: "M-.92-.85H.92V.3L0 1.15L-.92.3Z" },
  { colour: "white", shape: "M0-1.2L1.15.8H-1.15Z" },
  { colour: "black", shape: "M0-1.15L1.1-.35L.68.95H-.68L-1.1-.35Z" },
];
const CUSTOMARY = { defenders: "red", infiltrators: "blue" };

/** A side that is named for a colour gets it. */
export function looksOf(sides) {
  const looks = new Map();
  const free = () => LOOKS.filter((look) => ![...looks.values()].includes(look));
  for (const side of sides) {
    const words = [CUSTOMARY[side], ...side.toLowerCase().split(/[^a-z]+/)];
    looks.set(
      side,
      free().find((look) => words.includes(look.colour)),
    );
  }
  sides.forEach((side, n) => looks.set(side, looks.get(side) ?? free()[0] ?? LOOKS[n % LOOKS.length]));
  return looks;
}

/** "guard-1" is G1, "guard-12" is 12, and "Vasquez" is Va. */
export function initials(name) {
  const [first, second = ""] = [...name];
  const number = name.match(/\d{1,2}$/)?.[0];
  if (!number) return first.toUpperCase() + second;
  return number.length > 1 || number === name ? number : first.toUpperCase() + number;
}

export const Emblem = ({ look }) => html`
  <svg class="emblem side-${look.colour}" viewBox="-1.3 -1.3 2.6 2.6" aria-hidden="true">
    <path d=${look.shape} />
  </svg>
`;
