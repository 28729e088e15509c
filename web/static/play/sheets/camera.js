// The camera's picture and health, and photos in place of a camera.
import { post } from "../../shared/api.js";
import { classes, html, useEffect, useRef, useState } from "../../shared/ui.js";
import { usePlay } from "../context.js";
import { useFetched, withQuery } from "../fetched.js";
import { UnknownTags } from "../panel/notices.js";
import { Segments } from "./segments.js";

const STATES = {
  none: "There is no camera. Drag the pieces on the board, or take a photo of the table.",
  photo: "Take a photo of the whole table after each move.",
  searching: "Looking for the anchor cards.",
  tracking: "Following the table.",
  paused: "Not tracking while the game is paused.",
  lost: "The camera has stopped. Play goes on by dragging until it is back.",
};
const DOUBTS = {
  missing: "Missing from their places",
  covered: "Covered, and held in place",
  unseen: "Not seen yet",
};

/** Polled, not streamed: a browser has few connections to spare. The next is asked for once the last is in. */
function Picture({ pause, camera }) {
  const { view, live } = usePlay();
  const [count, setCount] = useState(Date.now);
  const [answer, setAnswer] = useState(null);
  const { state } = view.camera;
  useEffect(() => {
    const next = () => (document.hidden ? setAnswer({ ...answer }) : setCount(Date.now()));
    const timer = answer && live && state !== "photo" && setTimeout(next, pause);
    return () => clearTimeout(timer);
  }, [answer, live, state]);
  const old = !live || answer?.failed || ["lost", "paused"].includes(state);
  return html`
    <img
      class=${classes("picture", old && "old")}
      src=${withQuery("/api/picture.jpg", { n: state === "photo" ? view.serial : count, ...(camera && { camera }) })}
      alt="The camera’s picture, with what it found"
      onLoad=${() => setAnswer({})}
      onError=${() => setAnswer({ failed: true })}
    />
  `;
}

export function Thumbnail() {
  const { view, sheet, openSheet } = usePlay();
  if (!view.camera.has_picture || sheet) return null;
  return html`<section>
    <button class="thumbnail" onClick=${() => openSheet({ kind: "camera" })}>
      <${Picture} pause=${1000} />
    </button>
  </section>`;
}

export function PausePhoto() {
  const { view, umpire } = usePlay();
  const photos = useFetched(umpire ? "/api/replay" : null, view.moment).data?.photos;
  return (
    photos?.includes("pause") &&
    html`
      <section class="stack">
        <h2 class="caption">The table at the pause</h2>
        <a href="/api/photos/pause.jpg" target="_blank"
          ><img class="picture" src="/api/photos/pause.jpg?${view.moment}" alt="The table at the pause"
        /></a>
      </section>
    `
  );
}

export function PhotoButton() {
  const { complain } = usePlay();
  const [reading, setReading] = useState(false);

  async function send({ target }) {
    const [photo] = target.files;
    if (!photo) return;
    setReading(true);
    await post("/api/photo", photo).catch((problem) => complain(problem.message));
    target.value = "";
    setReading(false);
  }

  return html`
    <label class="button photo-button">
      ${reading ? "Reading the photo…" : "Take a photo of the table"}
      <input
        class="visually-hidden"
        type="file"
        accept="image/*"
        capture="environment"
        disabled=${reading}
        onChange=${send}
      />
    </label>
  `;
}

function SaveTheMinute() {
  const { view, complain } = usePlay();
  const [saved, setSaved] = useState(null);
  const [saving, setSaving] = useState(false);
  const note = useRef();
  useEffect(() => void note.current?.scrollIntoView(), [saved]);

  async function save() {
    setSaving(true);
    await post("/api/recording", {}).then(setSaved, (problem) => complain(problem.message));
    setSaving(false);
  }

  return html`
    <div class="row">
      <button disabled=${saving} onClick=${save}>${saving ? "Saving…" : "Save the last minute"}</button>
      <span class="muted small">
        ${view.camera.recording ? "The whole game is being recorded." : "For a report, if the camera got something wrong."}
      </span>
    </div>
    ${
      saved &&
      html`<p class="note saved-to" role="status" ref=${note}>
        Saved ${saved.seconds} seconds (${saved.megabytes} MB) on the computer, in <b>${saved.folder}</b>. It
        holds pictures of this room, and has not been sent anywhere.
      </p>`
    }
  `;
}

export function CameraSheet() {
  const { view, game } = usePlay();
  const { trouble, notices, devices, has_picture: hasPicture } = view.camera;
  const [chosen, setChosen] = useState(null);
  const device = devices.length > 1 ? (devices.find(({ name }) => name === chosen) ?? devices[0]) : null;
  const { state, name, rate } = device ?? view.camera;
  const shown = device?.name;
  const doubt = ([tracking, words]) => {
    const names = game.pieces
      .filter((piece) => piece.place && piece.tracking === tracking)
      .map((piece) => piece.name);
    return names.length > 0 && html`<p><b>${words}:</b> ${names.join(", ")}</p>`;
  };
  return html`
    ${devices.length > 1 && html`<${Segments} label="Camera" choices=${devices.map((each) => [each.name, each.name])} value=${shown} onChoose=${setChosen} />`}
    ${hasPicture && html`<${Picture} pause=${300} camera=${shown} />`}
    <p>
      ${device && state === "lost" ? "This camera has stopped." : STATES[state]}
      <span class="muted source"
        >${[name, rate > 0 && `${rate} frames a second`].filter(Boolean).join(", ")}</span
      >
    </p>
    ${[trouble, ...notices].filter(Boolean).map((text) => html`<p class="note warning">${text}</p>`)}
    ${Object.entries(DOUBTS).map(doubt)}
    <${UnknownTags} />
    ${hasPicture && html`<${SaveTheMinute} />`}
    <div class="row">
      ${["none", "photo", "lost"].includes(view.camera.state) && html`<${PhotoButton} />`}
      <a class="button" href="/setup#camera">Camera set-up</a>
    </div>
  `;
}
