// One invitation at a time, so that showing the players theirs does not show them the umpire's.
import { OtherAddresses } from "../../shared/addresses.js";
import { html, useState } from "../../shared/ui.js";
import { useFetched } from "../fetched.js";
import { Segments } from "./segments.js";

const ROLES = [
  ["player", "Players"],
  ["umpire", "Umpire"],
];
const POWERS = {
  player: "It can watch and measure. It gets no routes, next moves, or secret units, and no picture unless you allow it.",
  umpire: "It sees everything, and can change the game.",
};

export function Invitations() {
  const [role, setRole] = useState("player");
  const { data, problem } = useFetched("/api/invitations");
  const [way, setWay] = useState(0);
  const { ways, code } = data?.[role] ?? {};
  const { qr, address } = ways?.[way] ?? {};
  return html`
    <${Segments} label="A screen for" choices=${ROLES} value=${role} onChoose=${setRole} />
    <p class="muted">${POWERS[role]}</p>
    ${problem && html`<p class="note danger">${problem.message}</p>`}
    ${
      data &&
      html`
        <div class="invitation">
          <img src=${qr} alt="A QR code that pairs a device" />
          <p>Scan this on the same Wi-Fi, or open <b>${address}</b> and type</p>
          <p class="code">${code}</p>
        </div>
        <${OtherAddresses} ways=${ways} chosen=${way} onChoose=${setWay} />
      `
    }
  `;
}
