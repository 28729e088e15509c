import { html } from "../shared/ui.js";
import { usePlay } from "./context.js";

export function ReportLink({ look = "" }) {
  const { settings } = usePlay();
  return html`<a class="button ${look}" href="/api/battle-report?units=${settings.units}" download
    >Save the battle report</a
  >`;
}
