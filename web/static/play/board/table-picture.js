// @ts-check
// The picture under the map, in table inches. Polled, not streamed: a browser has few connections to spare.
import { inThisRole } from "../../shared/api.js";
import { classes, html, useEffect, useState } from "../../shared/ui.js";
import { usePlay } from "../context.js";

const PAUSE_MS = 700;

/** An address for a picture that is ready to draw, so that the old one shows until then. */
async function nextPicture() {
  const reply = await fetch(inThisRole("/api/table.jpg"));
  if (reply.status !== 200) return null;
  const image = new Image();
  image.src = URL.createObjectURL(await reply.blob());
  await image.decode();
  return image.src;
}

export function TablePicture() {
  const { view, game, live } = usePlay();
  const [address, setAddress] = useState(/** @type {string | null} */ (null));
  const { state } = view.camera;
  const { width, depth } = game.table;
  useEffect(() => () => address && URL.revokeObjectURL(address), [address]);

  // A photo is drawn again only when it or the terrain changes.
  const photo = view.camera.table_picture?.photo;
  const still = typeof photo === "number" && JSON.stringify([photo, game.table, game.terrain]);
  useEffect(() => {
    let [going, timer] = [live, 0];
    async function round() {
      const next = document.hidden ? null : await nextPicture().catch(() => null);
      if (!going) return next && URL.revokeObjectURL(next);
      if (next) setAddress(next);
      if (!next || !still) timer = setTimeout(round, PAUSE_MS);
    }
    if (live) round();
    return () => {
      going = false;
      clearTimeout(timer);
    };
  }, [live, still]);

  return (
    address &&
    html`<image
      class=${classes("table-picture", state === "lost" && "old")}
      href=${address}
      width=${width}
      height=${depth}
      preserveAspectRatio="none"
      transform="matrix(1 0 0 -1 0 ${depth})"
    />`
  );
}
