// @ts-check
// In an iOS Home Screen app a download covers the page and leaves no way back, so it goes to Safari instead.
import { get } from "./api.js";
import { Sheet } from "./sheet.js";
import { html, render } from "./ui.js";

/** @param {string} address */
async function offerInSafari(address) {
  // Safari keeps its cookies apart from the app's, so it may have to be paired.
  const players = new URL(address).searchParams.get("role") === "player";
  const code = players ? null : await get("/api/invitations").then(({ umpire }) => umpire.code, () => null);
  const root = document.body.appendChild(document.createElement("div"));
  const close = () => {
    render(null, root);
    root.remove();
  };
  render(
    html`<${Sheet} title="Save it from Safari" onClose=${close}>
      <p>
        This app cannot save files, but Safari can. If Safari asks for a code, type
        <b> ${code ?? "the one under Add a screen"}</b>, then come back and open it again.
      </p>
      <a class="button primary" href=${address} target="_blank">Open in Safari</a>
    <//>`,
    root,
  );
}

export function guardDownloads() {
  if (!("standalone" in navigator && navigator.standalone)) return;
  document.addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest("a[download]");
    if (!(link instanceof HTMLAnchorElement)) return;
    event.preventDefault();
    offerInSafari(link.href);
  });
}
