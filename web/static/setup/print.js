// Step 3: how large the tags must be, how high the camera goes, and the kit.
import { get } from "../shared/api.js";
import { html, useEffect, useState } from "../shared/ui.js";
import { inUnits } from "../shared/units.js";
import { url, useBench, useKept, useLook } from "./bench.js";
import { Choice } from "./fields.js";
import { Plan } from "./map.js";
import { count, isTagged } from "./words.js";

const CAMERAS = {
  "720p": [1280, 720],
  "1080p": [1920, 1080],
  "4K": [3840, 2160],
  Photos: [4032, 3024],
};
const VIEWS = [
  [60, "60°"],
  [78, "78°, the usual"],
  [95, "95°"],
];
const PAPERS = [
  ["a4", "A4"],
  ["letter", "Letter"],
];

export function PrintStep() {
  const bench = useBench();
  const { scenario } = bench;
  const [camera, setCamera] = useKept("camera", "1080p");
  const [view, setView] = useKept("view", 78);
  const [paper, setPaper] = useKept("paper", /-(US|CA|MX|PH)$/.test(navigator.language) ? "letter" : "a4");
  const [advice, setAdvice] = useState(null);
  const [look] = useLook(5000);
  // A camera that is already connected speaks for itself.
  const [width, height] = (look?.camera && look.size) || CAMERAS[camera];
  useEffect(() => {
    bench.attempt(() => get(url("advice", { width, height, view }))).then(setAdvice);
  }, [width, height, view, scenario.table.width, scenario.table.depth]);
  const tagged = scenario.pieces.filter(isTagged);

  return html`
    <section class="stack">
      <h1>Print the kit</h1>
      ${
        look?.camera && look.size
          ? html`<p>For ${look.camera}, at ${width} × ${height}.</p>`
          : html`<${Choice}
              label="Your camera"
              options=${Object.keys(CAMERAS).map((name) => [name, name])}
              value=${camera}
              onChoose=${setCamera}
            />`
      }
      <${Choice}
        label="Its field of view, as the box gives it"
        options=${VIEWS}
        value=${view}
        onChoose=${setView}
      />
      ${advice && html`<${Advice} advice=${advice} tagged=${tagged} />`}
      ${advice?.warnings.map((warning) => html`<p class="note warning" role="alert">${warning}</p>`)}
      <${Choice} label="Paper" options=${PAPERS} value=${paper} onChoose=${setPaper} />
      <div class="across">
        <a class="button primary big" href=${inUnits(url("kit.pdf", { paper }))} download>Get the kit (PDF)</a>
        ${tagged.length > 0 && html`<a class="button big" href=${inUnits(url("kit.pdf", { paper, tabs: "" }))} download>Tabs only</a>`}
      </div>
      <p class="muted small">
        Eight anchor cards${tagged.length > 0 && `, ${count(tagged.length, "tab")}`} and a lens sheet. Print at <b>100%</b> (“Actual
        size”) on matt paper, and check the ruler at the foot of the page.
      </p>
    </section>
    <aside class="stack preview">
      <${Plan} scenario=${scenario} cards />
      <p class="muted small">Lay the cards flush with the edges, arrows away from you.</p>
      ${tagged.length > 0 && html`<${TabPicture} /><p class="muted small">Stick each figure on its tab with putty, tag behind.</p>`}
    </aside>
  `;
}

function Advice({ advice, tagged }) {
  const { edit, units } = useBench();
  const small = tagged.filter((piece) => piece.tag_mm < (piece.qr === null ? advice.tag_mm : advice.qr_mm));
  const hasQr = tagged.some((piece) => piece.qr !== null);
  return html`
    <div class="across figures">
      <p class="card">
        <small>Camera's height</small><b>${units.roughly(Math.round(advice.height))}</b
        ><small>over the middle</small>
      </p>
      <p class="card">
        <small>Tags need</small><b>${advice.tag_mm} mm</b
        ><small>or more${hasQr && `; QR codes ${advice.qr_mm} mm`}</small>
      </p>
    </div>
    ${
      small.length > 0 &&
      html`<div class="note warning row spread">
        <p>${count(small.length, "tag is", "tags are")} smaller than that.</p>
        <button onClick=${() => edit({ type: "enlarge-tags", tag_mm: advice.tag_mm, qr_mm: advice.qr_mm })}>
          Enlarge ${small.length === 1 ? "it" : "them"}
        </button>
      </div>`
    }
    ${tagged.length > 0 && !small.length && html`<p class="note good">Your tags are large enough.</p>`}
  `;
}

function TabPicture() {
  return html`
    <svg
      class="tab-picture"
      viewBox="-2 -2 70 28"
      role="img"
      aria-label="A figure's base on its tab, with the tag behind it"
    >
      <path class="paper" d="M0,0H36a12,12 0 0 1 0,24H0Z" />
      <path class="ink" d="M3,3h18v18h-18Z M6,6v6h3v3h6v-3h-3v-6Z M15,6v3h3v-3Z M15,15v3h3v-3Z" />
      <circle class="figure side-blue" cx="36" cy="12" r="11.5" />
      <path class="ahead" d="M52,12h12m-4,-4l4,4l-4,4" />
    </svg>
  `;
}
