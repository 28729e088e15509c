// Beside the board: whatever needs the players first, then what they have chosen to look at.
import { NewRaid } from "../../shared/new-raid.js";
import { html, useLayoutEffect, useRef } from "../../shared/ui.js";
import { usePlay } from "../context.js";
import { SuspicionKey } from "../suspicion.js";
import { undeployed } from "../places.js";
import { ReportLink } from "../report-link.js";
import { PausePhoto, PhotoButton, Thumbnail } from "../sheets/camera.js";
import { Actions, Questions, actionsOf, stepsOf } from "./actions.js";
import { DangerKey } from "./danger-key.js";
import { Errand, Resuming } from "./errand.js";
import { HowKnown, WhichIs } from "./following.js";
import { Latest, Log } from "./log.js";
import { Knocked } from "./knocked.js";
import { Notices, UnknownTags, WithoutCards } from "./notices.js";
import { Naming, PictureKey, Upgrades, WhoIsThis, isJustMeasuring } from "./on-the-picture.js";
import { PairCard } from "./pair.js";
import { Enemies, PieceCard } from "./piece.js";
import { Prompt, SoFar, Targets } from "./prompt.js";
import { Chips, Roster } from "./roster.js";
import { Unfinished } from "./unfinished.js";
import { EnemyUnits, UnitAnswer } from "./unit.js";
import { WhereIs } from "./unseen.js";

function Ending() {
  const { umpire, openSheet } = usePlay();
  return html`
    <section class="ask stack" aria-label="The game is over">
      <${ReportLink} look="primary" />
      <button onClick=${() => openSheet({ kind: "replay" })}>Watch the replay</button>
      ${umpire && html`<a class="button" href="/setup#games">Another game</a>`}
    </section>
    ${umpire && html`<${NewRaid} url=${(path) => `/api/setup/${path}`} note="This game stays saved." />`}
  `;
}

function Overview() {
  const play = usePlay();
  const { view, game, umpire } = play;
  const running = umpire && !game.outcome && !game.errands.length;
  return html`
    ${running && html`<${Chips} caption="Not yet on the table" pieces=${undeployed(game)} />`}
    <${WithoutCards} />
    <${Upgrades} />
    <${PictureKey} />
    ${view.camera.state === "photo" && umpire && !isJustMeasuring(play) && html`<section class="stack"><${PhotoButton} /></section>`}
    <${UnknownTags} />
    ${view.camera.simulated && game.turn === 0 && html`<p class="note">This table is simulated. Drag a miniature: a hand moves it, and the camera finds it.</p>`}
    ${!isJustMeasuring(play) && html`<${Thumbnail} />`}
    <${Latest} count=${6} />
    ${
      game.notes &&
      game.turn <= 1 &&
      html`<section class="stack">
        <h2 class="caption">${game.name}</h2>
        <p class="muted small notes">${game.notes}</p>
      </section>`
    }
  `;
}

function Selection() {
  const { game, focus } = usePlay();
  const { selected, other } = focus;
  if (other) return html`<${UnitAnswer} /><${PairCard} one=${selected} other=${other} />`;
  const notes = html`<${Notices} plain />`;
  const Ranges = game.has_units ? EnemyUnits : Enemies;
  if (selected)
    return html`<${PieceCard} piece=${selected}><${HowKnown} piece=${selected} />${notes}<//><${Ranges} piece=${selected} />`;
  return html`${notes}${!game.prompt && html`<${Overview} />`}`;
}

/** The game's own actions. If the next step is to choose a target, its targets are laid out to save a tap. */
function Orders() {
  const { game, focus } = usePlay();
  const [[next], more] = stepsOf(game);
  const isChosen = game.actions.some(({ id, piece }) => id === next?.id && piece === focus.selected?.name);
  const actions = [...more, ...actionsOf(game, null, false)];
  return html`
    ${next?.needs === "target" && !isChosen && html`<${Targets} action=${next} />`}
    ${actions.length > 0 && html`<section class="whole"><${Actions} actions=${actions} /></section>`}
  `;
}

function Paused() {
  const { game } = usePlay();
  return html`
    ${game.pause === "resuming" && html`<${Resuming} />`}
    <${Notices} />
    ${game.pause === "resuming" && html`<${Thumbnail} />`}
    <${PausePhoto} />
  `;
}

function Now() {
  const { game, focus } = usePlay();
  const action = focus.mode?.action;
  if (action) return html`<${Targets} action=${action} />`;
  if (focus.mode?.kind === "name") return html`<${Naming} />`;
  if (game.pause) return html`<${Paused} />`;
  // Whoever taps a piece that is not the one to act wants its ranges, more than the orders.
  const ordersFirst = !focus.selected || (focus.selected.active && !focus.other);
  return html`
    ${game.prompt && html`<${Prompt} prompt=${game.prompt} />`}
    <${SoFar} lines=${game.so_far} />
    ${game.outcome && html`<${Ending} />`}
    ${game.errands.length > 0 && html`<${Errand} errand=${game.errands[0]} />`}
    <${WhoIsThis} />
    <${Questions} />
    <${WhichIs} />
    <${WhereIs} />
    <${Notices} />
    <${DangerKey} />
    <${SuspicionKey} />
    ${ordersFirst && html`<${Orders} />`}
    <${Selection} />
    ${!ordersFirst && html`<${Orders} />`}
  `;
}

const PANELS = { roster: Roster, log: Log };

export function Panel() {
  const { game, focus } = usePlay();
  const panel = useRef();
  const subject = [
    focus.panel,
    focus.selected?.name,
    focus.other?.name,
    focus.mode?.kind,
    game.prompt?.text,
    game.errands[0]?.piece,
  ];
  useLayoutEffect(() => panel.current.scrollTo(0, 0), subject);
  return html`<aside class="panel" ref=${panel}><${Unfinished} /><${Knocked} /><${PANELS[focus.panel] ?? Now} /></aside>`;
}
