// A side's colour and shape, which the server chooses.
import { html } from "../shared/ui.js";

export const looksOf = (game) => new Map(Object.entries(game.looks));

export const Emblem = ({ look }) => html`
  <svg class="emblem side-${look.colour}" viewBox="-1.3 -1.3 2.6 2.6" aria-hidden="true">
    <path d=${look.shape} />
  </svg>
`;
