// @ts-check
// Scenery that was described once, to be stamped on this table.
import { get, post } from "../shared/api.js";
import { html, useEffect, useState } from "../shared/ui.js";
import { url, useBench } from "./bench.js";
import { Scenery } from "./map.js";
import { boundsOf } from "./outlines.js";

/** @import { Terrain } from "#view" */
/** @typedef {{ name: string, own: boolean, terrain: Terrain[] }} Stamp */

/** @param {ReturnType<typeof useBench>} bench @param {string} name */
export async function keep({ attempt, say }, name) {
  if (await attempt(() => post(url("my-terrain/keep"), { name }))) say(`${name} is kept in My terrain.`);
}

/** @param {{ chosen?: Stamp, onChoose: (stamp: Stamp | null) => void }} props */
export function MyTerrain({ chosen, onChoose }) {
  const { attempt } = useBench();
  const [listed, setListed] = useState(null);
  const [isAsking, setAsking] = useState(false);
  /** @type {{ stamps: Stamp[], unread: string[] }} */
  const { stamps, unread } = listed ?? { stamps: [], unread: [] };
  useEffect(() => {
    attempt(() => get(url("my-terrain"))).then(setListed);
  }, []);
  useEffect(() => setAsking(false), [chosen]);

  /** @param {Stamp} stamp */
  async function forget({ name }) {
    onChoose(null);
    setListed((await attempt(() => post(url("my-terrain/forget"), { name }))) ?? listed);
  }

  return html`
    <details>
      <summary>My terrain</summary>
      <div class="stack">
        <div class="stamps">
          ${stamps.map(
            (stamp) => html`
              <button
                aria-pressed=${String(stamp === chosen)}
                onClick=${() => onChoose(stamp === chosen ? null : stamp)}
              >
                <${Thumbnail} terrain=${stamp.terrain} />${stamp.name}
              </button>
            `,
          )}
        </div>
        ${
          chosen?.own &&
          html`<button class="danger" onClick=${() => (isAsking ? forget(chosen) : setAsking(true))}>
            ${isAsking ? `Really forget ${chosen.name}?` : `Forget ${chosen.name}`}
          </button>`
        }
        ${unread.map((fault) => html`<p class="note warning">${fault}</p>`)}
      </div>
    </details>
  `;
}

/** @param {{ terrain: Terrain[] }} props */
function Thumbnail({ terrain }) {
  const { low, high } = boundsOf(terrain.flatMap(({ foot, outline }) => foot ?? outline));
  const box = [low[0] - 0.5, -high[1] - 0.5, high[0] - low[0] + 1, high[1] - low[1] + 1];
  return html`<svg viewBox=${box.join(" ")} aria-hidden="true"><${Scenery} terrain=${terrain} /></svg>`;
}
