// The guide's frame: the seven steps, the way between them, and what the server has to say.
import { guardDownloads } from "../shared/downloads.js";
import { guardButtons } from "../shared/second-tap.js";
import { classes, html, render, useEffect, useState } from "../shared/ui.js";
import { Bench, useBench, useNewBench } from "./bench.js";
import { CalibrateStep } from "./calibrate.js";
import { CameraStep } from "./camera.js";
import { ForcesStep } from "./forces.js";
import { Games } from "./games.js";
import { JustMeasure } from "./just-measure.js";
import { PrintStep } from "./print.js";
import { SaveStep, StartButton } from "./save.js";
import { TableStep } from "./table.js";
import { TerrainStep } from "./terrain.js";

const STEPS = [
  { id: "table", label: "Table", View: TableStep },
  { id: "forces", label: "Forces", View: ForcesStep },
  { id: "print", label: "Print", View: PrintStep },
  { id: "camera", label: "Camera", View: CameraStep },
  { id: "calibrate", label: "Calibrate", View: CalibrateStep },
  { id: "terrain", label: "Terrain", View: TerrainStep },
  { id: "save", label: "Save", View: SaveStep },
];
const GOOD_NEWS_MS = 4000;

function App() {
  const bench = useNewBench();
  const [hash, setHash] = useState(location.hash);
  useEffect(() => addEventListener("hashchange", () => setHash(location.hash)), []);
  useEffect(() => {
    bench.say(null);
    if (bench.scenario) bench.refresh();
  }, [hash]);
  const at = STEPS.findIndex((step) => `#${step.id}` === hash);
  return html`
    <${Bench.Provider} value=${bench}>
      ${bench.scenario && (at < 0 ? html`<${hash === "#measure" ? JustMeasure : Games} />` : html`<${Steps} at=${at} />`)}
      <${Message} />
    <//>
  `;
}

function Steps({ at }) {
  const bench = useBench();
  const { id, View } = STEPS[at];
  const next = STEPS[at + 1];

  function onClick(event) {
    const link = event.target.closest("a:not([download])");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    bench.leave(() => location.assign(link.href));
  }

  return html`
    <div class="guide" onClick=${onClick}>
      <nav aria-label="Steps">
        <a class="button quiet home" href="#games" aria-label="Games"
          ><img src="/static/icon.svg" alt=""
        /></a>
        ${STEPS.map(
          (step, n) => html`
            <a
              class="step"
              href=${`#${step.id}`}
              aria-label=${step.label}
              aria-current=${n === at ? "step" : undefined}
            >
              <b>${n + 1}</b><span>${step.label}</span>
            </a>
          `,
        )}
      </nav>
      <main key=${id} class=${`${id}-step`}><${View} /></main>
      <footer>
        <button data-repeats disabled=${!bench.can_undo} onClick=${() => bench.edit({ type: "undo" })}>
          ↶ Undo
        </button>
        <p class="muted small">
          ${bench.in_play ? "Changes go straight into the game." : "Kept as you go. Any step can wait."}
        </p>
        ${next && html`<a class=${classes("button", !bench.in_play && "primary")} href=${`#${next.id}`}>Next: ${next.label}</a>`}
        ${bench.in_play ? html`<a class="button primary" href="/">Back to the game</a>` : !next && html`<${StartButton} />`}
      </footer>
    </div>
  `;
}

function Message() {
  const { message, say } = useBench();
  useEffect(() => {
    const timer = message?.tone === "good" && setTimeout(() => say(null), GOOD_NEWS_MS);
    return () => clearTimeout(timer);
  }, [message]);
  if (!message) return null;
  return html`
    <div class=${`toast note ${message.tone}`} role=${message.tone === "good" ? "status" : "alert"}>
      <p>${message.text}</p>
      <button class="quiet" aria-label="Dismiss" onClick=${() => say(null)}>✕</button>
    </div>
  `;
}

// Safari leaves the focus in a field when a button is tapped, so what was typed would not count.
addEventListener(
  "click",
  ({ target }) => target.closest("button, a") && document.querySelector("input:focus")?.blur(),
  { capture: true },
);
guardButtons();
guardDownloads();
render(html`<${App} />`, document.body);
