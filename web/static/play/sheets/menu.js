// The game's rarer actions, and this screen's settings.
import { post } from "../../shared/api.js";
import { html } from "../../shared/ui.js";
import { usePlay } from "../context.js";
import { Actions, actionsOf } from "../panel/actions.js";
import { PictureKey } from "../panel/on-the-picture.js";
import { ReportLink } from "../report-link.js";
import { speak } from "../sounds.js";
import { Segments } from "./segments.js";

const ON_OFF = [
  [true, "On"],
  [false, "Off"],
];
const SETTINGS = [
  [
    "seat",
    "My edge",
    [
      ["near", "Near"],
      ["left", "Left"],
      ["far", "Far"],
      ["right", "Right"],
    ],
  ],
  [
    "units",
    "Lengths",
    [
      ["in", "Inches"],
      ["cm", "Centimetres"],
    ],
  ],
  [
    "theme",
    "Theme",
    [
      ["auto", "Auto"],
      ["dark", "Dark"],
      ["light", "Light"],
    ],
  ],
  ["speech", "Speak moves", ON_OFF],
  ["sound", "Sounds", ON_OFF],
];

export function Menu({ onClose }) {
  const { view, game, umpire, settings, openSheet, complain } = usePlay();
  const share = (shared) => post("/api/share-picture", { shared }).catch(({ message }) => complain(message));

  function choose(key, value) {
    settings.choose({ [key]: value });
    // An iPad lets a page speak only if its first words follow a tap.
    if (key === "speech" && value) speak("Moves will be spoken.");
  }

  return html`
    <${Actions} actions=${actionsOf(game, null, true)} onTaken=${onClose} />
    <div class="choices">
      <button class="choice" onClick=${() => openSheet({ kind: "replay" })}>Replay</button>
      <${ReportLink} look="choice" />
      ${
        umpire &&
        html`
          <button class="choice" onClick=${() => openSheet({ kind: "invitations" })}>Add a screen</button>
          <a class="button choice" href="/setup#table">Change the set-up</a>
          <a class="button choice" href="/setup#games">Other games</a>
        `
      }
    </div>
    ${umpire && view.camera.table_picture && html`<${Segments} label="Players see the table’s picture" choices=${ON_OFF} value=${view.picture_shared} onChoose=${share} />`}
    <h3 class="caption">This screen</h3>
    ${SETTINGS.map(([key, label, choices]) => html`<${Segments} label=${label} choices=${choices} value=${settings[key]} onChoose=${(value) => choose(key, value)} />`)}
    <${PictureKey} />
    ${
      game.notes &&
      html`<h3 class="caption">The scenario</h3>
        <p class="muted small notes">${game.notes}</p>`
    }
  `;
}
