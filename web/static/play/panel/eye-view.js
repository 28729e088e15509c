// @ts-check
// The target as the observer sees him: the crouch behind the model, without the crouch.
import { inThisRole } from "../../shared/api.js";
import { html, useEffect, useRef, useState } from "../../shared/ui.js";
import { usePlay } from "../context.js";
import { withQuery } from "../fetched.js";

/** @param {{ verdict: { observer: string, target: string, overruled: boolean } }} props */
export function EyeView({ verdict: { observer, target, overruled } }) {
  const { view } = usePlay();
  const [isOpen, setOpen] = useState(false);
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  // On a phone it opens below the fold.
  useEffect(() => void (isOpen && box.current?.scrollIntoView({ block: "nearest" })), [isOpen]);
  const address = withQuery("/api/sight.png", { from: observer, to: target, v: view.revision });
  return html`
    <details
      class="eye-view"
      ref=${box}
      onToggle=${(/** @type {{ currentTarget: HTMLDetailsElement }} */ { currentTarget }) => setOpen(currentTarget.open)}
    >
      <summary>See what ${observer} sees</summary>
      ${
        isOpen &&
        html`
          <img src=${inThisRole(address)} width="601" height="340" alt="${target}, as ${observer} sees him" />
          <p class="muted small">
            Green is in view, and the stripes are hidden.
            ${overruled && "The players' ruling stands over this."}
          </p>
        `
      }
    </details>
  `;
}
