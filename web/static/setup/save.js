// Step 7: keep the scenario, and play.
import { post } from "../shared/api.js";
import { NewRaid } from "../shared/new-raid.js";
import { html, useState } from "../shared/ui.js";
import { url, useBench, useLook } from "./bench.js";
import { Patient } from "./fields.js";
import { Plan } from "./map.js";
import { GameName } from "./table.js";
import { count, isTagged, sidesOf, spoken, tableSize } from "./words.js";

export function StartButton() {
  const { attempt, leave } = useBench();
  const start = () =>
    attempt(() => post(url("start"), {})).then((started) => started && location.assign("/"));
  return html`<${Patient} class="primary" busyWords="Starting…" onClick=${() => leave(start)}>Start the game<//>`;
}

export function SaveStep() {
  const { scenario, in_play: inPlay, playing, rulesets, units, attempt } = useBench();
  const [look] = useLook(2000);
  const [saved, setSaved] = useState(null);
  const save = () => attempt(() => post(url("save"), {})).then((done) => setSaved(done?.path));
  const lines = [
    ["table", true, `${rulesets[scenario.ruleset].title}, on ${tableSize(scenario.table, units)}`],
    ["forces", ...forces(scenario)],
    ...(look ? [camera(look, scenario)] : []),
    [
      "terrain",
      true,
      scenario.terrain.length
        ? count(scenario.terrain.length, "piece of terrain", "pieces of terrain")
        : "An open table",
    ],
  ];
  return html`
    <section class="stack">
      <h1>${inPlay ? "Save this scenario" : "Save, and play"}</h1>
      <${GameName} />
      ${lines.map(
        ([step, well, words]) => html`
          <a class=${`note check ${well ? "good" : "warning"}`} href=${`#${step}`}
            ><b>${well ? "✓" : "!"}</b>${words}</a
          >
        `,
      )}
      <div class="across">
        <${Patient} onClick=${save}>Save the scenario<//>
        <a class="button" href=${url("scenario.toml")} download>Download to share</a>
      </div>
      ${
        saved
          ? html`<p class="note good small" role="status">Saved as ${saved}</p>`
          : html`<p class="muted small">
              A scenario is a text file that other players can open. Games save themselves as you play.
            </p>`
      }
      ${playing && !inPlay && html`<p class="muted small">Starting puts ${playing} away. It stays among the saved games.</p>`}
      <${NewRaid} url=${url} onStarted=${() => location.assign("/")} note=${inPlay ? "This game stays saved." : "This scenario is kept too."} />
    </section>
    <aside class="stack preview"><${Plan} scenario=${scenario} /></aside>
  `;
}

function forces(scenario) {
  const sides = sidesOf(scenario);
  const strengths = sides.map(
    (side) => `${spoken(side)}: ${scenario.pieces.filter((piece) => piece.side === side).length}`,
  );
  if (sides.length > 1) return [true, strengths.join(" · ")];
  return [false, sides.length ? `${strengths[0]}, and nobody against them` : "No figures yet"];
}

function camera(look, scenario) {
  if (!look.size && !look.camera) return ["camera", true, "No camera: take photos, or drag the figures"];
  if (!look.findings || look.trouble) return ["calibrate", false, "The table has not been found in the picture"];
  const faults = look.findings.filter((finding) => finding.weight === "fault");
  if (faults.length) return ["calibrate", false, faults[0].what];
  const tagged = scenario.pieces.filter(isTagged).length;
  const sees = look.camera ? "The camera sees" : "The photo shows";
  return ["calibrate", true, `${sees} the table, and ${look.pieces.length} of ${count(tagged, "tag")}`];
}
