// Moves made on the screen, shown as pending until the game has them.
import { useEffect, useState } from "../shared/ui.js";
import { distance, spot, turnBetween } from "./geometry.js";
import { baseAt } from "./picture.js";
import { pieceNamed } from "./places.js";

// In the demo a drag moves the simulated miniature, and the camera may never find it, as under a tree.
const LONGEST_WAIT_MS = 15_000;

function hasArrived(drag, view) {
  const piece = pieceNamed(view.game, drag.piece);
  if (!piece || drag.revision === undefined || view.revision < drag.revision) return !piece;
  if (!view.camera.simulated || !(piece.tagged || piece.tracking)) return true;
  // With no tag in sight, the camera cannot tell his facing.
  const byLooks = view.camera.followed.some((each) => each.name === piece.name && each.known_by === "figure");
  const faces = (place) => byLooks || Math.abs(turnBetween(place.facing, drag.facing)) < 8;
  const there = (place) => place && distance(spot(place), spot(drag)) < 0.25 && faces(place);
  return there(piece.seen) || there(piece.place);
}

export function useDrags(view, tap) {
  const [drags, setDrags] = useState([]);
  const forget = (id) => setDrags((all) => all.filter((each) => each.id !== id));

  useEffect(
    () => drags.filter((each) => hasArrived(each, view)).forEach(({ id }) => forget(id)),
    [drags, view],
  );

  /** With `snaps`, it goes to the base of the miniature that is there in the picture. */
  async function drag(piece, [x, y], facing, snaps = false) {
    const id = Symbol();
    const shown = { id, piece: piece.name, x, y, facing };
    setDrags((all) => [...all.filter((each) => each.piece !== piece.name), shown]);
    const base = Promise.resolve(snaps ? baseAt([x, y], piece.name) : null);
    const command = { type: "drag", piece: piece.name, to: [x, y], facing };
    const revision = await tap(command, base.then((found) => found && { to: spot(found) }));
    const snapped = await base;
    if (revision === null) return forget(id);
    setDrags((all) => all.map((each) => (each.id === id ? { ...each, ...snapped, revision } : each)));
    setTimeout(() => forget(id), LONGEST_WAIT_MS);
  }

  return { drag, pending: drags.filter((each) => !hasArrived(each, view)) };
}
