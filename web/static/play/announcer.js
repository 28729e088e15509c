// Tells the players what has just happened: in a passing line, by speech, and by the alarm.
import { classes, html, useEffect, useRef, useState } from "../shared/ui.js";
import { usePlay } from "./context.js";
import { last, spot } from "./geometry.js";
import { hintFor, instruction } from "./hints.js";
import { pieceNamed, shownAt } from "./places.js";
import { siren, speak, tick } from "./sounds.js";

const SHOWN_MS = 6000;
const MOST_LINES = 2;

function newLines(before, view) {
  const count = view.log_length - before.log_length;
  const lines = count > 0 ? view.log.slice(-count) : [];
  if (view.role === "umpire" && !view.game.blind) return lines;
  // Any other log leaves secret lines out, so the count may reach back into old ones.
  return lines.filter((line) => !before.log.some((old) => old.text === line.text && old.turn === line.turn));
}

function useSpokenErrands() {
  const { game, settings, units } = usePlay();
  const errand = game.pause ? null : game.errands[0];
  const hint = errand && hintFor(errand, pieceNamed(game, errand.piece), { game, settings, units });
  const way = hint?.text && `${hint.text}.`;
  const words =
    errand && (hint.missed && way ? way : [instruction(errand, game), way, errand.why].join(" "));
  useEffect(() => {
    if (words && settings.speech) speak(words);
  }, [words, settings.speech]);
}

export function Announcer({ viewport }) {
  const { view, game, settings } = usePlay();
  const [lines, setLines] = useState([]);
  const before = useRef(view);
  useSpokenErrands();

  useEffect(() => {
    const was = before.current;
    before.current = view;
    const fresh = newLines(was, view);
    const errandDone = view.moment === was.moment && view.game.errands.length < was.game.errands.length;
    if (settings.sound && fresh.some((line) => line.kind === "alarm")) siren();
    else if (settings.sound && errandDone) tick();
    // These lines cover a little of the board, so they are kept for weighty news and the results of rolls.
    const weighty = fresh.filter((line) => line.tone !== "plain");
    // A roll's own result comes straight after what its prompt had already shown.
    const result = was.game.prompt ? fresh.slice(was.game.so_far.length).slice(0, 1) : [];
    const onShow = [view.game.headline, view.game.errands[0]?.why];
    const told = (weighty.length ? weighty : result).filter(({ text }) => !onShow.includes(text));
    if (told.length || view.log_length < was.log_length) setLines(told.slice(-MOST_LINES));
  }, [view]);

  useEffect(() => {
    if (!lines.length) return;
    const clear = () => setLines([]);
    const timer = setTimeout(clear, SHOWN_MS);
    addEventListener("pointerdown", clear);
    return () => {
      clearTimeout(timer);
      removeEventListener("pointerdown", clear);
    };
  }, [lines]);

  // Whichever end of the board is further from the piece that matters now.
  const acting = game.pieces.find((piece) => piece.active && piece.place)?.name;
  const piece = pieceNamed(game, game.errands[0]?.piece ?? game.prompt?.piece ?? acting ?? last(lines)?.piece);
  const subject = piece && shownAt(game, piece);
  const below = subject && viewport.toScreen(spot(subject))[1] < viewport.centre[1];
  return html`
    <div class=${classes("announcer", below && "below")} role="status">
      ${lines.map((line) => html`<p class="note ${line.tone}">${line.text}</p>`)}
    </div>
  `;
}
