// @ts-check
// The terrain from photos taken round the table: gather them, wait, and accept or correct what is offered.
import { get, post } from "../shared/api.js";
import { html, useEffect, useRef, useState } from "../shared/ui.js";
import { upload, url, useBench, useRepeat } from "./bench.js";
import { FileButton, Patient, Select, Tick } from "./fields.js";
import { LengthStepper } from "./parts.js";
import { Found, Round } from "./walk-plans.js";
import { count, spoken } from "./words.js";

/** @import { Offer, Walk } from "./walk-plans.js" */
/** @typedef {(path: string, body?: object) => Promise<unknown>} Ask */

/** @param {{ onDone: () => void }} props */
export function WalkRound({ onDone }) {
  const { attempt, id } = useBench();
  const [walk, setWalk] = useState(/** @type {Walk | null} */ (null));
  const [selected, setSelected] = useState(/** @type {number | null} */ (null));
  const isMeasuring = typeof walk?.progress === "number";
  const changes = useRef(0);

  /** @param {() => Promise<unknown>} work */
  async function show(work) {
    const after = await attempt(work);
    changes.current += 1;
    if (after) setWalk(after);
  }
  /** A look that a change has overtaken is out of date. */
  async function look() {
    const before = changes.current;
    const seen = await get(url("walk-round"));
    if (changes.current === before) setWalk(seen);
  }
  /** @type {Ask} */
  const ask = (path, body = {}) => show(() => post(url(`walk-round/${path}`), body));
  /** @param {File} file */
  const send = (file) => show(() => upload("walk-round/photo", file));
  // Slowly at rest too: the photos may be coming from a phone while this screen looks on.
  useRepeat(look, isMeasuring ? 400 : 2500, [isMeasuring, id]);

  if (!walk) return html`<p class="muted" role="status">One moment…</p>`;
  return html`
    <section class="walk-plan">
      ${
        walk.measured
          ? html`<${Found} walk=${walk} selected=${selected} onSelect=${setSelected} />`
          : html`<${Round} walk=${walk} />`
      }
    </section>
    <aside class="stack">
      ${
        walk.measured
          ? html`<${Offers} walk=${walk} selected=${selected} onSelect=${setSelected} ask=${ask} onDone=${onDone} />`
          : html`<${Gathering} walk=${walk} send=${send} ask=${ask} />`
      }
      ${[...walk.refused].reverse().map((why) => html`<p class="note warning" role="alert">${why}</p>`)}
      ${walk.measured && html`<${TakePhoto} send=${send}>Add a photo<//>`}
      <button onClick=${onDone}>Trace by hand</button>
      ${walk.photos.length + walk.refused.length > 0 && html`<${StartAgain} ask=${ask} />`}
    </aside>
  `;
}

/** @param {{ walk: Walk, send: (file: File) => Promise<void>, ask: Ask }} props */
function Gathering({ walk, send, ask }) {
  const { photos, wanted, least, enough, progress } = walk;
  if (progress !== null)
    return html`
      <h1>Measuring…</h1>
      <progress value=${progress} aria-label="Measuring"></progress>
      <p class="muted">From ${count(photos.length, "photo")}.</p>
    `;
  const isEnough = photos.length >= enough && !wanted.length;
  const next = wanted.length ? `Still wanted: ${wanted.join(", ")}.` : "Take one more, from between two others.";
  return html`
    <h1>Walk round the table</h1>
    <p>
      Leave the anchor cards in place. Hold the camera high, with the whole table in the picture, and take about
      ${" "}${enough} photos.
    </p>
    <progress value=${Math.min(photos.length / enough, 1 - wanted.length / 8)} aria-label="Photos"></progress>
    <p role="status">${photos.length > 0 && `${count(photos.length, "photo")}. ${isEnough ? "That is enough." : next}`}</p>
    <${TakePhoto} send=${send} kind=${isEnough ? "" : "primary"}>Take a photo<//>
    <${ChoosePhotos} send=${send} />
    ${
      photos.length >= least &&
      html`<${Patient} class=${isEnough ? "primary big" : ""} onClick=${() => ask("measure")}>Measure the terrain<//>`
    }
  `;
}

/** @param {{ send: (file: File) => Promise<void>, kind?: string, children: unknown }} props */
function TakePhoto({ send, kind, children }) {
  return html`<${FileButton} kind=${kind} accept="image/*" capture="environment" onFile=${send}>${children}<//>`;
}

/** @param {{ send: (file: File) => Promise<void> }} props */
function ChoosePhotos({ send }) {
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  const [left, setLeft] = useState(0);
  /** @param {{ currentTarget: HTMLInputElement }} event */
  async function chosen({ currentTarget }) {
    const files = Array.from(currentTarget.files ?? []);
    currentTarget.value = "";
    for (const [done, file] of files.entries()) {
      setLeft(files.length - done);
      await send(file);
    }
    setLeft(0);
  }
  return html`
    <button disabled=${left > 0} onClick=${() => input.current?.click()}>${left ? `${left} to read…` : "Choose photos"}</button>
    <input type="file" hidden multiple accept="image/*" ref=${input} onChange=${chosen} />
  `;
}

/** The photos are not kept anywhere else, so it asks first. @param {{ ask: Ask }} props */
function StartAgain({ ask }) {
  const [isAsking, setAsking] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setAsking(false), 5000);
    return () => clearTimeout(timer);
  }, [isAsking]);
  return html`<button class=${isAsking ? "danger" : ""} onClick=${() => (isAsking ? ask("forget") : setAsking(true))}>
    ${isAsking ? "Drop the photos?" : "Start again"}
  </button>`;
}

/** @param {{ walk: Walk, selected: number | null, onSelect: (id: number | null) => void, ask: Ask, onDone: () => void }} props */
function Offers({ walk, selected, onSelect, ask, onDone }) {
  const { attempt, say, units } = useBench();
  const { offers, traced, unmeasured } = walk;
  const wanted = offers.filter((offer) => !offer.left_out);
  const chosen = offers.find((offer) => offer.id === selected);
  const byHand = `${count(unmeasured.length, "thing is", "things are")} too plain or shiny to measure. Trace by hand.`;

  async function accept() {
    if (!(await attempt(() => post(url("walk-round/accept"), {})))) return;
    const hasRuin = wanted.some(({ parts }) => parts.length > 1);
    const more = [hasRuin && "Tap a ruin's wall to give it windows and doors.", unmeasured.length > 0 && byHand];
    say([`${count(wanted.length, "feature")} added.`, ...more.filter(Boolean)].join(" "));
    onDone();
  }

  if (chosen) return html`<${Correcting} key=${chosen.id} offer=${chosen} ask=${ask} onDone=${() => onSelect(null)} />`;
  return html`
    <h1>${offers.length ? `Found ${count(offers.length, "feature")}` : `No ${traced ? "new " : ""}terrain was found`}</h1>
    ${
      wanted.length > 0 &&
      html`<${Patient} class="primary big" onClick=${accept}>Accept ${wanted.length < offers.length ? wanted.length : "all"}<//>`
    }
    ${offers.length > 0 && html`<p class="muted small">Or tap one to correct it. Outlines can be dragged afterwards.</p>`}
    ${unmeasured.length > 0 && html`<p class="note warning">Marked ?: ${byHand}</p>`}
    <div class="offers">
      ${offers.map(
        ({ id, parts: [whole], left_out }) => html`
          <button onClick=${() => onSelect(id)}>
            <i class=${`swatch ${whole.kind}`}></i>${whole.name}
            <small>${left_out ? "left out" : units.length(whole.height)}</small>
          </button>
        `,
      )}
    </div>
    ${traced > 0 && html`<p class="muted small">${count(traced, "other is", "others are")} traced already.</p>`}
  `;
}

/** @param {{ offer: Offer, ask: Ask, onDone: () => void }} props */
function Correcting({ offer: { id, parts, left_out }, ask, onDone }) {
  const { kinds } = useBench();
  const [whole] = parts;
  /** @param {object} keys */
  const correct = (keys) => ask("correct", { id, ...keys });
  return html`
    <div class="card stack">
      <h2>${whole.name}</h2>
      <${Select}
        label="Kind"
        options=${Object.keys(kinds).map((kind) => [kind, spoken(kind)])}
        value=${whole.kind}
        onChoose=${(/** @type {string} */ kind) => correct({ kind })}
      />
      <${LengthStepper}
        label="Height above the table"
        value=${whole.height}
        least=${0.25}
        onStep=${(/** @type {number} */ height) => correct({ height })}
      />
      <${Tick} label="Leave it out" value=${left_out} onTick=${(/** @type {boolean} */ out) => correct({ left_out: out })} />
      <button class="primary" onClick=${onDone}>Done</button>
    </div>
  `;
}
