// The tools that are always to hand.
import { html } from "../shared/ui.js";
import { usePlay } from "./context.js";
import { Icon } from "./icons.js";

const Tool = ({ icon, label, on, ...rest }) => html`
  <button class="quiet" aria-pressed=${on} ...${rest}><${Icon} name=${icon} />${label}</button>
`;

export function Rail() {
  const { view, game, umpire, tap, focus, danger, suspicion, openSheet } = usePlay();
  const measuring = focus.mode?.kind === "ruler";
  const toggleRuler = () => (measuring ? focus.leave() : focus.enter({ kind: "ruler", points: [] }));
  const step = (type, label) => html`
    <${Tool}
      icon=${type}
      label=${label}
      data-repeats
      disabled=${!view[`can_${type}`] || Boolean(game.pause)}
      onClick=${() => tap({ type })}
    />
  `;
  const panel = (name, label) => html`
    <${Tool}
      icon=${name}
      label=${label}
      on=${focus.panel === name}
      onClick=${() => focus.togglePanel(name)}
    />
  `;
  return html`
    <nav class="rail" aria-label="Tools">
      ${umpire && step("undo", "Undo")} ${umpire && step("redo", "Redo")}
      <${Tool} icon="ruler" label="Ruler" on=${measuring} onClick=${toggleRuler} />
      ${
        game.has_danger_map &&
        html`<${Tool}
          icon="eye"
          label="Danger"
          on=${Boolean(danger.when)}
          onClick=${() => danger.show(danger.when ? null : "now")}
        />`
      }
      ${
        game.has_suspicion_map &&
        html`<${Tool}
          icon="search"
          label="Hunt"
          on=${suspicion.shown}
          onClick=${() => suspicion.show(!suspicion.shown)}
        />`
      }
      ${panel("roster", "Roster")} ${panel("log", "Log")}
      <${Tool} icon="menu" label="Menu" onClick=${() => openSheet({ kind: "menu" })} />
    </nav>
  `;
}
