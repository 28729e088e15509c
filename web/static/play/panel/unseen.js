// @ts-check
// Figures that the camera does not see: where each has got to, and why its tag is not read.
/** @import { PieceView } from "#view" */
import { html, useEffect, useRef, useState } from "../../shared/ui.js";
import { usePlay } from "../context.js";
import { useFetched } from "../fetched.js";
import { errandFor, pieceNamed } from "../places.js";

// An ordinary move is over sooner than this.
const PATIENCE_MS = 4000;

/**
 * Those of these names that have been among them for that long.
 * @param {string[]} names
 * @param {number} patience
 */
function useOverdue(names, patience) {
  const since = useRef(/** @type {Map<string, number>} */ (new Map()));
  const [, setWoken] = useState(0);
  const now = Date.now();
  since.current = new Map(names.map((name) => [name, since.current.get(name) ?? now]));
  const overdue = [...since.current].filter(([, first]) => now - first >= patience).map(([name]) => name);
  useEffect(() => {
    const timer = overdue.length < names.length ? setTimeout(() => setWoken(Date.now()), 250) : undefined;
    return () => clearTimeout(timer);
  });
  return overdue;
}

/** Asks about one piece at a time, once it has been off its spot for a while. */
export function WhereIs() {
  const { view, game, focus, tap, umpire } = usePlay();
  const lifted = game.pieces.filter(
    ({ name, place, tracking }) => place && tracking === "missing" && !errandFor(game, name),
  );
  const lost = useOverdue(
    lifted.map(({ name }) => name),
    view.camera.state === "photo" ? 0 : PATIENCE_MS,
  );
  const piece = pieceNamed(game, lost.find((name) => name === focus.selected?.name) ?? lost[0]);
  if (!piece?.place || !umpire || game.prompt || game.outcome || focus.mode) return null;

  const { name, place } = piece;
  const question = `Where is ${name}?`;
  return html`
    <section class="ask stack" aria-label=${question}>
      <h2>${question}</h2>
      <p class="muted small">
        It was lifted, and the camera has not seen it since.
        ${lost.length > 1 && ` ${lost.length - 1} more to go.`}
      </p>
      <div class="choices">
        <button class="choice" onClick=${() => focus.enter({ kind: "place", piece: name })}>
          Show it on the board
        </button>
        <button class="choice" onClick=${() => tap({ type: "drag", piece: name, to: [place.x, place.y] })}>
          It is where it was
        </button>
        <button class="choice" onClick=${() => tap({ type: "act", action: "table:remove", piece: name })}>
          Remove from play
        </button>
      </div>
    </section>
  `;
}

/**
 * That patch of the picture, with the cause and the cure.
 * @param {{ piece: PieceView }} props
 */
export function WhyUnseen({ piece }) {
  const { view, umpire } = usePlay();
  const { name, place, tracking } = piece;
  const [asked, setAsked] = useState(0);
  const [settled, setSettled] = useState("");
  const subject = `${name} ${tracking}`;
  // A hand that passes over a selected figure is no reason to study the picture.
  useEffect(() => {
    const timer = setTimeout(() => setSettled(subject), settled.startsWith(`${name} `) ? PATIENCE_MS : 0);
    return () => clearTimeout(timer);
  }, [subject]);
  const unseen = umpire && piece.tagged && place && tracking && tracking !== "seen" && view.camera.has_picture;
  const address = unseen && settled === subject ? `/api/unseen?${new URLSearchParams({ piece: name })}` : null;
  const photo = view.camera.state === "photo" && view.serial;
  const { data } = useFetched(address, `${asked} ${place?.x} ${place?.y} ${photo}`);
  const isShown = Boolean(address) && data?.piece === name;
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  // Questions and warnings may have pushed it below the fold. Only the tap on him is a reason to scroll.
  const wasTapped = useRef(false);
  useEffect(() => void (wasTapped.current = Boolean(unseen)), [name]);
  useEffect(() => {
    if (!isShown || !wasTapped.current) return;
    wasTapped.current = false;
    box.current?.scrollIntoView({ block: "nearest" });
  }, [isShown]);
  if (!isShown) return null;
  return html`
    <div ref=${box} class="unseen" role="group" aria-label="Why ${name} is not seen">
      <img src=${data.picture} alt="The camera’s picture of that spot" />
      <p class="small"><b>${data.what}</b> ${data.cure}</p>
      ${!photo && html`<button class="quiet" onClick=${() => setAsked(asked + 1)}>Look again</button>`}
    </div>
  `;
}
