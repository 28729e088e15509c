// A modal sheet. Not a <dialog>: tablets from before 2022 have none.
import { classes, html, useLayoutEffect, useRef } from "./ui.js";

const FOCUSABLE = "a[href], button:enabled, input:enabled, select:enabled, textarea:enabled";

export function Sheet({ title, onClose, wide = false, children }) {
  const sheet = useRef();

  useLayoutEffect(() => {
    const opener = document.activeElement;
    sheet.current.focus();
    return () => opener?.focus?.();
  }, []);

  function onKeyDown(event) {
    event.stopPropagation();
    if (event.key === "Escape") onClose();
    if (event.key !== "Tab") return;
    const stops = [...sheet.current.querySelectorAll(FOCUSABLE)];
    if (event.shiftKey) stops.reverse();
    if (event.target === stops[stops.length - 1] || event.target === sheet.current) {
      event.preventDefault();
      stops[0].focus();
    }
  }

  return html`
    <div class="backdrop" onClick=${(event) => event.target === event.currentTarget && onClose()}>
      <section
        class=${classes("sheet", wide && "wide")}
        role="dialog"
        aria-modal="true"
        aria-label=${title}
        tabindex="-1"
        ref=${sheet}
        onKeyDown=${onKeyDown}
      >
        <header>
          <h2>${title}</h2>
          <button class="quiet" aria-label="Close" onClick=${onClose}>✕</button>
        </header>
        <div class="stack">${children}</div>
      </section>
    </div>
  `;
}
