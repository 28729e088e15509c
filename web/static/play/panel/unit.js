// @ts-check
// Units: how the selected one stands to each enemy unit, and how it is moved.
import { classes, html } from "../../shared/ui.js";
import { usePlay } from "../context.js";
import { frontOf, inRanks, moveAll, unitOf } from "../formations.js";
import { spot } from "../geometry.js";
import { pieceNamed } from "../places.js";
import { Segments } from "../sheets/segments.js";
import { Emblem } from "../sides.js";

/** @import { PieceView, UnitVerdict } from "#view" */

const DRAGGED = [
  [false, "Unit"],
  [true, "Model"],
];

/**
 * @param {Record<string, any>} play
 * @returns {UnitVerdict | undefined}
 */
const compared = ({ unitVerdicts, focus }) =>
  unitVerdicts.data?.verdicts.find((/** @type {UnitVerdict} */ each) => each.targets.includes(focus.other?.name));

/** @param {{piece: PieceView}} props */
export function EnemyUnits({ piece }) {
  const { game, unitVerdicts, focus, looks } = usePlay();
  /** @type {UnitVerdict[]} */
  const verdicts = unitVerdicts.data?.verdicts ?? [];
  const rows = verdicts.map((verdict) => {
    const enemy = pieceNamed(game, verdict.nearest);
    const reached = verdict.able.length + verdict.doubtful.length > 0;
    return (
      enemy &&
      html`<li key="${enemy.side} ${verdict.target}">
        <button class=${classes("entry", !reached && "faint")} onClick=${() => focus.compare(piece.name, enemy.name)}>
          <${Emblem} look=${looks.get(enemy.side)} />
          <span><b>${verdict.target}</b><small>${verdict.line}</small></span>
        </button>
      </li>`
    );
  });
  return (
    rows.length > 0 &&
    html`<section>
      <ul class=${classes("entries", unitVerdicts.stale && "stale")} aria-label="Enemy units">
        ${rows}
      </ul>
    </section>`
  );
}

export function UnitAnswer() {
  const play = usePlay();
  const verdict = compared(play);
  return (
    verdict &&
    html`<section class=${classes("stack", play.unitVerdicts.stale && "stale")} aria-label="Unit to unit">
      <h2 class="caption">${verdict.observer} to ${verdict.target}</h2>
      <p class="unit-answer">${verdict.line}</p>
      ${verdict.doubtful.length > 0 && html`<p class="note warning">Too close to call: ${verdict.doubtful.join(", ")}.</p>`}
    </section>`
  );
}

/**
 * Rings round those who can shoot, those who perhaps can, and the targets in cover.
 * @param {ReturnType<typeof usePlay>} play
 */
export function unitMarks(play) {
  const verdict = compared(play);
  /** @param {string[]} names @param {string} role */
  const ringed = (names, role) =>
    names.flatMap((name) => {
      const { place, width, length } = pieceNamed(play.game, name) ?? {};
      return place ? { kind: "ring", points: [spot(place)], radius: Math.max(width, length) / 2 + 0.2, role } : [];
    });
  if (!verdict) return [];
  return [...ringed(verdict.able, "able"), ...ringed(verdict.doubtful, "doubtful"), ...ringed(verdict.covered, "in-cover")];
}

/** @param {{piece: PieceView}} props */
export function UnitOrders({ piece }) {
  const play = usePlay();
  const { game, view, focus } = play;
  const [unit, { place }] = [unitOf(game, piece), piece];
  const models = unit.filter((each) => each.place);
  if (unit.length < 2 || view.camera.simulated) return null;
  /** @param {number} ranks */
  const formUp = (ranks) => place && moveAll(play, inRanks(game, models, frontOf(models, place), ranks));
  const depths = [1, 2, 3, 4].filter((ranks) => ranks <= Math.max(2, models.length / 2));
  return html`
    <${Segments} label="Drag the" choices=${DRAGGED} value=${focus.alone} onChoose=${focus.dragAlone} />
    ${
      place &&
      !focus.alone &&
      html`<${Segments} label="Form ranks" choices=${depths.map((n) => [n, n])} value=${null} onChoose=${formUp} />`
    }
  `;
}
