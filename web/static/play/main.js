import { keepToPlayersView } from "../shared/api.js";
import { guardDownloads } from "../shared/downloads.js";
import { guardButtons } from "../shared/second-tap.js";
import { html, render, useEffect, useErrorBoundary } from "../shared/ui.js";
import { useConnection } from "./connection.js";
import { Screen } from "./screen.js";
import { useSettings } from "./settings.js";
import { allowSound } from "./sounds.js";

function Waiting({ view, live }) {
  const text = !live
    ? "Table Umpire cannot be reached. Trying again…"
    : view
      ? "No game is open yet."
      : "Connecting…";
  return html`
    <main class="waiting">
      <img src="/static/icon.svg" alt="" />
      <p role="status">${text}</p>
      ${view?.role === "umpire" && html`<a class="button primary" href="/setup">Set up a game</a>`}
    </main>
  `;
}

// A page that has stopped drawing would otherwise go on looking live.
const Fault = () => html`
  <main class="waiting">
    <p role="alert">This page hit a fault. The game is safe.</p>
    <a class="button primary" href=${location.href}>Open it again</a>
  </main>
`;

function App() {
  const { view, live } = useConnection();
  const settings = useSettings();
  const [fault] = useErrorBoundary(console.error);
  const name = view?.game?.name;
  useEffect(() => {
    document.title = name ? `${name} · Table Umpire` : "Table Umpire";
  }, [name]);
  useEffect(() => {
    if (view?.role === "player") keepToPlayersView();
  }, [view?.role]);
  if (fault) return html`<${Fault} />`;
  if (!view?.game) return html`<${Waiting} view=${view} live=${live} />`;
  return html`<${Screen} key=${view.game_id} view=${view} live=${live} settings=${settings} />`;
}

function onTouch() {
  allowSound();
  // Only the laptop's own browser has this: it needs https or localhost.
  navigator.wakeLock?.request("screen").catch(() => {});
}

addEventListener("pointerup", onTouch, { once: true });
document.addEventListener("visibilitychange", () => addEventListener("pointerup", onTouch, { once: true }));
guardButtons();
guardDownloads();
render(html`<${App} />`, document.body);
