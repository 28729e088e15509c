// The play screen: joins the view, the taps and this screen's focus, and lays out the parts.
import { classes, html, useEffect, useLayoutEffect, useState } from "../shared/ui.js";
import { PlayBoard } from "./board/play-board.js";
import { shapeOf } from "./board/viewport.js";
import { Play } from "./context.js";
import { useDrags } from "./drags.js";
import { useFetched, withQuery } from "./fetched.js";
import { useFocus } from "./focus.js";
import { Header } from "./header.js";
import { unitsNamed } from "./lengths.js";
import { NextSteps } from "./panel/actions.js";
import { Panel } from "./panel/panel.js";
import { pictureShown, useRuler } from "./picture.js";
import { Rail } from "./rail.js";
import { Replay } from "./replay.js";
import { Sheets } from "./sheets/sheets.js";
import { looksOf } from "./sides.js";
import { useSuspicion } from "./suspicion.js";
import { useTaps } from "./taps.js";

const PROBLEM_MS = 8000;

function useProblem() {
  const [problem, setProblem] = useState(null);
  useEffect(() => {
    const timer = setTimeout(() => setProblem(null), PROBLEM_MS);
    return () => clearTimeout(timer);
  }, [problem]);
  return [problem?.text, (text) => setProblem({ text })];
}

/** Verdicts from the selected piece: to the other if there is one, or else to every enemy, unless units answer for them. */
function useMeasured(game, { selected, other }, version) {
  const query = selected?.place && (other || !game.has_units) && { from: selected.name, ...(other && { to: other.name }) };
  return useFetched(query ? withQuery("/api/measure", query) : null, version);
}

/** `when` is null, "now" or "later". The map is for the selected piece if it may act, or else the first that may. */
function useDanger(game, selected, version) {
  const [when, show] = useState(null);
  const acting = game.pieces.filter((piece) => piece.active && piece.place);
  const ours = selected?.place && (!acting.length || acting[0].side === selected.side);
  const piece = when && game.has_danger_map && !game.pause ? (ours ? selected : acting[0]) : null;
  const query = piece && { piece: piece.name, later: when === "later" ? 1 : 0 };
  const map = useFetched(query ? withQuery("/api/danger", query) : null, version, { keep: true });
  return { ...map, when: game.has_danger_map ? when : null, show, piece };
}

/** They work on the game, so only while nothing lies over it. */
function useShortcuts({ view, tap, focus, sheet, openSheet }) {
  useLayoutEffect(() => {
    function onKeyDown(event) {
      if (sheet) return event.key === "Escape" && openSheet(null);
      if (event.key === "Escape") focus.back();
      if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
      const type = event.shiftKey ? "redo" : "undo";
      if (view[`can_${type}`]) tap({ type });
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  });
}

export function Screen({ view, live, settings }) {
  const { game } = view;
  const [problem, complain] = useProblem();
  const [sheet, openSheet] = useState(null);
  const { tap, busy } = useTaps(view, complain);
  const focus = useFocus(game);
  const version = `${view.revision} ${live}`;
  const picture = pictureShown(view, settings);
  const play = {
    picture,
    ruler: useRuler(focus.mode, Boolean(picture)),
    ...{ view, game, live, settings, tap, focus, complain, sheet, openSheet },
    ...useDrags(view, tap),
    umpire: view.role === "umpire",
    units: unitsNamed(settings.units),
    looks: looksOf(game),
    measured: useMeasured(game, focus, version),
    unitVerdicts: useFetched(
      game.has_units && focus.selected?.place ? withQuery("/api/units", { from: focus.selected.name }) : null,
      version,
    ),
    danger: useDanger(game, focus.selected, version),
    suspicion: useSuspicion(game, version),
  };
  useShortcuts(play);

  const table = html`
    <div
      class=${classes("screen", !live && "offline")}
      aria-busy=${busy}
      data-revision=${view.revision}
      style=${shapeOf(game.table, settings.seat)}
    >
      <${Header} />
      <main class="stage">
        <${PlayBoard} />
      </main>
      <${Rail} />
      <${Panel} />
      <${NextSteps} />
    </div>
    <${Sheets} sheet=${sheet} onClose=${() => openSheet(null)} />
  `;
  return html`
    <${Play.Provider} value=${play}>
      ${sheet?.kind === "replay" ? html`<${Replay} onClose=${() => openSheet(null)} />` : table}
      ${problem && html`<p class="problem note danger" role="alert">${problem}</p>`}
    <//>
  `;
}
