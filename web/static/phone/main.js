// @ts-check
// The page of a phone that is the table's camera: its aim, the cards found, and what to do.
/** @import { Reply, Status } from "./sending.js" */
import { classes, html, render, useEffect, useRef, useState } from "../shared/ui.js";
import { Camera } from "./camera.js";
import { keepSending } from "./sending.js";

const AIM_PX = 640;
const FOCUS_MS = 3000;
const NO_WAKE_LOCK = "The screen may go off. Tap here, and if this stays, set Auto-Lock to Never.";
const NO_FOCUS_LOCK = "This phone will not hold its focus, so the picture may blur for a moment after a hand.";

const video = Object.assign(document.createElement("video"), { muted: true, playsInline: true });
const camera = new Camera(video);

/**
 * Whether the screen is being kept on. The lock is lost whenever the page is hidden.
 * @param {boolean} wanted
 */
function useWakeLock(wanted) {
  const [awake, setAwake] = useState(true);
  useEffect(() => {
    if (!wanted) return undefined;
    /** @type {WakeLockSentinel | undefined} */
    let lock;
    async function hold() {
      if (document.hidden || (lock && !lock.released)) return;
      lock = await navigator.wakeLock?.request("screen").catch(() => undefined);
      setAwake(Boolean(lock));
    }
    hold();
    // Safari may grant it only after a touch.
    const occasions = ["visibilitychange", "click"];
    occasions.forEach((each) => document.addEventListener(each, hold));
    return () => {
      occasions.forEach((each) => document.removeEventListener(each, hold));
      lock?.release();
    };
  }, [wanted]);
  return awake;
}

/** @param {{ reply: Reply }} props */
function Aim({ reply }) {
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  useEffect(() => {
    if (canvas.current && camera.isOpen) camera.draw(canvas.current, AIM_PX);
  }, [reply]);
  return html`
    <div class="aim">
      <canvas ref=${canvas} role="img" aria-label="What the camera sees" />
      <svg viewBox="0 0 1 1" preserveAspectRatio="none">
        ${reply.cards.map(({ corners }) => html`<polygon points=${corners.join(" ")} />`)}
      </svg>
    </div>
  `;
}

/** @param {{ reply: Reply }} props */
function Focus({ reply }) {
  const [asked, setAsked] = useState(0);
  useEffect(() => {
    if (!reply.found || !camera.canHoldFocus) return undefined;
    const timer = setTimeout(() => camera.holdsFocus || camera.holdFocus(true), FOCUS_MS);
    return () => clearTimeout(timer);
  }, [reply.found, camera.track, asked]);
  if (!camera.canHoldFocus) return html`<p class="muted small">${NO_FOCUS_LOCK}</p>`;
  return html`<button onClick=${() => camera.holdFocus(false).then(() => setAsked(asked + 1))}>
    Focus again
  </button>`;
}

/** @param {Reply} reply */
function verdict({ found, cards }) {
  const seen = `${cards.length} anchor card${cards.length === 1 ? "" : "s"}`;
  return found
    ? `The table is found, from ${seen}. Fix the phone there, plug it in, and leave this page open.`
    : `${seen} in view. Hold the phone over the table until three are, not all in a line.`;
}

function App() {
  const [running, setRunning] = useState(true);
  const [{ reply, trouble }, setStatus] = useState(/** @type {Status} */ ({}));
  const awake = useWakeLock(running);
  useEffect(() => {
    if (!running) return;
    keepSending(camera, (status) => setStatus((last) => ({ reply: last.reply, ...status }))).then((why) => {
      setStatus({ trouble: why });
      setRunning(false);
    });
  }, [running]);
  const words = trouble ?? (reply ? verdict(reply) : "Allow this page to use the camera.");
  return html`
    <main class="stack">
      <h1>${reply ? `${reply.name} is the table’s camera` : "The table’s camera"}</h1>
      <p role="status" class=${classes("note", trouble ? "warning" : reply?.found && "good")}>${words}</p>
      ${reply && html`<${Aim} reply=${reply} /><${Focus} reply=${reply} />`}
      ${!running && html`<button class="primary" onClick=${() => setRunning(true)}>Start</button>`}
      ${running && !awake && html`<p class="note warning small">${NO_WAKE_LOCK}</p>`}
    </main>
  `;
}

render(html`<${App} />`, document.body);
document.body.append(video);
