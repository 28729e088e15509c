// @ts-check
// After a restart the program opens a new game. This offers the one that was cut short.
import { post } from "../../shared/api.js";
import { html, useState } from "../../shared/ui.js";
import { usePlay } from "../context.js";
import { useFetched } from "../fetched.js";
import { IconButton } from "../icons.js";

export function Unfinished() {
  const { game, umpire, complain } = usePlay();
  // It lapses when it is dismissed, or this game moves on.
  const [turn, setTurn] = useState(game.turn);
  const offer = useFetched(umpire && turn === game.turn ? "/api/setup/unfinished" : null).data?.game;
  if (!offer) return null;
  const goOn = () => post("/api/setup/resume", { game: offer.id }).catch(({ message }) => complain(message));
  return html`
    <section class="ask stack" aria-label="Unfinished game">
      <div class="titled">
        <h2>This is a new game</h2>
        <${IconButton} icon="close" label="Stay with the new game" onClick=${() => setTurn(-1)} />
      </div>
      <button class="primary" onClick=${goOn}>Go on with the unfinished game (${offer.about})</button>
    </section>
  `;
}
