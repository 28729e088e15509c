// Step 4: a webcam, a phone, a stream, several of those, or none.
import { get, post } from "../shared/api.js";
import { html, useEffect, useState } from "../shared/ui.js";
import { showCamera, url, useBench, useLook } from "./bench.js";
import { Patient } from "./fields.js";
import { PhoneCard } from "./phone.js";
import { PhotoButton, Picture } from "./picture.js";
import { AddOrRemove, CameraTabs } from "./several.js";
import { WebcamSettings } from "./webcam.js";

export function CameraStep() {
  const { attempt } = useBench();
  const [look, lookAgain] = useLook();
  const [{ webcams, unlisted }, setListed] = useState({});
  const [beside, setBeside] = useState(false);
  const search = () => attempt(() => get(url("cameras"))).then((found) => setListed(found ?? { webcams: [] }));
  useEffect(() => {
    search();
  }, []);

  async function choose(choice) {
    const chosen = await attempt(() => post(url("camera"), { beside, ...choice }));
    lookAgain();
    return chosen;
  }

  // A camera that has just been added is the one to aim.
  const inUse = look?.cameras ?? [];
  useEffect(() => {
    if (!beside) return;
    showCamera(inUse[inUse.length - 1]);
    setBeside(false);
    lookAgain();
  }, [inUse.join()]);

  // With no picture either, the next step has nothing to find.
  const goWithout = async () =>
    (await choose({})) && location.assign(look?.still && !look.camera ? "#calibrate" : "#terrain");

  return html`
    <section class="stack">
      <h1>${beside ? "Choose another camera" : "Choose a camera"}</h1>
      <div class="card stack">
        <div class="row spread">
          <h2>A webcam</h2>
          <${Patient} class="quiet small" busyWords="Looking…" onClick=${search}>Look again<//>
        </div>
        ${webcams?.map(
          ({ index, name }) => html`
            <${Patient}
              key=${index}
              aria-pressed=${String(inUse.includes(name))}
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
      <${PhoneCard} beside=${beside} inUse=${inUse} />
      <${Stream} onChoose=${choose} />
    </section>
    <aside class="stack preview">
      ${
        look &&
        html`<${CameraTabs} look=${look} onChange=${lookAgain} />
          <${Preview} look=${look} />
          <${WebcamSettings} look=${look} onChange=${lookAgain} />
          <${AddOrRemove}
            look=${look}
            beside=${beside}
            onBeside=${setBeside}
            onRemove=${() => choose({ remove: look.camera })}
          />`
      }
      <div class="card stack">
        <h2>No camera</h2>
        <p class="muted">Take a photo of the table after each move, or drag the figures on the screen.</p>
        <${Patient} aria-pressed=${String(look?.camera === null)} onClick=${goWithout}>
          Play without a camera
        <//>
        ${look?.camera === null && html`<${PhotoButton} onTaken=${lookAgain}>Try a photo now<//>`}
      </div>
    </aside>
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
      <h2>A network camera, or a camera app</h2>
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
    ${look.size && !look.trouble && html`<p class="note">Aim it so that ${look.cameras.length > 1 ? "its part of the table" : "the whole table"} is in view, and fills the picture.</p>`}
  `;
}
