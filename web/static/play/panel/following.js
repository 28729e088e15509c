// @ts-check
// Figures that are followed with no tag in sight: what the camera doubts, and where a facing came from.
import { html } from "../../shared/ui.js";
import { usePlay } from "../context.js";
import { answerDoubt, doubtAsked } from "../doubts.js";

/** @import { PieceView } from "#view" */

const KNOWN_BY = { tag: "Found by its tag", figure: "Followed by its looks", player: "Placed by you" };
const FACING_FROM = {
  tag: "as its tag does",
  walk: "the way that it walked",
  rules: "as the rules turned it",
  player: "as you left it",
};

/** Says nothing while every piece is known by its tag. @param {{piece: PieceView}} props */
export function HowKnown({ piece }) {
  const { followed } = usePlay().view.camera;
  if (!piece.place || !piece.tracking || piece.tracking === "unseen" || !followed.length) return null;
  const own = followed.find(({ name }) => name === piece.name);
  // Why a tag is not read is said elsewhere.
  if (!own && piece.tracking !== "seen") return null;
  const [knownBy, facingFrom] = [own?.known_by ?? "tag", own?.facing_from ?? "tag"];
  return html`<p class="muted small">${KNOWN_BY[knownBy]}. It faces ${FACING_FROM[facingFrom]}.</p>`;
}

export function WhichIs() {
  const play = usePlay();
  const asked = doubtAsked(play);
  if (!asked) return null;
  const { name, others, places } = asked;
  const alone = places.length === 1;
  const question = alone ? `Is that ${name}?` : `Which is ${name}?`;
  const button = (/** @type {string} */ words, /** @type {() => void} */ onClick) =>
    html`<button class="choice" onClick=${onClick}>${words}</button>`;
  return html`
    <section class="ask stack" aria-label=${question}>
      <h2>${question}</h2>
      <p class="muted small">
        ${others.length ? `The camera cannot tell it from ${others.join(" or ")}.` : "The camera lost sight of it."}
        ${" "}Tap its ring on the picture.
      </p>
      <div class="choices">
        ${button(alone ? "Yes" : "The map is right", () => answerDoubt(play, name, places[0]))}
        ${alone && others.map((other) => button(`That is ${other}`, () => answerDoubt(play, other, places[0])))}
        ${button("It is somewhere else", () => play.focus.enter({ kind: "place", piece: name, again: true }))}
      </div>
    </section>
  `;
}
