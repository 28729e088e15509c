// Measuring the lens: wave the sheet, and the picture fills with green.
import { post } from "../shared/api.js";
import { html, useState } from "../shared/ui.js";
import { upload, url, useBench, useRepeat } from "./bench.js";
import { FileButton, Patient } from "./fields.js";
import { PhotoButton, Picture } from "./picture.js";
import { count, rounded } from "./words.js";

const lensStep = (step) => post(url("lens"), { step });

function tell(say, warnings, goodNews) {
  say(warnings.join(" ") || goodNews, warnings.length ? "warning" : "good");
}

export function LensCard({ look, onWave, onChange }) {
  const { attempt, say } = useBench();

  const forget = () => attempt(() => lensStep("forget")).then(onChange);

  async function load(file) {
    const loaded = await attempt(() => upload("lens-file", file));
    if (loaded) tell(say, loaded.warnings, "The lens is loaded.");
    onChange();
  }

  return html`
    <details class="card">
      <summary>Lens: ${look.lens ? "measured" : "estimated"}</summary>
      <div class="stack">
        <p class="muted small">
          ${
            look.lens
              ? "It is remembered for this camera at this resolution."
              : "Optional. Measuring it takes a minute, once, and makes positions on hills and roofs more exact."
          }
        </p>
        <${Patient} onClick=${() => attempt(() => lensStep("begin")).then((begun) => begun && onWave())}
          >Measure the lens<//
        >
        <${FileButton} onFile=${load}>Load a lens file<//>
        ${look.lens && html`<${Patient} class="danger" onClick=${forget}>Forget it<//>`}
      </div>
    </details>
  `;
}

export function LensWaving({ look, onTaken, onDone }) {
  const { attempt, say } = useBench();
  const [progress, setProgress] = useState({ views: 0, patches: [], corners_px: [] });
  useRepeat(async () => setProgress(await lensStep("look")), 200);
  const [width, height] = look.size;

  async function finish() {
    const fit = await attempt(() => lensStep("finish"));
    if (!fit) return;
    tell(
      say,
      fit.warnings,
      `The lens is measured: ${fit.views} views agree to ${rounded(fit.rms_px, 2)} pixels.`,
    );
    onDone();
  }

  return html`
    <section class="stack">
      <h1>Wave the lens sheet</h1>
      <${Picture} look=${look}>
        ${progress.patches.map((row, down, rows) => {
          const size = { width: width / row.length, height: height / rows.length };
          return row.map(
            (done, across) =>
              html`<rect
                class=${done ? "patch done" : "patch"}
                x=${across * size.width}
                y=${down * size.height}
                ...${size}
              />`,
          );
        })}
        ${progress.corners_px.map(([x, y]) => html`<circle class="sheet-corner" cx=${x} cy=${y} r=${width / 250} />`)}
      <//>
    </section>
    <aside class="stack">
      <p>
        Tape the kit's last page to something flat. Hold it about halfway to the camera, tilted, and pause in
        each part of the picture.
      </p>
      <div class=${progress.enough ? "note good" : "note"} role="status">
        <h2>${count(progress.views, "view")}</h2>
        <p>${progress.hint}</p>
      </div>
      ${!look.camera && html`<${PhotoButton} onTaken=${onTaken} />`}
      <${Patient}
        class=${progress.enough ? "primary" : ""}
        disabled=${!progress.usable}
        busyWords="Working it out…"
        onClick=${finish}
      >
        Finish
      <//>
      <button class="quiet" onClick=${onDone}>Cancel</button>
    </aside>
  `;
}
