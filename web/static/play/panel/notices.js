// Warnings from the rules and from the camera, the gravest first.
import { classes, html, useState } from "../../shared/ui.js";
import { usePlay } from "../context.js";
import { pieceNamed } from "../places.js";

const GRAVITY = ["danger", "warning", "good", "plain"];
const FEW = 3;

/** Those that only inform are `plain`, and are shown apart from the rest. */
export function Notices({ plain = false }) {
  const { view, game, focus, units } = usePlay();
  const [all, showAll] = useState(false);
  const trouble = [view.trouble, view.camera.trouble, ...view.camera.notices]
    .filter(Boolean)
    .map((text, n) => ({ text, tone: view.trouble && !n ? "danger" : "warning" }));
  const rank = ({ tone, piece }) =>
    GRAVITY.indexOf(tone) - (piece && piece === focus.selected?.name ? 0.5 : 0);
  // Notes about other units would push the selected piece's ranges out of sight.
  const { name, team } = focus.selected ?? {};
  const isAside = ({ piece }) =>
    plain && name && piece && piece !== name && !(team && pieceNamed(game, piece)?.team === team);
  // A move that a question holds up is told under "So far".
  const isTold = ({ piece }) => plain && game.so_far.some((line) => line.kind === "move" && line.piece === piece);
  const notices = [...trouble, ...game.notices]
    .filter((notice) => plain === (notice.tone === "plain") && !isAside(notice) && !isTold(notice))
    .sort((a, b) => rank(a) - rank(b));
  const hidden = all || notices.length <= FEW + 1 ? 0 : notices.length - FEW;
  return (
    notices.length > 0 &&
    html`
      <section
        class=${classes("notices", !plain && "whole")}
        aria-label=${plain ? "Notes" : "Warnings"}
        aria-live="polite"
      >
        ${notices.slice(0, notices.length - hidden).map(({ text, tone }) => html`<p key=${text} class="note ${tone}">${text}</p>`)}
        ${notices.length > FEW + 1 && html`<button class="quiet" onClick=${() => showAll(!all)}>${all ? "Show fewer" : `${hidden} more`}</button>`}
      </section>
    `
  );
}

export function UnknownTags() {
  const tags = usePlay().view.camera.unknown_tags;
  const link = ({ code }) =>
    html`<a class="button" href="/setup?${new URLSearchParams({ tag: code })}#forces"
      >Who is tag ${code}?</a
    >`;
  if (!tags.length) return null;
  const chips = html`<section class="chips">${tags.map(link)}</section>`;
  if (tags.length <= FEW + 1) return chips;
  return html`<details class="unknown-tags"><summary>${tags.length} tags are not in the roster</summary>${chips}</details>`;
}

/** The camera's trouble asks for cards, which a player who began with a photo has not printed. */
export function WithoutCards() {
  const { view, umpire } = usePlay();
  const { state, has_picture: hasPicture, table_picture: found } = view.camera;
  if (!umpire || state !== "searching" || !hasPicture || found) return null;
  return html`<section class="stack"><a class="button" href="/setup#calibrate">No cards? Tap the corners</a></section>`;
}
