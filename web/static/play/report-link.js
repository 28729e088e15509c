import { inThisRole } from "../shared/api.js";
import { html } from "../shared/ui.js";
import { usePlay } from "./context.js";

export function ReportLink({ look = "" }) {
  const { settings } = usePlay();
  const report = inThisRole(`/api/battle-report?units=${settings.units}`);
  return html`<a class="button ${look}" href=${report} download>Save the battle report</a>`;
}
