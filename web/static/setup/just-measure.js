// @ts-check
// A ruler from one photo: the table's size, the photo, and its four corners. In play it takes the next photo.
import { get, post } from "../shared/api.js";
import { html, useState } from "../shared/ui.js";
import { upload, url, useBench, useKept, useLook } from "./bench.js";
import { Corners } from "./corners.js";
import { FileButton } from "./fields.js";
import { TableSize } from "./table.js";

/** @typedef {{width: number, depth: number}} Size */

export function JustMeasure() {
  const { in_play: inPlay, attempt, leave } = useBench();
  const [size, keepSize] = useKept("table", { width: 36, depth: 36 });
  const [look] = useLook(5000);
  const [pictured, setPictured] = useState(null);
  const toTheGame = () => location.assign("/");

  // Cards that do not fit a table of this size leave the corners to the finger.
  const beginByCards = () => post(url("measure"), { table: size }).catch(() => null);

  /** @param {File} [photo] */
  async function tapCornersOn(photo) {
    const seen = await attempt(async () => {
      if (photo) await upload("photo", photo);
      return get(url("look"));
    });
    // Anchor cards have found the table already.
    if (inPlay ? seen?.grid && !seen.tapped : seen?.cards?.length >= 3 && (await beginByCards())) toTheGame();
    else if (seen?.size) leave(() => setPictured(seen));
  }

  /** @param {number[][]} corners */
  async function measure(corners) {
    const placing = { corners_px: corners };
    const send = () => (inPlay ? post(url("placing"), placing) : post(url("measure"), { ...placing, table: size }));
    if (await attempt(send)) toTheGame();
  }

  const resize = (/** @type {Partial<Size>} */ sides) => keepSize({ ...size, ...sides });
  const prepare = () => html`
    <section class="stack whole narrow">
      <h1>${inPlay ? "Take another photo" : "Just measure"}</h1>
      ${!inPlay && html`<${TableSize} table=${size} onResize=${resize} />`}
      <p class="muted">Get all four corners into one photo, from as high as you can reach.</p>
      <div class="across">
        <a class="button big" href=${inPlay ? "/" : "#games"}>Back</a>
        ${
          look?.camera
            ? html`<button class="primary big" onClick=${() => tapCornersOn()}>Use ${look.camera}</button>`
            : html`<${FileButton} kind="primary big" accept="image/*" onFile=${tapCornersOn}>Take a photo<//>`
        }
      </div>
    </section>
  `;
  return html`
    <div class="guide alone">
      <main>
        ${pictured ? html`<${Corners} look=${pictured} afresh onDone=${measure} onCancel=${() => setPictured(null)} />` : prepare()}
      </main>
    </div>
  `;
}
