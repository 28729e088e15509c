// Step 4: a webcam, a stream, or none.
import { get, post } from "../shared/api.js";
import { html, useEffect, useState } from "../shared/ui.js";
import { url, useBench, useLook } from "./bench.js";
import { Patient } from "./fields.js";
import { PhotoButton, Picture } from "./picture.js";
import { WebcamSettings } from "./webcam.js";

export function CameraStep() {
  const { attempt } = useBench();
  const [look, lookAgain] = useLook();
  const [{ webcams, unlisted }, setListed] = useState({});
  const search = () => attempt(() => get(url("cameras"))).then((found) => setListed(found ?? { webcams: [] }));
  useEffect(() => {
    search();
  }, []);

  async function choose(choice) {
    const chosen = await attempt(() => post(url("camera"), choice));
    lookAgain();
    return chosen;
  }

  // With no picture either, the next step has nothing to find.
  const goWithout = async () =>
    (await choose({})) && location.assign(look?.still && !look.camera ? "#calibrate" : "#terrain");

  return html`
    <section class="stack">
      <h1>Choose a camera</h1>
      <div class="card stack">
        <div class="row spread">
          <h2>A webcam</h2>
          <${Patient} class="quiet small" busyWords="Looking…" onClick=${search}>Look again<//>
        </div>
        ${webcams?.map(
          ({ index, name }) => html`
            <${Patient}
              key=${index}
              aria-pressed=${String(look?.camera === name)}
              busyWords="Opening…"
              onClick=${() => choose({ index })}
            >
              ${name}
            <//>
          `,
        )}
        ${webcams?.length === 0 && html`<p class="muted">None is plugged into the computer that runs Table Umpire.</p>`}
        ${unlisted && html`<p class="note small">${unlisted}</p>`}
      </div>
      <${Stream} onChoose=${choose} />
      <div class="card stack">
        <h2>No camera</h2>
        <p class="muted">Take a photo of the table after each move, or drag the figures on the screen.</p>
        <${Patient} aria-pressed=${String(look?.camera === null)} onClick=${goWithout}>
          Play without a camera
        <//>
        ${look?.camera === null && html`<${PhotoButton} onTaken=${lookAgain}>Try a photo now<//>`}
      </div>
    </section>
    <aside class="stack preview">${look && html`<${Preview} look=${look} /><${WebcamSettings} look=${look} onChange=${lookAgain} />`}</aside>
  `;
}

function Stream({ onChoose }) {
  const [address, setAddress] = useState("");
  const [busy, setBusy] = useState(false);
  async function connect(event) {
    event.preventDefault();
    setBusy(true);
    // It may hold a password, so it does not stay on the screen.
    if (await onChoose({ address })) setAddress("");
    setBusy(false);
  }
  return html`
    <form class="card stack" onSubmit=${connect}>
      <h2>A phone or network camera</h2>
      <div class="across lopsided">
        <label class="field">
          The address that its app shows
          <input
            value=${address}
            placeholder="http://192.168.1.20:8080/video"
            inputmode="url"
            autocapitalize="off"
            autocomplete="off"
            spellcheck=${false}
            onInput=${(event) => setAddress(event.currentTarget.value)}
          />
        </label>
        <button disabled=${busy || !address.trim()}>${busy ? "Connecting…" : "Connect"}</button>
      </div>
    </form>
  `;
}

function Preview({ look }) {
  const rate = look.health?.rate && `${Math.round(look.health.rate)} frames a second`;
  const about = [look.camera ?? "Your photo", look.size?.join(" × "), rate].filter(Boolean).join(" · ");
  return html`
    ${
      look.size
        ? html`<${Picture} look=${look} />
            <p class="muted small">${about}</p>`
        : html`<div class="empty tall">
            <p>${look.camera ? `Waiting for ${look.camera}…` : "The picture will appear here."}</p>
          </div>`
    }
    ${look.trouble && html`<p class="note danger">${look.trouble}</p>`}
    ${look.health?.advice.map((advice) => html`<p class="note warning">${advice}</p>`)}
    ${look.size && !look.trouble && html`<p class="note">Aim it so that the whole table is in view, and fills the picture.</p>`}
  `;
}
