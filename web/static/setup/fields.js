// Controls that are large enough for a finger. A typed field counts once it is left, or Enter is pressed.
import { classes, html, useLayoutEffect, useRef, useState } from "../shared/ui.js";
import { useBench } from "./bench.js";
import { inchesIn } from "./typed-lengths.js";
import { MM_PER_INCH, numberIn, rounded } from "./words.js";

/** `options` are pairs of a value and its label. */
export function Choice({ label, options, value, onChoose, disabled = false, kind }) {
  return html`
    <div class="field" role="group" aria-label=${label}>
      ${label}
      <div class=${classes("choice", kind)}>
        ${options.map(
          ([each, words]) => html`
            <button
              aria-pressed=${String(each === value)}
              disabled=${disabled}
              onClick=${() => onChoose(each)}
            >
              ${words}
            </button>
          `,
        )}
      </div>
    </div>
  `;
}

/** What is refused stays in the field, marked, until it is mended or the value changes some other way. */
export function Text({ label, value, onCommit, ...rest }) {
  const { isRefused } = useBench();
  const [typed, setTyped] = useState(null);
  const [refused, setRefused] = useState(null);
  const forget = (text) => setTyped((now) => (now === text ? null : now));
  useLayoutEffect(() => forget(refused), [value]);

  async function commit({ currentTarget: input }) {
    const text = input.value;
    delete input.dataset.pointedOut;
    if (await isRefused(() => onCommit(text))) setRefused(text);
    else forget(text);
  }
  return html`
    <label class="field">
      ${label}
      <input
        value=${typed ?? value}
        autocomplete="off"
        aria-invalid=${String(typed !== null && typed === refused)}
        onInput=${(event) => setTyped(event.currentTarget.value)}
        onChange=${commit}
        ...${rest}
      />
    </label>
  `;
}

/** With `optional`, an empty field gives null. */
export function Figure({ label, value, onCommit, optional = false, ...rest }) {
  const { say } = useBench();
  function commit(text) {
    if (optional && !text.trim()) return onCommit(null);
    if (Number.isFinite(numberIn(text))) return onCommit(numberIn(text));
    return say(`${label}: type a number.`, "danger");
  }
  return html`<${Text}
    label=${label}
    value=${value ?? ""}
    inputmode="decimal"
    onCommit=${commit}
    ...${rest}
  />`;
}

/** `value` and what `onCommit` gets are inches, or with `mm` millimetres. Any unit may be typed. */
export function Length({ label, value, onCommit, optional = false, mm = false, ...rest }) {
  const { units, say } = useBench();
  const usual = mm ? 1 / MM_PER_INCH : units.toInches(1);
  function commit(text) {
    if (optional && !text.trim()) return onCommit(null);
    const inches = inchesIn(text, usual);
    if (Number.isFinite(inches)) return onCommit(rounded(mm ? inches * MM_PER_INCH : inches, 3));
    const examples = mm ? "25" : units.name === "cm" ? "90 or 1.2 m" : "36, 4 ft or 90 cm";
    return say(`${label}: type a length, such as ${examples}.`, "danger");
  }
  const shown = typeof value !== "number" ? "" : mm ? value : rounded(units.fromInches(value), 2);
  return html`<${Text} label=${label} value=${shown} inputmode="decimal" onCommit=${commit} ...${rest} />`;
}

export function Stepper({ label, value: stored, onStep, step = 1, least = 0, most = 100, unit = "" }) {
  // Quick taps add up, though the server has not yet answered the first.
  const [asked, setAsked] = useState(null);
  const value = asked ?? stored;
  const by = (change) => async () => {
    const next = Math.min(most, Math.max(least, rounded(Math.round((value + change) / step) * step, 2)));
    setAsked(next);
    await onStep(next);
    setAsked((now) => (now === next ? null : now));
  };
  return html`
    <div class="field" role="group" aria-label=${label}>
      ${label}
      <div class="stepper" data-repeats>
        <button aria-label="Less" disabled=${value <= least} onClick=${by(-step)}>−</button>
        <output>${value}${unit}</output>
        <button aria-label="More" disabled=${value >= most} onClick=${by(step)}>+</button>
      </div>
    </div>
  `;
}

export function Select({ label, options, value, onChoose }) {
  return html`
    <label class="field">
      ${label}
      <select aria-label=${label} value=${value} onChange=${(event) => onChoose(event.currentTarget.value)}>
        ${options.map(([each, words]) => html`<option value=${each}>${words}</option>`)}
      </select>
    </label>
  `;
}

export function Tick({ label, value, onTick }) {
  return html`
    <label class="tick">
      <input type="checkbox" checked=${value} onChange=${(event) => onTick(event.currentTarget.checked)} />
      ${label}
    </label>
  `;
}

/** A button that cannot be pressed again until its work is done. */
export function Patient({ onClick, children, busyWords, disabled, ...rest }) {
  const [busy, setBusy] = useState(false);
  async function press() {
    setBusy(true);
    await onClick();
    setBusy(false);
  }
  return html`
    <button disabled=${busy || disabled} onClick=${press} ...${rest}>
      ${(busy && busyWords) || children}
    </button>
  `;
}

export function FileButton({ children, onFile, kind, ...rest }) {
  const input = useRef();
  const [busy, setBusy] = useState(false);
  async function chosen() {
    const [file] = input.current.files;
    if (!file) return;
    setBusy(true);
    await onFile(file);
    // Or the same file, once mended, could not be chosen again.
    if (input.current) input.current.value = "";
    setBusy(false);
  }
  return html`
    <button class=${kind} disabled=${busy} onClick=${() => input.current.click()}>
      ${busy ? "Reading…" : children}
    </button>
    <input type="file" hidden ref=${input} onChange=${chosen} ...${rest} />
  `;
}
