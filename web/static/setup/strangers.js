// Asks who a figure is, when its tag is on the table and not in the roster.
import { Sheet } from "../shared/sheet.js";
import { html, useState } from "../shared/ui.js";
import { useBench } from "./bench.js";
import { Patient, Select } from "./fields.js";
import { PickProfile, useRecruit } from "./recruit.js";
import { isTagged } from "./words.js";

const MOST_SHOWN = 3;

/** The play screen asks by ?tag=88. It is taken out of the address, so that a reload does not ask again. */
function tagInAddress() {
  const address = new URL(location);
  const tag = address.searchParams.get("tag");
  address.searchParams.delete("tag");
  history.replaceState(null, "", address);
  return /^\d{1,4}$/.test(tag) ? Number(tag) : tag;
}

export function Strangers({ look }) {
  const { scenario, units } = useBench();
  const [asking, setAsking] = useState(tagInAddress);
  const known = new Set(scenario.pieces.map((piece) => piece.aruco ?? piece.qr));
  const strangers = (look?.strangers ?? []).filter(({ code }) => !known.has(code));
  const far = (inches) => units.roughly(Math.round(inches));
  strangers.sort((one, other) => String(one.code).localeCompare(other.code, undefined, { numeric: true }));
  return html`
    ${strangers.slice(0, MOST_SHOWN).map(
      ({ code, x, y }) => html`
        <div key=${code} class="note warning row spread">
          <p><b>Tag ${code}</b> is on the table, ${far(x)} across and ${far(y)} in.</p>
          <button onClick=${() => setAsking(code)}>Who is it?</button>
        </div>
      `,
    )}
    ${strangers.length > MOST_SHOWN && html`<p class="muted small">And ${strangers.length - MOST_SHOWN} more.</p>`}
    ${asking !== null && html`<${WhoIsIt} code=${asking} seen=${look?.pieces ?? []} onClose=${() => setAsking(null)} />`}
  `;
}

function WhoIsIt({ code, seen, onClose }) {
  const { scenario, edit } = useBench();
  const recruit = useRecruit();
  const [who, setWho] = useState("");
  const tagging = typeof code === "number" ? "aruco" : "qr";
  const unseen = scenario.pieces.filter((piece) => !seen.some(({ name }) => name === piece.name));
  unseen.sort((one, other) => isTagged(one) - isTagged(other));

  async function settle() {
    const change = who
      ? { type: "change-piece", name: who, keys: { [tagging]: code } }
      : { type: "add-pieces", name: recruit.name, keys: { ...recruit.keys, [tagging]: code } };
    if (await edit({ ...change, tagging })) onClose();
  }

  return html`
    <${Sheet} title=${`Who has tag ${code}?`} onClose=${onClose}>
      ${
        unseen.length > 0 &&
        html`<${Select}
          label="It is"
          options=${[["", "Someone new"], ...unseen.map(({ name }) => [name, name])]}
          value=${who}
          onChoose=${setWho}
        />`
      }
      ${!who && html`<${PickProfile} recruit=${recruit} />`}
      <${Patient} class="primary" onClick=${settle}>That is ${who || recruit.name}<//>
    <//>
  `;
}
