// The one line that says what to do next, and how far the camera can be trusted.
import { classes, html } from "../shared/ui.js";
import { usePlay } from "./context.js";
import { lengthOf } from "./geometry.js";
import { instruction } from "./hints.js";
import { Icon } from "./icons.js";

const CAMERA_STATES = {
  none: ["No camera", "plain"],
  photo: ["By photo", "plain"],
  searching: ["Searching", "warning"],
  tracking: ["Live", "good"],
  paused: ["Paused", "plain"],
  lost: ["Camera lost", "danger"],
};

function modeLine(mode, units) {
  if (mode.points?.length > 1) return `${units.length(lengthOf(mode.points))} from point to point.`;
  if (mode.kind === "ruler") return "Drag across the board, or tap two points.";
  if (mode.kind === "place") return `Tap where ${mode.piece} stands.`;
  if (mode.kind === "redraw") return `Tap the corners that ${mode.piece} went round.`;
  return `${mode.action.label}: ${mode.action.needs === "point" ? "tap a point on the board" : "choose one"}.`;
}

function headline({ game, focus, units, live }) {
  if (!live) return "Connection lost. Trying again…";
  if (focus.mode) return modeLine(focus.mode, units);
  const errand = !game.prompt && !game.pause && !game.outcome && game.errands[0];
  return errand ? instruction(errand, game) : game.headline;
}

function Health() {
  const { view, game, live, umpire, openSheet } = usePlay();
  const { state, trouble } = view.camera;
  const [word, tone] = live ? CAMERA_STATES[state] : ["Offline", "danger"];
  const count = (tracking) =>
    game.pieces.filter((piece) => piece.place && piece.tracking === tracking).length;
  const doubt = live && state === "tracking" && ["missing", "covered"].find(count);
  const text = doubt ? `${count(doubt)} ${doubt}` : word;
  const look = classes("health", tone === "good" && (trouble || doubt === "missing") ? "warning" : tone);
  const inside = html`<${Icon} name="camera" /><span>${text}</span>`;
  return umpire
    ? html`<button class=${look} aria-label="Camera: ${text}" onClick=${() => openSheet({ kind: "camera" })}>
        ${inside}
      </button>`
    : html`<p class="button ${look}">${inside}</p>`;
}

export const Headline = ({ above, text, tone, children }) => html`
  <header class="header ${tone}">
    <div>
      <p class="phase">${above.filter(Boolean).join(" · ")}</p>
      <h1 class=${classes(text.length > 52 && "long")} aria-live="polite">${text}</h1>
    </div>
    ${children}
  </header>
`;

export function Header() {
  const play = usePlay();
  const { game, live } = play;
  // Miniatures that are being guided may still be catching up with the turn before.
  const counted = game.turn > 0 && game.has_turns && !game.errands.length;
  const above = [counted && `Turn ${game.turn}`, game.phase];
  return html`
    <${Headline} above=${above} text=${headline(play)} tone=${live ? game.tone : "danger"}>
      <${Health} />
    <//>
  `;
}
