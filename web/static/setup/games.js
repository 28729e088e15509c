// The start screen: saved games, a new one, and scenarios to start from.
import { IconButton } from "../play/icons.js";
import { get, post } from "../shared/api.js";
import { freshKey } from "../shared/keys.js";
import { Sheet } from "../shared/sheet.js";
import { classes, html, useEffect, useState } from "../shared/ui.js";
import { upload, url, useBench } from "./bench.js";
import { FileButton, Patient } from "./fields.js";
import { Plan } from "./map.js";
import { count, tableSize } from "./words.js";

const FIRST_STEP = "/setup?new#table";
const FIRST_FEW = 4;
const WHEN = { weekday: "short", day: "numeric", month: "short", hour: "numeric", minute: "2-digit" };

export function Games() {
  const bench = useBench();
  const [games, setGames] = useState({ saved: [], scenarios: [], unread: [] });
  const [unwanted, askAbout] = useState(null);
  useEffect(() => {
    bench.attempt(() => get(url("games"))).then((found) => found && setGames(found));
  }, []);

  const thenGo = (address, work) => bench.attempt(work).then((done) => done && location.assign(address));
  const begin = (sample) =>
    thenGo(FIRST_STEP, () =>
      post(url("edit", { new: "" }), { key: freshKey(), edit: { type: "begin", sample } }),
    );
  const open = (file) => thenGo(FIRST_STEP, () => upload("scenario", file, { new: "" }));
  const resume = (game) => thenGo("/", () => post(url("resume"), { game }));
  const shelf = (kind) => games.scenarios.filter(({ id }) => id.startsWith(kind));
  const { unfinished } = games;
  const isBusy = bench.playing || unfinished;

  async function remove() {
    const left = await bench.attempt(() => post(url("delete"), { kind: unwanted.kind, id: unwanted.id }));
    if (left) {
      setGames(left);
      bench.refresh();
    }
    askAbout(null);
  }

  return html`
    <main class="games stack">
      <header>
        <img src="/static/icon.svg" alt="" />
        <div>
          <h1>Table Umpire</h1>
          <p class="muted">Seven short steps from an empty table to a game.</p>
        </div>
      </header>
      ${games.trouble && html`<p class="note warning">${games.trouble}</p>`}
      <div class="row">
        ${bench.playing && html`<a class="button primary big" href="/">Back to ${bench.playing}</a>`}
        ${unfinished && html`<${Patient} class="primary big" onClick=${() => resume(unfinished.id)}>Go on with ${unfinished.name} (${unfinished.about})<//>`}
        ${games.draft && html`<a class=${classes("button big", !isBusy && "primary")} href=${FIRST_STEP}>Carry on setting up ${games.draft}</a>`}
        <${Patient} class=${classes("big", !isBusy && !games.draft && "primary")} onClick=${() => begin(null)}>New game<//>
        <a class="button big" href="/setup?new#measure">Just measure</a>
        <${FileButton} kind="big" onFile=${open}>Open a scenario file<//>
      </div>
      ${games.draft && html`<p class="muted small">If you set up another game, ${games.draft} is kept among your scenarios.</p>`}
      ${games.watched && html`<p class="note small">The camera still follows ${bench.playing}. Pause it from its menu before you clear the table.</p>`}
      <${SavedGames} saved=${games.saved} onResume=${resume} onDelete=${askAbout} />
      <${Shelf} title="Your scenarios" entries=${shelf("saved/")} onChoose=${begin} onDelete=${askAbout} />
      ${games.unread.map((fault) => html`<p class="note warning small">${fault}</p>`)}
      <${Shelf} title="Start from a sample" entries=${shelf("sample/")} onChoose=${begin} />
    </main>
    ${unwanted && html`<${Question} unwanted=${unwanted} onDelete=${remove} onKeep=${() => askAbout(null)} />`}
  `;
}

const LOSSES = {
  game: "The game, its replay and its photos will be gone for good.",
  scenario: "The scenario will be gone for good. Games that were started from it stay.",
};

const Question = ({ unwanted: { kind, name, about }, onDelete, onKeep }) => html`
  <${Sheet} title="Delete ${name}?" onClose=${onKeep}>
    <p class="muted">${about}</p>
    <p>${LOSSES[kind]}</p>
    <div class="across">
      <${Patient} class="danger" onClick=${onDelete}>Delete the ${kind}<//>
      <button class="primary" onClick=${onKeep}>Keep it</button>
    </div>
  <//>
`;

const Bin = ({ onDelete, ...unwanted }) => html`
  <${IconButton} icon="bin" label="Delete this ${unwanted.kind}" onClick=${() => onDelete(unwanted)} />
`;

const when = (game) => new Date(game.played * 1000).toLocaleString(undefined, WHEN);

function SavedGames({ saved, onResume, onDelete }) {
  const [all, setAll] = useState(false);
  if (!saved.length) return null;
  return html`
    <h2>Saved games</h2>
    <div class="tiles">
      ${saved.slice(0, all ? saved.length : FIRST_FEW).map(
        (game) => html`
          <div key=${game.id} class="shelved" role="group" aria-label=${game.name}>
            <${Patient} class="tile" onClick=${() => onResume(game.id)}>
              <b>${game.name}</b>
              <small>${game.about}</small>
              <small>${when(game)}</small>
            <//>
            <${Bin} ...${game} kind="game" about="${game.about} · ${when(game)}" onDelete=${onDelete} />
          </div>
        `,
      )}
    </div>
    ${!all && saved.length > FIRST_FEW && html`<button class="quiet" onClick=${() => setAll(true)}>Show all ${saved.length}</button>`}
  `;
}

function Shelf({ title, entries, onChoose, onDelete }) {
  const { rulesets, units } = useBench();
  if (!entries.length) return null;
  return html`
    <h2>${title}</h2>
    <div class="tiles">
      ${entries.map(
        ({ id, scenario }) => html`
          <div key=${id} class="shelved" role="group" aria-label=${scenario.name}>
            <${Patient} class="tile" onClick=${() => onChoose(id)}>
              <${Plan} scenario=${scenario} />
              <b>${scenario.name}</b>
              <small>${rulesets[scenario.ruleset].title} · ${tableSize(scenario.table, units)}</small>
              <small>${count(scenario.pieces.length, "figure")}</small>
            <//>
            ${onDelete && html`<${Bin} id=${id} name=${scenario.name} kind="scenario" about=${count(scenario.pieces.length, "figure")} onDelete=${onDelete} />`}
          </div>
        `,
      )}
    </div>
  `;
}
