// @ts-check
// Sends pictures one at a time: many while anything stirs, few otherwise, and again after any interruption.
/** @import { Camera } from "./camera.js" */

/**
 * @typedef {{ name: string, hurry: boolean, found: boolean, cards: { code: number, corners: number[][] }[] }} Reply
 * @typedef {{ reply?: Reply, trouble?: string }} Status
 */

const BUSY_MS = 100;
const QUIET_MS = 1000;
// The tracker reads a figure several times after the hand has left it.
const AFTERMATH_MS = 3000;
const RETRY_MS = 1500;
const TIMEOUT_MS = 10_000;
const NO_CAMERA = "The camera cannot be had just now. If another app has it, close that.";
const FORBIDDEN = "This page may not use the camera. Allow it in the browser’s settings, and tap Start.";
const OFFLINE = "Table Umpire cannot be reached. Trying again…";

/** Something that trying again will not mend. */
class Ending extends Error {}

/** @param {number} ms */
const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

/** The same each time, so that this phone comes back as itself, with the lens that was measured for it. */
function ownNumber() {
  const fresh = String(1000 + (crypto.getRandomValues(new Uint32Array(1))[0] % 9000));
  try {
    localStorage.setItem("tableumpire-phone", localStorage.getItem("tableumpire-phone") ?? fresh);
    return localStorage.getItem("tableumpire-phone");
  } catch {
    return fresh;
  }
}
const ADDRESS = `${location.pathname}/${ownNumber()}`;

/**
 * @param {Blob | null} body
 * @returns {Promise<Status>}
 */
async function send(body) {
  const giveUp = new AbortController();
  const timer = setTimeout(() => giveUp.abort(), TIMEOUT_MS);
  try {
    const answer = await fetch(ADDRESS, { method: "POST", body, signal: giveUp.signal });
    const said = await answer.json();
    if ([401, 409].includes(answer.status)) throw new Ending(said.message);
    if (answer.ok) return { reply: said };
    return answer.status === 429 ? {} : { trouble: said.message };
  } catch (error) {
    if (error instanceof Ending) throw error;
    return { trouble: OFFLINE };
  } finally {
    clearTimeout(timer);
  }
}

/**
 * @param {Camera} camera
 * @returns {Promise<Status>}
 */
async function reopen(camera) {
  try {
    await camera.open();
    return {};
  } catch (error) {
    if (error instanceof Error && error.name === "NotAllowedError") throw new Ending(FORBIDDEN);
    return { trouble: NO_CAMERA };
  }
}

/**
 * Goes on until it is of no more use, and then gives the reason.
 * @param {Camera} camera
 * @param {(status: Status) => void} show
 */
export async function keepSending(camera, show) {
  let stirredAt = 0;
  let sentAt = 0;
  let hurry = false;

  /** @returns {Promise<Status>} */
  async function step() {
    if (!camera.isOpen) return reopen(camera);
    if (!camera.isSteady()) return {};
    const now = Date.now();
    if (camera.hasStirred() || hurry) stirredAt = now;
    if (now - stirredAt > AFTERMATH_MS && now - sentAt < QUIET_MS) return {};
    sentAt = now;
    return send(await camera.jpeg());
  }

  try {
    for (;;) {
      const pause = sleep(BUSY_MS);
      const status = document.hidden ? {} : await step();
      hurry = status.reply?.hurry ?? false;
      if (status.reply || status.trouble) show(status);
      await (status.trouble || !camera.isOpen ? sleep(RETRY_MS) : pause);
    }
  } catch (error) {
    camera.close();
    return error instanceof Error ? error.message : String(error);
  }
}
