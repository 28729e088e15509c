// Whichever sheet is open over the board.
import { Sheet } from "../../shared/sheet.js";
import { html } from "../../shared/ui.js";
import { usePlay } from "../context.js";
import { spot } from "../geometry.js";
import { Actions, actionsOf } from "../panel/actions.js";
import { Faces } from "../panel/dice.js";
import { CameraSheet } from "./camera.js";
import { Invitations } from "./invitations.js";
import { Menu } from "./menu.js";
import { Overrule } from "./overrule.js";

function NameDie({ die, onClose }) {
  const { tap } = usePlay();
  const name = async (value) => (await tap({ type: "name-die", at: spot(die), value })) && onClose();
  return html`
    <p class="muted">${die.value ? `It is taken to show ${die.value}.` : "The camera cannot read it."}</p>
    <${Faces} faces=${6} onRolled=${name} />
  `;
}

function MoreActions({ name, onClose }) {
  const { game } = usePlay();
  return html`<${Actions} actions=${actionsOf(game, name, true)} onTaken=${onClose} />`;
}

// Each kind's contents, and its title.
const SHEETS = {
  menu: [Menu, (_, game) => game.name],
  camera: [CameraSheet, () => "The camera"],
  invitations: [Invitations, () => "Add a screen"],
  overrule: [Overrule, ({ verdict }) => `${verdict.observer} to ${verdict.target}`],
  die: [NameDie, ({ die }) => `What does this ${die.colour} die show?`],
  piece: [MoreActions, ({ name }) => name],
};

export function Sheets({ sheet, onClose }) {
  const { view, game } = usePlay();
  if (!SHEETS[sheet?.kind]) return null;
  const [Contents, title] = SHEETS[sheet.kind];
  return html`
    <${Sheet}
      key=${sheet.kind}
      title=${title(sheet, game)}
      wide=${sheet.kind === "camera" && view.camera.has_picture}
      onClose=${onClose}
    >
      <${Contents} ...${sheet} onClose=${onClose} />
    <//>
  `;
}
