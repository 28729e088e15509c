// The one line that says what to do next, and how far the camera can be trusted.
import { classes, html } from "../shared/ui.js";
import { usePlay } from "./context.js";
import { movingWith } from "./formations.js";
import { instruction } from "./hints.js";
import { Icon } from "./icons.js";
import { nextName } from "./naming.js";
import { pieceNamed } from "./places.js";

const CAMERA_STATES = {
  none: ["No camera", "plain"],
  photo: ["By photo", "plain"],
  searching: ["Searching", "warning"],
  tracking: ["Live", "good"],
  paused: ["Paused", "plain"],
  lost: ["Camera lost", "danger"],
};

function rulerLine({ ruler: { ends, length, waiting }, picture, units }) {
  const [from, to] = ends.map(({ radius }) => (radius ? "base" : "point"));
  if (length !== null) return `${units.length(length)} from ${from} to ${to}.`;
  if (waiting && to) return "Measuring…";
  if (!picture) return "Drag across the board, or tap two points.";
  return from ? "Tap another miniature, or a point." : "Tap two miniatures, or drag between two points.";
}

function modeLine(play) {
  const { mode } = play.focus;
  if (mode.kind === "ruler") return rulerLine(play);
  if (mode.kind === "name") return `Tap ${nextName(play.game, mode.name)}.`;
  const placing = mode.kind === "place" && !play.picture && movingWith(play, pieceNamed(play.game, mode.piece));
  if (placing.length > 1) return `Tap where the front of ${placing[0].team} goes.`;
  if (mode.kind === "place") return `Tap where ${mode.piece} stands.`;
  if (mode.kind === "redraw") return `Tap the corners that ${mode.piece} went round.`;
  return `${mode.action.label}: ${mode.action.needs === "point" ? "tap a point on the board" : "choose one"}.`;
}

function headline(play) {
  const { game, focus, live } = play;
  if (!live) return "Connection lost. Trying again…";
  if (focus.mode) return modeLine(play);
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
