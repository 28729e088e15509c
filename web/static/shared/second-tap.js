// @ts-check
// A button tapped twice was meant once, but by then something else may lie under the finger. So for a moment
// after a tap an unseen patch covers that spot. A control that is meant to be drummed on has `data-repeats`.

const LASTS_MS = 400;
const PATCH_PX = 56;
// The tap may open another page, where the second would land.
const ENTRY = "tableumpire-last-tap";

/** @param {{x: number, y: number, until: number}} tap */
function cover({ x, y, until }) {
  const patch = document.createElement("div");
  patch.className = "second-tap";
  const [left, top] = [x, y].map((middle) => `${middle - PATCH_PX / 2}px`);
  Object.assign(patch.style, { left, top, width: `${PATCH_PX}px`, height: `${PATCH_PX}px` });
  // No click may follow if the patch goes while the finger is down, and the focus stays where it is.
  for (const type of ["touchstart", "mousedown"])
    patch.addEventListener(type, (event) => event.cancelable && event.preventDefault());
  document.documentElement.append(patch);
  setTimeout(() => patch.remove(), Math.min(LASTS_MS, until - Date.now()));
}

/** @param {MouseEvent} event */
export function absorbSecondTap({ clientX: x, clientY: y }) {
  const tap = { x, y, until: Date.now() + LASTS_MS };
  cover(tap);
  try {
    sessionStorage.setItem(ENTRY, JSON.stringify(tap));
  } catch {
    // Storage is switched off: this page is still guarded.
  }
}

/** Call once, as the page opens. */
export function guardButtons() {
  addEventListener(
    "click",
    (event) => {
      const target = /** @type {Element} */ (event.target);
      const isControl = target.closest("button, a, summary") || target.matches(".backdrop");
      // A click by the keyboard has no `detail`, and no place.
      if (event.detail && isControl && !target.closest("[data-repeats]")) absorbSecondTap(event);
    },
    { capture: true },
  );
  try {
    const last = JSON.parse(sessionStorage.getItem(ENTRY) ?? "null");
    if (last?.until > Date.now()) cover(last);
  } catch {
    // As above.
  }
}
