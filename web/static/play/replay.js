// Scrubs through the game so far. It changes nothing, and play goes on behind it on the other screens.
import { html, useEffect, useState } from "../shared/ui.js";
import { Board } from "./board/board.js";
import { moveMarks, withoutArrows } from "./board/overlays.js";
import { shapeOf, useViewport } from "./board/viewport.js";
import { usePlay } from "./context.js";
import { useFetched } from "./fetched.js";
import { Headline } from "./header.js";
import { IconButton } from "./icons.js";
import { Lines } from "./panel/log.js";
import { ReportLink } from "./report-link.js";

const STEP_MS = 1100;

function StepBoard({ step }) {
  const { settings, units } = usePlay();
  const { game } = step;
  const viewport = useViewport(game.table, settings.seat);
  const arrows = step.events
    .filter(({ path }) => path.length > 1)
    .map(({ path, tone }) => ({ kind: "arrow", points: path, tone: tone !== "plain" && tone, role: "move" }));
  const marks = [...withoutArrows(game.marks), ...moveMarks(game, units), ...arrows];
  return html`<${Board} game=${game} viewport=${viewport} marks=${marks} />`;
}

function Scrubber({ count, index, setIndex }) {
  const [playing, setPlaying] = useState(false);
  const atEnd = index >= count - 1;

  useEffect(() => {
    if (atEnd) setPlaying(false);
    const timer = playing && !atEnd && setTimeout(() => setIndex(index + 1), STEP_MS);
    return () => clearTimeout(timer);
  }, [playing, index]);

  function toggle() {
    if (atEnd) setIndex(0);
    setPlaying(!playing);
  }

  return html`
    <footer class="next-steps scrubber" data-repeats>
      <input
        type="range"
        aria-label="Step"
        max=${count - 1}
        value=${index}
        onInput=${(event) => setIndex(+event.target.value)}
      />
      <${IconButton}
        icon="back"
        label="Step back"
        disabled=${index === 0}
        onClick=${() => setIndex(index - 1)}
      />
      <${IconButton}
        icon=${playing ? "pause" : "play"}
        label=${playing ? "Stop" : "Play"}
        onClick=${toggle}
      />
      <${IconButton} icon="on" label="Step on" disabled=${atEnd} onClick=${() => setIndex(index + 1)} />
    </footer>
  `;
}

export function Replay({ onClose }) {
  const { view, settings } = usePlay();
  const [chosen, setIndex] = useState(0);
  const count = useFetched("/api/replay", view.moment).data?.steps ?? 1;
  const index = Math.min(chosen, count - 1);
  const step = useFetched(`/api/replay/${index}`, view.moment, { keep: true }).data;
  const above = ["Replay", step?.game.turn > 0 && `Turn ${step.game.turn}`, step?.game.phase];
  return html`
    <div class="screen" style=${shapeOf(view.game.table, settings.seat)}>
      <${Headline} above=${above} text=${`Step ${(step?.index ?? 0) + 1} of ${count}`} tone="plain">
        <button class="primary" onClick=${onClose}>Back to the game</button>
      <//>
      <main class="stage">${step && html`<${StepBoard} step=${step} />`}</main>
      <aside class="panel">
        <section class="stack">
          <${ReportLink} />
          ${step && html`<${Lines} lines=${step.events.length ? step.events : [{ text: step.game.headline }]} />`}
        </section>
      </aside>
      <${Scrubber} count=${count} index=${index} setIndex=${setIndex} />
    </div>
  `;
}
