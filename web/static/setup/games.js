// The start screen: saved games, a new one, and scenarios to start from.
import { get, post } from "../shared/api.js";
import { classes, html, useEffect, useState } from "../shared/ui.js";
import { freshKey, upload, url, useBench } from "./bench.js";
import { FileButton, Patient } from "./fields.js";
import { Plan } from "./map.js";
import { RULESETS, count, tableSize } from "./words.js";

const FIRST_STEP = "/setup?new#table";
const FIRST_FEW = 4;
const WHEN = { weekday: "short", day: "numeric", month: "short", hour: "numeric", minute: "2-digit" };

export function Games() {
  const bench = useBench();
  const [games, setGames] = useState({ saved: [], scenarios: [], unread: [] });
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
        ${games.draft && html`<a class=${classes("button big", !bench.playing && "primary")} href=${FIRST_STEP}>Carry on setting up ${games.draft}</a>`}
        <${Patient} class=${classes("big", !bench.playing && !games.draft && "primary")} onClick=${() => begin(null)}>New game<//>
        <${FileButton} kind="big" onFile=${open}>Open a scenario file<//>
      </div>
      ${games.draft && html`<p class="muted small">Setting up another game replaces ${games.draft}. Undo brings it back.</p>`}
      ${games.watched && html`<p class="note small">The camera still follows ${bench.playing}. Pause it from its menu before you clear the table.</p>`}
      <${SavedGames} saved=${games.saved} onResume=${resume} />
      <${Shelf} title="Your scenarios" entries=${shelf("saved/")} onChoose=${begin} />
      ${games.unread.map((fault) => html`<p class="note warning small">${fault}</p>`)}
      <${Shelf} title="Start from a sample" entries=${shelf("sample/")} onChoose=${begin} />
    </main>
  `;
}

function SavedGames({ saved, onResume }) {
  const [all, setAll] = useState(false);
  if (!saved.length) return null;
  return html`
    <h2>Saved games</h2>
    <div class="tiles">
      ${saved.slice(0, all ? saved.length : FIRST_FEW).map(
        (game) => html`
          <${Patient} key=${game.id} class="tile" onClick=${() => onResume(game.id)}>
            <b>${game.name}</b>
            <small>${game.about}</small>
            <small>${new Date(game.played * 1000).toLocaleString(undefined, WHEN)}</small>
          <//>
        `,
      )}
    </div>
    ${!all && saved.length > FIRST_FEW && html`<button class="quiet" onClick=${() => setAll(true)}>Show all ${saved.length}</button>`}
  `;
}

function Shelf({ title, entries, onChoose }) {
  const { units } = useBench();
  if (!entries.length) return null;
  return html`
    <h2>${title}</h2>
    <div class="tiles">
      ${entries.map(
        ({ id, scenario }) => html`
          <${Patient} key=${id} class="tile" onClick=${() => onChoose(id)}>
            <${Plan} scenario=${scenario} />
            <b>${scenario.name}</b>
            <small>${RULESETS[scenario.ruleset][0]} · ${tableSize(scenario.table, units)}</small>
            <small>${count(scenario.pieces.length, "figure")}</small>
          <//>
        `,
      )}
    </div>
  `;
}
