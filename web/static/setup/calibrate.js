// Step 5: the anchor cards light up, a grid lies over the table, and the rig check says what to mend.
import { post } from "../shared/api.js";
import { classes, html, useState } from "../shared/ui.js";
import { url, useBench, useLook } from "./bench.js";
import { Corners } from "./corners.js";
import { Length, Patient } from "./fields.js";
import { LensCard, LensWaving } from "./lens.js";
import { PhotoButton, Picture, pointList } from "./picture.js";
import { CameraTabs } from "./several.js";
import { Strangers } from "./strangers.js";
import { WebcamSettings } from "./webcam.js";
import { MM_PER_INCH, count, isTagged, rounded } from "./words.js";

const NO_CARDS =
  "No anchor cards are in view. Lay them out as step 3 shows, with the whole table in the picture.";
const IF_IT_MOVES = "Without cards, a knock goes unnoticed. Tap the corners again if the camera moves.";
const RECALLED = "These are the corners that you tapped last time. Tap them again if the grid does not fit.";
const EACH_PHOTO = "Without cards, the corners must be tapped on every photo. Cards spare you that.";
const CARDS = [0, 1, 2, 3, 4, 5, 6, 7];

const misplaced = (look, code) => look.misplaced?.includes(code) && "misplaced";

export function CalibrateStep() {
  const { units, attempt } = useBench();
  const [task, setTask] = useState(null);
  const [look, lookAgain] = useLook(task ? 2000 : 600);
  if (!look) return null;
  if (!look.size) return html`<${NoPicture} look=${look} onTaken=${lookAgain} />`;

  function done(finished = true) {
    if (finished) setTask(null);
    lookAgain();
  }
  const place = (placing) =>
    attempt(() => post(url("placing"), placing)).then((placed) => done(Boolean(placed)));
  if (task === "corners")
    return html`<${Corners}
      look=${look}
      onDone=${(corners) => place({ corners_px: corners })}
      onCancel=${() => done()}
    />`;
  if (task === "lens")
    return html`<${LensWaving} look=${look} onTaken=${lookAgain} onDone=${() => done()} />`;

  return html`
    <section class="stack">
      <h1>Find the table</h1>
      <${CameraTabs} look=${look} onChange=${lookAgain} />
      <${Picture} look=${look}><${Overlay} look=${look} /><//>
      ${
        !look.tapped &&
        html`<div class="lamps" role="group" aria-label=${`${count(look.cards.length, "anchor card")} found`}>
          ${CARDS.map((code) => html`<b class=${classes(look.cards.some((card) => card.code === code) && "lit", misplaced(look, code))}>${code}</b>`)}
        </div>`
      }
      ${look.grid && html`<p class="muted small centred">The grid should end at the edges of the play area. Its lines are ${units.length(look.grid_step)} apart.</p>`}
      <${Strangers} look=${look} />
    </section>
    <aside class="stack">
      <${RigCheck} look=${look} />
      ${look.tapped && html`<p class="note small">${look.recalled ? RECALLED : look.camera ? IF_IT_MOVES : EACH_PHOTO}</p>`}
      ${
        !look.lens &&
        html`<${Length}
          key=${look.camera}
          label=${`Camera's height above the table, in ${units.name === "cm" ? "centimetres" : "inches"}`}
          placeholder=${look.camera ? "Optional" : "Only if it is the same for each photo"}
          value=${look.camera_height}
          optional
          onCommit=${(height) => place({ camera_height: height })}
        />`
      }
      ${!look.camera && html`<${PhotoButton} onTaken=${lookAgain}>Take another photo<//>`}
      <button onClick=${() => setTask("corners")}>
        ${look.tapped ? "Tap the corners again" : "No cards? Tap the corners"}
      </button>
      ${look.tapped && html`<${Patient} onClick=${() => place({ corners_px: null })}>Use the anchor cards<//>`}
      <${WebcamSettings} look=${look} onChange=${lookAgain} />
      <${LensCard} look=${look} onWave=${() => setTask("lens")} onChange=${lookAgain} />
    </aside>
  `;
}

function NoPicture({ look, onTaken }) {
  return html`
    <section class="stack whole">
      <h1>Find the table</h1>
      <${CameraTabs} look=${look} onChange=${onTaken} />
      <div class="empty tall">
        <p>${look.trouble ?? (look.camera ? `Waiting for ${look.camera}…` : "There is no picture yet.")}</p>
        <div class="row">
          <a class="button" href="#camera">Choose a camera</a>
          ${!look.camera && html`<${PhotoButton} onTaken=${onTaken} />`}
        </div>
        <p class="small">If you will drag the figures on the screen, there is nothing to do here.</p>
      </div>
    </section>
  `;
}

function Overlay({ look }) {
  return html`
    ${look.grid && html`<path class="inch-grid" d=${look.grid.map((line) => `M${pointList(line)}`).join("")} />`}
    ${look.cards.map((card) => html`<polygon class=${classes("found-card", misplaced(look, card.code))} points=${pointList(card.corners_px)} />`)}
  `;
}

function RigCheck({ look }) {
  const { scenario, units } = useBench();
  const trouble = look.trouble ?? (look.lost && !look.tapped && !look.cards.length ? NO_CARDS : look.lost);
  if (trouble) return html`<p class="note warning" role="status">${trouble}</p>`;
  const mm = `${rounded(look.error * MM_PER_INCH)}\u00a0mm`;
  const error = units.name === "cm" ? mm : `${rounded(look.error, 2)}″\u00a0(${mm})`;
  const faults = look.findings.filter((finding) => finding.weight === "fault").length;
  const tagged = scenario.pieces.filter(isTagged).length;
  return html`
    <div class=${classes("note verdict", faults ? "warning" : "good")}>
      <h2>${faults ? `${count(faults, "thing")} to mend` : "Ready to play"}</h2>
      <p>Expect positions within <b>${error}</b>.</p>
      ${tagged > 0 && html`<p>${look.pieces.length} of ${count(tagged, "tag")} in view.</p>`}
    </div>
    ${look.findings.map(
      ({ weight, what, cure }) =>
        html`<p class=${classes("note small", weight === "fault" && "warning")}><b>${what}</b> ${cure}</p>`,
    )}
  `;
}
