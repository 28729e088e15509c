// @ts-check
// One tap rolls a new raid on this table, plays it through, and starts it.
import { get, post } from "./api.js";
import { html, useEffect, useRef, useState } from "./ui.js";

/**
 * @typedef {object} Rolls
 * @property {boolean} offered
 * @property {{ difficulty: string, share: number, games: number } | null} rolling
 * @property {number} number of the latest roll
 * @property {boolean} started
 * @property {string | null} trouble
 */

const DIFFICULTIES = { easy: "Easy", normal: "Normal", hard: "Hard" };
// Slowly at rest too: another screen may begin a roll.
const WAITING_MS = 500;
const RESTING_MS = 3000;

/** @param {{ url: (path: string) => string, onStarted?: () => void, note?: string }} props */
export function NewRaid({ url, onStarted, note }) {
  const [rolls, setRolls] = useState(/** @type {Rolls | null} */ (null));
  const [problem, setProblem] = useState(/** @type {string | null} */ (null));
  const watched = useRef(0);
  const asked = useRef(0);

  /** A reply that a later request has overtaken is out of date. @param {Promise<Rolls>} reply */
  async function show(reply) {
    const mine = (asked.current += 1);
    const now = await reply;
    if (mine !== asked.current) return;
    if (now.rolling) watched.current = now.number;
    else if (now.started && now.number === watched.current) onStarted?.();
    setRolls(now);
  }
  /** @param {string} path @param {object} body */
  function ask(path, body) {
    setProblem(null);
    show(post(url(path), body)).catch(({ message }) => setProblem(message));
  }

  useEffect(() => {
    let timer = 0;
    async function look() {
      await show(get(url("new-raid"))).catch(() => {});
      if (timer >= 0) timer = window.setTimeout(look, rolls?.rolling ? WAITING_MS : RESTING_MS);
    }
    look();
    return () => {
      clearTimeout(timer);
      timer = -1;
    };
  }, [Boolean(rolls?.rolling)]);

  if (!rolls?.offered) return null;
  const { rolling } = rolls;
  const trouble = problem ?? rolls.trouble;
  return html`
    <section class="new-raid stack" aria-label="A new raid on this table">
      <h2>A new raid on this table</h2>
      ${
        rolling
          ? html`
              <div class="side-by-side">
                <progress aria-label="Playing it through" value=${rolling.share}></progress>
                <button onClick=${() => ask("new-raid/stop", {})}>Stop</button>
              </div>
              <p class="muted small">
                Playing it through, to make it ${rolling.difficulty}. Trial games so far: ${rolling.games}.
              </p>
            `
          : html`
              <div class="side-by-side">
                ${Object.entries(DIFFICULTIES).map(([difficulty, label]) => html`<button onClick=${() => ask("new-raid", { difficulty })}>${label}</button>`)}
              </div>
              <p class="muted small">A fresh mission for this terrain and these figures. ${note}</p>
            `
      }
      ${trouble && html`<p class="note warning" role="alert">${trouble}</p>`}
    </section>
  `;
}
