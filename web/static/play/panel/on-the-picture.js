// @ts-check
// The panel's part in playing on the picture: its switch, naming miniatures, and what a plain ruler can grow into.
import { html } from "../../shared/ui.js";
import { placeFigure } from "../board/handling.js";
import { usePlay } from "../context.js";
import { distance, spot } from "../geometry.js";
import { nameFigure, nextName, pieceOn } from "../naming.js";
import { undeployed } from "../places.js";
import { Segments } from "../sheets/segments.js";
import { Emblem } from "../sides.js";

/** @import { GameView, PieceView } from "#view" */
/** @import { Playing } from "../context.js" */

const MAPS = [
  ["picture", "Picture"],
  ["both", "Both"],
  ["drawing", "Drawing"],
];
const USUAL_SIDES = ["red", "blue"];
// Of those who are on the board already, and may have walked there.
const NEAREST_FEW = 4;

/** @param {string} side */
const firstName = (side) => `${side.charAt(0).toUpperCase()}${side.slice(1)} 1`;
/** @param {GameView} game */
const sidesFor = (game) =>
  [...new Set([...game.sides, ...USUAL_SIDES])].slice(0, Math.max(2, game.sides.length));
/** @param {string} side */
const naming = (side) => ({ kind: "name", side, name: firstName(side) });

export function PictureKey() {
  const { view, game, settings, picture, units } = usePlay();
  if (!view.camera.table_picture) return null;
  const { lean, corners_error: error } = view.camera.table_picture;
  const traced = game.terrain.length ? "Traced roofs and hills are in their places. Other raised" : "Raised";
  const choose = (/** @type {string} */ map) => settings.choose({ map });
  return html`
    <section class="stack picture-key">
      <${Segments} label="The map shows" choices=${MAPS} value=${settings.map} onChoose=${choose} />
      ${
        picture &&
        html`<p class="muted small">
          ${traced} things appear shifted away from the camera, by up to ${Math.round(lean * 100)}% of their height. Hatching is
          out of its sight. ${Boolean(error) && `With no anchor cards, a place may be out by ${units.length(error)}.`}
        </p>`
      }
    </section>
  `;
}

/** For a miniature that has been tapped, and that the game does not have there. */
export function WhoIsThis() {
  const play = usePlay();
  const { game, umpire, ruler, looks, focus } = play;
  const [base] = ruler.ends;
  if (!umpire || game.prompt || ruler.ends.length !== 1 || !base.radius || pieceOn(game, base)) return null;
  const gap = (/** @type {PieceView} */ { place }) => (place ? distance(spot(place), spot(base)) : 0);
  const strayed = game.pieces.filter((piece) => piece.place && piece.tracking !== "seen");
  strayed.sort((one, other) => gap(one) - gap(other));
  const pieces = [...undeployed(game), ...strayed.slice(0, NEAREST_FEW)];
  const chip = (/** @type {PieceView} */ piece) => html`
    <button key=${piece.name} onClick=${() => placeFigure(play, piece.name, [base.x, base.y])}>
      <${Emblem} look=${looks.get(piece.side)} />${piece.name}
    </button>
  `;
  const newcomer = (/** @type {string} */ side) => {
    function name() {
      nameFigure(play, naming(side), [base.x, base.y]);
      focus.enter(naming(side));
    }
    return html`<button onClick=${name}>New: ${nextName(game, firstName(side))}</button>`;
  };
  if (!pieces.length && game.has_turns) return null;
  return html`
    <section class="ask stack" aria-label="Who is this?">
      <h2>Who is this?</h2>
      <div class="chips">${pieces.map(chip)}${!game.has_turns && sidesFor(game).map(newcomer)}</div>
    </section>
  `;
}

export function Naming() {
  const { game, focus } = usePlay();
  const { mode } = focus;
  const sides = sidesFor(game).map((side) => [side, side]);
  const chooseSide = (/** @type {string} */ side) => focus.enter(naming(side));
  const type = (/** @type {{currentTarget: HTMLInputElement}} */ { currentTarget: { value } }) =>
    focus.enter({ ...mode, typed: value, name: value.trim() || firstName(mode.side) });
  return html`
    <section class="ask stack" aria-label="Naming">
      <${Segments} label="Side" choices=${sides} value=${mode.side} onChoose=${chooseSide} />
      <label class="field">
        Name
        <input value=${mode.typed ?? ""} placeholder=${nextName(game, mode.name)} maxlength="70" onInput=${type} />
      </label>
      <p class="muted small">Each miniature that you tap gets the next number.</p>
    </section>
  `;
}

/** @param {Playing} play */
export const isJustMeasuring = ({ view, game, umpire }) =>
  umpire &&
  !game.has_turns &&
  view.camera.table_picture?.corners_error !== null &&
  game.pieces.every(({ tagged }) => !tagged) &&
  (view.camera.state === "photo" || !game.pieces.length);

export function Upgrades() {
  const play = usePlay();
  const { view, game, picture, focus } = play;
  const justMeasuring = isJustMeasuring(play);
  const allTagged = game.pieces.length > 0 && game.pieces.every(({ tagged }) => tagged);
  const mayName = picture && play.umpire && !game.has_turns && !allTagged;
  const byPhoto = justMeasuring && !view.camera.name;
  const link = (/** @type {string} */ step, /** @type {string} */ words) =>
    html`<a class="button choice" href="/setup#${step}">${words}</a>`;
  // With cards in the photo there are no corners to tap, and the rest is still to come.
  const isPlain = justMeasuring || (mayName && game.pieces.every(({ tagged }) => !tagged));
  const mayTrace = justMeasuring || (isPlain && !game.terrain.length);
  if (!mayName && !justMeasuring) return null;
  return html`
    <section class="choices upgrades" aria-label="Do more">
      ${byPhoto && link("measure", view.camera.table_picture ? "Take another photo" : "Take a photo")}
      ${mayName && html`<button class="choice" onClick=${() => focus.enter(naming(sidesFor(game)[0]))}>Name the figures</button>`}
      ${mayTrace && link("terrain", "Trace the terrain")}
      ${justMeasuring && link("print", "Print anchor cards")}
      ${isPlain && !view.camera.name && link("camera", "Use a live camera")}
    </section>
  `;
}
